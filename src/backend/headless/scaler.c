#include "backend/headless/scaler.h"

#include <math.h>

#include "base/clock.h"

/* Past these, summed over all planes, vc4 refuses a commit on a Pi 3. */
#define MOST_BYTES_A_SECOND (1.5 * (1 << 30))
#define MOST_CYCLES_A_SECOND 240e6

static struct rect place_of(const struct plane *plane, const struct output *output)
{
	return plane_place(plane, (float)output->panel_width / output->width,
			   (float)output->panel_height / output->height);
}

bool scaler_accepts(const struct planes *planes, const struct output *output,
		    enum imitation imitation)
{
	double bytes = 0, cycles = 0, rate = (double)SECOND / output->refresh;
	for (const struct plane *plane = planes->list; plane < planes->list + planes->count;
	     plane++) {
		const struct buffer *yuv = plane->buffer;
		if (yuv && !yuv->bytes[0])
			return false;
		struct box from = plane->source;
		struct rect to = place_of(plane, output);
		bool scaled = yuv || from.width != to.width || from.height != to.height;
		cycles += (double)rect_area(to) * (yuv ? yuv->part_count : 1) / (scaled ? 2 : 4);
		bytes +=
			(yuv ? 1.5 : 4) * from.width * from.height * ceilf(from.height / to.height);
	}
	return imitation != IMITATE_PI3 ||
	       (bytes * rate <= MOST_BYTES_A_SECOND && cycles * rate <= MOST_CYCLES_A_SECOND);
}

/* The surface, or one part of a buffer. */
struct samples {
	const struct image *surface;
	const struct buffer *buffer;
	int part, channels;
	struct rect limits;
};

static const uint8_t *sample_at(const struct samples *from, int x, int y)
{
	x = CLAMP(x, from->limits.x, from->limits.x + from->limits.width - 1);
	y = CLAMP(y, from->limits.y, from->limits.y + from->limits.height - 1);
	if (!from->buffer)
		return from->surface->rgba + ((size_t)y * from->surface->width + x) * 4;
	struct buffer_column column = buffer_column(from->buffer, from->part, x);
	return column.bytes + (size_t)y * column.pitch + (size_t)(x - column.x) * from->channels;
}

/* Linear, where a Pi's filter is a little sharper. Gives each channel from 0 to 1. */
static void filter(const struct samples *from, struct point at, float *channels)
{
	int x = (int)floorf(at.x - 0.5f), y = (int)floorf(at.y - 0.5f);
	float across = at.x - 0.5f - x, down = at.y - 0.5f - y;
	const uint8_t *a = sample_at(from, x, y), *b = sample_at(from, x + 1, y);
	const uint8_t *c = sample_at(from, x, y + 1), *d = sample_at(from, x + 1, y + 1);
	for (int i = 0; i < from->channels; i++)
		channels[i] = mixf(mixf(a[i], b[i], across), mixf(c[i], d[i], across), down) / 255;
}

static void read_yuv(const struct buffer *buffer, struct point at, float rgba[4])
{
	float yuv[4] = {0};
	for (int i = 0; i < buffer->part_count; i++) {
		struct buffer_part part = buffer_part(&buffer->layout, i);
		struct samples from = {
			NULL, buffer, i, part.channels, {0, 0, part.width, part.height}};
		filter(&from, i ? (struct point){(at.x + 0.5f) / 2, at.y / 2} : at, &yuv[i]);
	}
	struct yuv_to_rgb to = yuv_to_rgb(&buffer->layout);
	float luma = to.gain * (yuv[0] - to.black), cb = yuv[1] - YUV_GREY, cr = yuv[2] - YUV_GREY;
	rgba[0] = luma + to.red_cr * cr;
	rgba[1] = luma + to.green_cb * cb + to.green_cr * cr;
	rgba[2] = luma + to.blue_cb * cb;
	rgba[3] = 1;
}

static void lay(const struct plane *plane, struct rect to, const struct image *surface,
		struct image *panel)
{
	const struct samples from = {surface, .channels = 4, .limits = rect_around(plane->source)};
	for (int y = 0; y < to.height; y++) {
		for (int x = 0; x < to.width; x++) {
			float across = (plane->mirrored ? to.width - 1 - x : x) + 0.5f;
			float down = (plane->upside_down ? to.height - 1 - y : y) + 0.5f;
			struct point at = {
				plane->source.x + across * (plane->source.width / to.width),
				plane->source.y + down * (plane->source.height / to.height)};
			float rgba[4];
			if (plane->buffer)
				read_yuv(plane->buffer, at, rgba);
			else
				filter(&from, at, rgba);
			uint8_t *pixel =
				panel->rgba + ((size_t)(to.y + y) * panel->width + to.x + x) * 4;
			for (int i = 0; i < 3; i++)
				pixel[i] = lroundf(
					clampf(255 * rgba[i] + pixel[i] * (1 - rgba[3]), 0, 255));
			pixel[3] = 255;
		}
	}
}

void scaler_compose(const struct planes *planes, const struct output *output, struct image *image)
{
	struct image panel = {output->panel_width, output->panel_height};
	panel.rgba = g_malloc0_n((size_t)panel.width * panel.height, 4);
	for (int i = 0; i < planes->count; i++)
		lay(&planes->list[i], place_of(&planes->list[i], output), image, &panel);
	g_free(image->rgba);
	*image = panel;
}
