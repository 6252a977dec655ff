#include "programs/vitrine-video/glimpse.h"

#include <math.h>

#include "base/blur.h"
#include "base/ink.h"
#include "programs/vitrine-video/convert.h"
#include "wire/blob.h"
#include "wire/budget.h"
#include "wire/pixels.h"

enum {
	SIDE = 128,
	PITCH = 4 * (SIDE + 64), /* vector code writes past the end of a row */
	SEEKS = 3,
	BLACK = 12, /* a frame's mean, of 255 */
	/* Past black key frames, it reads on: through the longest usual group of pictures. */
	MOST_READ_ON = 300,
	STRIDE = 15,
	LIT_ENOUGH = 3,
};

/* The sum of frames as they are stored, the brighter counting for more. */
struct glimpse {
	struct video_format format;
	struct converter converter;
	uint8_t rows[SIDE][PITCH];
	float sums[SIDE][SIDE][3], weight;
	int lit; /* how many were not black */
	bool see_through;
	enum ground ground; /* that its ink needs, where black is the background */
};

static enum ground ground_for(const struct glimpse *glimpse)
{
	g_autofree uint8_t *rgba = g_malloc((size_t)SIDE * SIDE * 4);
	for (size_t y = 0; y < SIDE; y++)
		memcpy(rgba + y * SIDE * 4, glimpse->rows[y], (size_t)SIDE * 4);
	return ink_ground(&(struct image){SIDE, SIDE, rgba}, (uint8_t[3]){0});
}

static void add_frame(struct glimpse *glimpse, const struct picture *picture)
{
	struct buffer small = {{.format = BUFFER_RGBA, SIDE, SIDE, .pitches = {PITCH}},
			       .bytes = {glimpse->rows[0]}};
	if (!convert_frame(&glimpse->converter, picture, &glimpse->format, &small))
		return;
	float luma = 0;
	for (int y = 0; y < SIDE; y++) {
		for (size_t x = 0; x < SIDE; x++) {
			const uint8_t *pixel = &glimpse->rows[y][4 * x];
			luma += color_luma((struct color){pixel[0], pixel[1], pixel[2]});
			glimpse->see_through |= pixel[3] < 250;
		}
	}
	if (glimpse->see_through && !glimpse->ground)
		glimpse->ground = ground_for(glimpse);
	luma /= SIDE * SIDE;
	float weight = luma * luma + 1;
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			for (int i = 0; i < 3; i++)
				glimpse->sums[y][x][i] += weight * glimpse->rows[y][4 * x + i];
	glimpse->weight += weight;
	glimpse->lit += luma >= BLACK;
}

static void look_through(struct glimpse *glimpse, struct source *source, struct picture first)
{
	struct picture picture;
	add_frame(glimpse, &first);
	bool seeks = source->seek && source->length > 0 && first.time != AV_NOPTS_VALUE;
	for (int i = 1; seeks && i <= SEEKS; i++) {
		if (!source->seek(source, first.time + source->length / (SEEKS + 1) * i))
			return;
		if (source->read(source, &picture, false))
			add_frame(glimpse, &picture);
	}
	if (glimpse->lit > 0)
		return;
	for (int i = 0;
	     i < MOST_READ_ON && glimpse->lit < LIT_ENOUGH && source->read(source, &picture, false);
	     i++)
		if (i % STRIDE == 0)
			add_frame(glimpse, &picture);
}

static struct image upright_mean(const struct glimpse *glimpse)
{
	const struct video_format *format = &glimpse->format;
	const int *turn = format->turn;
	struct box size = box_fit(format->upright_width, format->upright_height,
				  (struct box){0, 0, SIDE, SIDE}, FIT_CONTAIN);
	struct image mean = {(int)ceilf(size.width), (int)ceilf(size.height)};
	uint8_t *pixel = mean.rgba = g_malloc0((size_t)mean.width * mean.height * 4);
	for (int row = 0; row < mean.height; row++) {
		for (int column = 0; column < mean.width; column++, pixel += 4) {
			float x = (column + 0.5f) / mean.width - 0.5f;
			float y = (row + 0.5f) / mean.height - 0.5f;
			const float *sum =
				glimpse->sums[(int)((0.5f + turn[2] * x + turn[3] * y) * SIDE)]
					     [(int)((0.5f + turn[0] * x + turn[1] * y) * SIDE)];
			for (int i = 0; i < 3; i++)
				pixel[i] = (uint8_t)(sum[i] / fmaxf(glimpse->weight, 1) + 0.5f);
		}
	}
	return mean;
}

bool glimpse_write(struct source *source, struct picture first, const struct video_request *request,
		   int result, struct error *error)
{
	g_autofree struct glimpse *glimpse = g_new0(struct glimpse, 1);
	glimpse->format = convert_choose(source, &first, request);
	look_through(glimpse, source, first);
	converter_finish(&glimpse->converter);

	/* So soft a picture loses nothing at half the size, and costs a quarter to draw from. */
	struct pixels_header header = {MIN((request->drawn_width + 1) / 2, request->max_side),
				       MIN((request->drawn_height + 1) / 2, request->max_side),
				       request->drawn_width,
				       request->drawn_height,
				       glimpse->format.upright_width,
				       glimpse->format.upright_height,
				       glimpse->see_through,
				       .blurred = true,
				       .ground = glimpse->ground};
	size_t size = (size_t)header.width * header.height * 4;
	g_autofree uint8_t *rgba = g_malloc(size);
	struct image mean = upright_mean(glimpse);
	blur_around(&(struct image){header.width, header.height, rgba}, (struct rect){0}, &mean,
		    (struct rect){0, 0, mean.width, mean.height});
	g_free(mean.rgba);
	budget_take(size); /* the answer is a copy */
	return (blob_write(result, &header, sizeof header) && blob_write(result, rgba, size)) ||
	       error_set(error, "%m");
}
