#include "programs/vitrine-load/sketch-plate.h"

#include <string.h>

enum { TONE = 3 };

static uint8_t byte_at(const struct plate *plate, const struct plane *plane, int x, int y)
{
	float value =
		plate->scale == 1
			? plane->values[(size_t)y * plane->width + x]
			: plane_at(plane, point_rescaled((struct point){x, y}, 1 / plate->scale));
	return (uint8_t)(255 * value + 0.5f);
}

void plate_prepare(const struct plate *plate, const struct tone *tone)
{
	for (int y = 0; y < plate->height; y++) {
		uint8_t *pixel = plate->pixels + y * plate->stride;
		for (int x = 0; x < plate->width; x++, pixel += 4) {
			pixel[CUT_HATCH] = pixel[CUT_CROSS] = 0;
			pixel[CUT_CONTOUR] = byte_at(plate, &tone->accents, x, y);
			pixel[TONE] = byte_at(plate, &tone->shade, x, y);
		}
	}
}

/* Of its room, so that the two hatchings together cover as much as the tone. */
static float share_of(enum cut cut, float tone)
{
	float cross = 0.62f * clampf((tone - PLATE_CROSSED) / (1 - PLATE_CROSSED), 0, 1);
	return cut == CUT_CONTOUR ? 1 : cut == CUT_CROSS ? cross : 1 - (1 - tone) / (1 - cross);
}

static void cut_between(const struct plate *plate, enum cut cut, const float *shares,
			struct knot from, struct knot to)
{
	struct point a = point_rescaled(from.at, plate->scale),
		     b = point_rescaled(to.at, plate->scale);
	struct point run = point_between(a, b);
	float half = from.width * plate->scale / 2, swell = to.width * plate->scale / 2 - half;
	/* A pixel's width, seen along the stroke. */
	struct point way = point_unit(run);
	float blend = fabsf(way.x) + fabsf(way.y), per_blend = 255 / blend;
	float reach = (half + MAX(swell, 0)) * shares[255] + blend / 2;
	float per_length = 1 / (point_dot(run, run) + 1e-6f);
	int left = MAX((int)(MIN(a.x, b.x) - reach + 1), 0);
	int right = MIN((int)(MAX(a.x, b.x) + reach), plate->width - 1);
	int bottom = MIN((int)(MAX(a.y, b.y) + reach), plate->height - 1);
	for (int y = MAX((int)(MIN(a.y, b.y) - reach + 1), 0); y <= bottom; y++) {
		for (int x = left; x <= right; x++) {
			uint8_t *pixel = plate->pixels + y * plate->stride + 4 * x;
			float share = shares[pixel[TONE]];
			if (share <= 0)
				continue;
			struct point off = point_between(a, (struct point){x, y});
			float along = clampf(point_dot(off, run) * per_length, 0, 1);
			off = point_along(off, run, -along);
			float own = (half + swell * along) * share,
			      distance = sqrtf(point_dot(off, off));
			float covered =
				MIN(own, distance + blend / 2) - MAX(-own, distance - blend / 2);
			int ink = (int)(covered * per_blend + 0.5f);
			pixel[cut] = (uint8_t)MAX(pixel[cut], ink);
		}
	}
}

void plate_cut(const struct plate *plate, enum cut cut, const GArray *strokes)
{
	float shares[256];
	for (int i = 0; i < 256; i++)
		shares[i] = share_of(cut, i / 255.0f);
	const struct knot *knots = knots_of(strokes);
	for (unsigned i = 1; i < strokes->len; i++)
		if (knots[i].stroke == knots[i - 1].stroke)
			cut_between(plate, cut, shares, knots[i - 1], knots[i]);
}

void plate_print(const struct plate *plate, const uint8_t paper[3], const uint8_t ink[3])
{
	/* The deepest tones flood whatever the strokes have left. */
	uint8_t unflooded[256], colors[256][4];
	for (int i = 0; i < 256; i++) {
		unflooded[i] = (uint8_t)lroundf(255 * (1 - ease((i / 255.0f - 0.76f) / 0.24f)));
		for (int j = 0; j < 3; j++)
			colors[i][j] = (uint8_t)lroundf(mixf(ink[j], paper[j], i / 255.0f));
		colors[i][3] = 255;
	}
	for (int y = 0; y < plate->height; y++) {
		uint8_t *pixel = plate->pixels + y * plate->stride;
		for (int x = 0; x < plate->width; x++, pixel += 4) {
			uint32_t bare = unflooded[pixel[TONE]];
			for (int cut = CUT_HATCH; cut <= CUT_CONTOUR; cut++)
				bare *= 255 - pixel[cut];
			memcpy(pixel, colors[bare / (255 * 255 * 255)], 4);
		}
	}
}
