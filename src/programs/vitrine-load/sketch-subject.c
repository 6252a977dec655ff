#include "programs/vitrine-load/sketch-subject.h"

static const float SLOPE_BLUR = 1.1f, BUSY_SLOPE = 0.009f;

struct plane subject_plane(const struct subject *subject, struct color weights)
{
	struct plane plane = plane_create(subject->width, subject->height);
	float *to = plane.values;
	for (int y = 0; y < subject->height; y++) {
		const uint8_t *pixel = subject->rgba + y * subject->stride;
		for (int x = 0; x < subject->width; x++, pixel += 4)
			*to++ = (pixel[0] * weights.r + pixel[1] * weights.g +
				 pixel[2] * weights.b) *
				(1 / 255.0f);
	}
	return plane;
}

const uint8_t *subject_rgb(const struct subject *subject, struct point at)
{
	int x = (int)clampf(at.x + 0.5f, 0, subject->width - 1);
	int y = (int)clampf(at.y + 0.5f, 0, subject->height - 1);
	return subject->rgba + y * subject->stride + 4 * x;
}

float subject_skin(const struct subject *subject, struct point at)
{
	const uint8_t *rgb = subject_rgb(subject, at);
	float warmth = rgb[0] - rgb[2];
	if (warmth <= 0)
		return 0;
	/* The hue runs from red at 0 to yellow at 1. */
	float hue = (rgb[1] - rgb[2]) / warmth, saturation = warmth / rgb[0];
	return ease((0.38f - fabsf(hue - 0.4f)) / 0.12f) *
	       ease((0.4f - fabsf(saturation - 0.48f)) / 0.1f) * ease((rgb[0] - 50) / 40.0f);
}

static void keep_steeper(struct slopes *slopes, const struct plane *channel, float scale)
{
	int width = channel->width;
	for (int y = 0; y < channel->height; y++) {
		size_t start = (size_t)y * width;
		const float *row = channel->values + start, *above = y ? row - width : row;
		const float *below = y < channel->height - 1 ? row + width : row;
		float *across = slopes->across.values + start, *down = slopes->down.values + start;
		for (int x = 0; x < width; x++) {
			struct point own = {(row[MIN(x + 1, width - 1)] - row[MAX(x - 1, 0)]) *
						    scale,
					    (below[x] - above[x]) * scale};
			struct point best = {across[x], down[x]};
			float wins = point_dot(own, own) > point_dot(best, best);
			across[x] = mixf(best.x, own.x, wins);
			down[x] = mixf(best.y, own.y, wins);
		}
	}
}

struct slopes subject_slopes(const struct subject *subject)
{
	/* Each with some green, in which a camera has the least noise. */
	static const struct color channels[] = {{0.75f, 0.25f}, {0, 1}, {0, 0.4f, 0.6f}};
	struct slopes slopes = {plane_create(subject->width, subject->height),
				plane_create(subject->width, subject->height)};
	for (size_t i = 0; i < G_N_ELEMENTS(channels); i++) {
		struct plane channel = subject_plane(subject, channels[i]);
		plane_blur(&channel, SLOPE_BLUR * subject->unit);
		keep_steeper(&slopes, &channel, subject->unit / 2);
		plane_finish(&channel);
	}
	return slopes;
}

struct plane slopes_busy(const struct slopes *slopes, int side)
{
	struct plane busy = plane_copy(&slopes->across);
	for (size_t i = 0; i < plane_size(&busy); i++) {
		struct point slope = {busy.values[i], slopes->down.values[i]};
		busy.values[i] = clampf(
			point_dot(slope, slope) * (1 / (BUSY_SLOPE * BUSY_SLOPE)) - 0.3f, 0, 1);
	}
	struct plane shares = plane_shrunk(&busy, side);
	plane_finish(&busy);
	return shares;
}

void slopes_finish(struct slopes *slopes)
{
	plane_finish(&slopes->across);
	plane_finish(&slopes->down);
}
