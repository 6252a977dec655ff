#include "programs/vitrine-load/sketch-tone.h"

enum { LEVELS = 1024, BROAD_SIDE = 8 };
static const float MARK_BLUR = 2.2f, BROAD_BLUR = 36; /* in pixels at 1080p */
static const float SHARPENING = 2.5f, ACCENTING = 6.5f;

static int level_of(float lightness)
{
	return (int)(clampf(lightness, 0, 1) * (LEVELS - 1) + 0.5f);
}

static float percentile(const size_t *counts, size_t total, float share)
{
	int level = 0;
	for (size_t below = 0; level < LEVELS - 1 && (below += counts[level]) < total * share;)
		level++;
	return (float)level / (LEVELS - 1);
}

/* A dim or misty picture is opened out to the whole range, within limits, and a dark one lifted. */
static void spread_levels(struct plane *light)
{
	size_t counts[LEVELS] = {0}, total = plane_size(light);
	for (size_t i = 0; i < total; i++)
		counts[level_of(light->values[i])]++;
	float white = fmaxf(percentile(counts, total, 0.995f), 0.68f);
	float black = clampf(percentile(counts, total, 0.03f), 0.03f, 0.11f);
	black = fmaxf(black, 0.6f * (MIN(percentile(counts, total, 0.002f), 0.9f * white) - 0.3f));
	float middle = (percentile(counts, total, 0.55f) - black) / (white - black);
	float gamma = logf(0.5f) / logf(clampf(middle, 0.38f, 0.5f)), curve[LEVELS];
	for (int i = 0; i < LEVELS; i++) {
		float value = clampf(((float)i / (LEVELS - 1) - black) / (white - black), 0, 1);
		/* Straight at its foot, or the noise of the shadows would be lifted most. */
		curve[i] = value * powf((value + 0.06f) / 1.06f, gamma - 1);
	}
	for (size_t i = 0; i < total; i++)
		light->values[i] = curve[level_of(light->values[i])];
}

/* Sets each form off from what surrounds it. Black and white stay as they are. */
static void model(struct plane *light, float unit)
{
	struct plane broad = plane_shrunk(light, BROAD_SIDE);
	plane_blur(&broad, BROAD_BLUR * unit / BROAD_SIDE);
	float *value = light->values;
	for (int y = 0; y < light->height; y++) {
		float about = 0, rise = 0;
		for (int x = 0; x < light->width; x++, value++, about += rise) {
			if (x % BROAD_SIDE == 0) {
				struct point at =
					point_rescaled((struct point){x, y}, 1.0f / BROAD_SIDE);
				about = plane_at(&broad, at);
				rise = (plane_at(&broad, (struct point){at.x + 1, at.y}) - about) /
				       BROAD_SIDE;
			}
			float excess = *value - about;
			*value += 2.6f * *value * (1 - *value) * excess / (1 + 6 * fabsf(excess));
		}
	}
	plane_finish(&broad);
}

static float ink_for(float lightness, bool negative)
{
	if (negative)
		return powf(clampf((lightness - 0.04f) / 0.92f, 0, 1), 1.5f);
	/* The middle tones stay light, so that the shadows have room for their own detail. */
	float dark = clampf(1 - lightness / 0.94f, 0, 1);
	return mixf(powf(dark, 1.25f), powf(dark, 4), 0.33f) * ease(dark / 0.16f);
}

/* What is left of a mark when it is drawn out along the grain: all of a line, and little of noise.
 */
static float along_grain(const struct plane *marks, const struct flow *grain, struct point at,
			 float unit)
{
	static const float weights[] = {0.15f, 0.22f, 0.26f, 0.22f, 0.15f};
	struct point way = flow_at(grain, at);
	float sum = 0;
	for (int i = 0; i < 5; i++)
		sum += weights[i] * plane_at(marks, point_along(at, way, (i - 2) * 1.6f * unit));
	return sum;
}

/* What is finer than a stroke: the light, less its blur. */
static struct plane find_marks(const struct plane *light, float unit)
{
	struct plane marks = plane_copy(light);
	plane_blur(&marks, MARK_BLUR * unit);
	for (size_t i = 0; i < plane_size(&marks); i++)
		marks.values[i] = light->values[i] - marks.values[i];
	return marks;
}

/* As much of a mark as is worth drawing. The eye judges it against its ground, and would rather not
 * see it on skin. */
static float mark_at(const struct subject *subject, const struct plane *marks,
		     const struct flow *grain, struct point at, float ground)
{
	float faintest = mixf(0.04f, 0.005f, subject->detail) * (0.4f + ground);
	if (fabsf(marks->values[(size_t)at.y * marks->width + (int)at.x]) < 0.8f * faintest)
		return 0;
	float mark = along_grain(marks, grain, at, subject->unit);
	return (mark - clampf(mark, -faintest, faintest)) *
	       (1 - 0.5f * ease(ground / 0.6f) * subject_skin(subject, at));
}

struct tone tone_find(const struct subject *subject, const struct flow *grain)
{
	/* More red than the eye gives, as through a portraitist's filter: it clears the skin. */
	struct plane light = subject_plane(subject, (struct color){0.36f, 0.54f, 0.1f});
	float unit = subject->unit, inks[LEVELS];
	plane_blur(&light, 0.6f * unit);
	spread_levels(&light);
	struct plane marks = find_marks(&light, unit);
	planes_smooth_within(&light, 1, &light, 1, 3 * unit, mixf(0.4f, 0.1f, subject->detail));
	model(&light, unit);

	for (int i = 0; i < LEVELS; i++)
		inks[i] = ink_for((float)i / (LEVELS - 1), subject->negative);
	struct tone tone = {light, plane_create(light.width, light.height)};
	size_t i = 0;
	for (int y = 0; y < light.height; y++) {
		for (int x = 0; x < light.width; x++, i++) {
			float mark = mark_at(subject, &marks, grain, (struct point){x, y},
					     light.values[i]);
			float ink = inks[level_of(light.values[i] + SHARPENING * mark)];
			float depth = ACCENTING * (subject->negative ? mark : -mark);
			/* An accent takes over from the strokes, and goes deeper. */
			float accent =
				depth > 0 ? ease(depth * (0.4f + 2 * ink)) * MIN(2 * ink, 1) : 0;
			tone.accents.values[i] = accent;
			tone.shade.values[i] = ink * (1 - 0.6f * accent * (1 - ink));
		}
	}
	plane_finish(&marks);
	return tone;
}
