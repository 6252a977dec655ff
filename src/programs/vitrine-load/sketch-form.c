#include "programs/vitrine-load/sketch-form.h"

/* Lengths are in pixels at 1080p. */
static const float PATCH_REACH = 60, OPEN_REACH = 200, OPEN_ROOM = 36, OUTLINE_REACH = 45;
static const float PATCH_STEP = 0.6f, OPEN_STEP = 0.22f;
static const float SLANT = 0.55f, RELIEF_DEPTH = 70;

enum { COSINE, SINE, BUSY, WEIGHT, POOLED };

/* Of the picture in the grain's cells. */
struct survey {
	float unit; /* cells to a pixel at 1080p */
	struct plane colors[3];
	struct plane busy;           /* the share of each that has any texture */
	struct plane inland;         /* 0 on the border between two colours, and 1 far from any */
	struct plane pooled[POOLED]; /* over each patch of one colour */
	struct plane open;           /* 1 for a sky or a wall */
	struct flow outline;         /* the way of the edges near by */
	struct plane crowd;          /* how many those are */
};

static void find_colors(struct survey *survey, const struct subject *subject, int side)
{
	static const struct color channels[] = {{1}, {0, 1}, {0, 0, 1}};
	for (int i = 0; i < 3; i++) {
		struct plane channel = subject_plane(subject, channels[i]);
		survey->colors[i] = plane_shrunk(&channel, side);
		plane_finish(&channel);
		plane_blur(&survey->colors[i], 2.5f * survey->unit);
	}
	planes_smooth_within(survey->colors, 3, survey->colors, 3, 24 * survey->unit, 0.5f);
}

static void find_inland(struct survey *survey)
{
	struct plane change = plane_create(survey->busy.width, survey->busy.height);
	size_t width = change.width;
	for (size_t cell = width; cell < plane_size(&change); cell++) {
		for (int i = 0; i < 3; i++) {
			const float *color = survey->colors[i].values + cell;
			change.values[cell] += fabsf(*color - *(color - width)) +
					       fabsf(*color - *(color - (cell % width > 0)));
		}
	}
	plane_blur(&change, 4 * survey->unit);
	for (size_t cell = 0; cell < plane_size(&change); cell++) {
		float border = 60 * survey->unit * change.values[cell];
		change.values[cell] = 1 / (1 + border * border * border);
	}
	survey->inland = change;
}

/* A patch's border counts for little, or it would drown the patch's own grain. */
static void pool(struct survey *survey, const struct flow *grain)
{
	struct plane *pooled = survey->pooled;
	pooled[COSINE] = plane_copy(&grain->cosine);
	pooled[SINE] = plane_copy(&grain->sine);
	pooled[BUSY] = plane_copy(&survey->busy);
	pooled[WEIGHT] = plane_copy(&survey->inland);
	for (int i = 0; i < WEIGHT; i++)
		for (size_t cell = 0; cell < plane_size(pooled); cell++)
			pooled[i].values[cell] *= pooled[WEIGHT].values[cell];
	planes_smooth_within(pooled, POOLED, survey->colors, 3, PATCH_REACH * survey->unit,
			     PATCH_STEP);
	for (int i = 0; i < WEIGHT; i++)
		for (size_t cell = 0; cell < plane_size(pooled); cell++)
			pooled[i].values[cell] /= pooled[WEIGHT].values[cell];
}

static float calm_of(const struct plane *busy, size_t cell)
{
	return 1 - ease((busy->values[cell] - 0.15f) / 0.15f);
}

static struct point grain_in(const struct survey *survey, size_t cell)
{
	return (struct point){survey->pooled[COSINE].values[cell],
			      survey->pooled[SINE].values[cell]};
}

/* Wherever there is calm with much room about it, and from there to the borders of that patch. */
static void find_open(struct survey *survey)
{
	struct plane open = plane_copy(&survey->inland);
	for (size_t cell = 0; cell < plane_size(&open); cell++) {
		float grained = ease((point_length(grain_in(survey, cell)) - 0.15f) / 0.15f);
		open.values[cell] = ease(open.values[cell] / 0.8f) * (1 - grained) *
				    calm_of(&survey->pooled[BUSY], cell);
	}
	plane_blur(&open, OPEN_ROOM * survey->unit);
	for (size_t cell = 0; cell < plane_size(&open); cell++)
		open.values[cell] = ease((open.values[cell] - 0.9f) / 0.07f);
	planes_smooth_within(&open, 1, survey->colors, 3, OPEN_REACH * survey->unit, OPEN_STEP);
	plane_blur(&survey->busy, 5 * survey->unit);
	for (size_t cell = 0; cell < plane_size(&open); cell++) {
		/* Beside a mast, the patch is busy but the sky itself is not. */
		float bare = 1 - ease((survey->busy.values[cell] - 0.02f) / 0.08f);
		float calm = MAX(calm_of(&survey->pooled[BUSY], cell), bare);
		float grained = ease((point_length(grain_in(survey, cell)) - 0.33f) / 0.15f);
		open.values[cell] =
			ease((open.values[cell] - 0.03f) / 0.06f) * calm * (1 - grained);
	}
	survey->open = open;
}

/* Lines ruled at a slant and lifted by the light, as if laid over a relief of the picture. They
 * round a cheek without ever closing in a whorl. */
static struct point ruled_over(const struct plane *relief, struct point at, float unit)
{
	struct point way = {cosf(SLANT), -sinf(SLANT)};
	float rise = RELIEF_DEPTH * unit *
		     (plane_at(relief, point_along(at, way, 0.5f)) -
		      plane_at(relief, point_along(at, way, -0.5f)));
	return point_unit(point_along(way, point_normal(way), -rise / (1 + 1.2f * fabsf(rise))));
}

/* At twice its angle. */
static struct point way_in(const struct survey *survey, const struct plane *relief, int x, int y)
{
	size_t cell = (size_t)y * relief->width + x;
	const struct plane *pooled = survey->pooled;
	struct point grain = grain_in(survey, cell);
	struct point outline = {survey->outline.cosine.values[cell],
				survey->outline.sine.values[cell]};
	/* A sparse grain, as of ripples, is as sure as a dense one. */
	float sure = point_length(grain) / (0.25f + 0.75f * pooled[BUSY].values[cell]);
	sure = ease((sure - 0.17f) / 0.3f);

	struct point way = point_doubled(ruled_over(relief, (struct point){x, y}, survey->unit));
	way = point_along(way, grain, 1.2f + 20 * sure * sure);
	/* A smooth form has only its outline to go by, and that only where its edges agree. */
	float agreed =
		ease((point_length(outline) / (survey->crowd.values[cell] + 0.08f) - 0.1f) / 0.45f);
	way = point_along(way, point_unit(outline), 3 * agreed * calm_of(&pooled[BUSY], cell));
	float open = survey->open.values[cell];
	return point_unit(point_along((struct point){open, 0}, point_unit(way), 1 - open));
}

static void survey_finish(struct survey *survey)
{
	for (int i = 0; i < 3; i++)
		plane_finish(&survey->colors[i]);
	for (int i = 0; i < POOLED; i++)
		plane_finish(&survey->pooled[i]);
	plane_finish(&survey->busy);
	plane_finish(&survey->inland);
	plane_finish(&survey->open);
	plane_finish(&survey->crowd);
	flow_finish(&survey->outline);
}

struct flow form_find(const struct subject *subject, const struct flow *grain,
		      const struct plane *busy)
{
	struct survey survey = {subject->unit / grain->cell, .busy = plane_copy(busy)};
	find_colors(&survey, subject, grain->cell);
	find_inland(&survey);
	pool(&survey, grain);
	find_open(&survey);
	survey.outline = flow_copy(grain);
	flow_blur(&survey.outline, OUTLINE_REACH * subject->unit);
	survey.crowd = plane_copy(&survey.busy);
	plane_blur(&survey.crowd, OUTLINE_REACH * survey.unit);
	struct plane *relief = &survey.colors[1];
	plane_blur(relief, 18 * survey.unit);

	struct flow form = flow_copy(grain);
	for (int y = 0, cell = 0; y < relief->height; y++) {
		for (int x = 0; x < relief->width; x++, cell++) {
			struct point way = way_in(&survey, relief, x, y);
			form.cosine.values[cell] = way.x;
			form.sine.values[cell] = way.y;
		}
	}
	flow_blur(&form, 5 * subject->unit);
	survey_finish(&survey);
	return form;
}
