#include "programs/vitrine-load/sketch-contour.h"

enum { MOST_KNOTS = 4000, GLARE = 215 };
static const float FAINTEST = 0.019f; /* a slope, at the usual detail */
/* In pixels at 1080p. An edge as short as SHORT must be twice as strong as a long one. */
static const float FLANK = 4.5f, SHORT = 70, THINNEST = 0.6f, THICKEST = 1.9f;

struct tracing {
	const struct subject *subject;
	const struct slopes *slopes;
	struct plane steepness;
	float faintest;
	uint8_t *taken; /* for each pixel */
	GArray *strokes;
};

static struct point uphill_at(const struct tracing *tracing, struct point at)
{
	return point_unit((struct point){plane_at(&tracing->slopes->across, at),
					 plane_at(&tracing->slopes->down, at)});
}

/* Moves a knot to the crest of its edge. Its width becomes how far that stands above the shading or
 * the texture on either side. */
static struct knot on_crest(const struct tracing *tracing, struct knot knot, struct point uphill)
{
	const struct plane *steepness = &tracing->steepness;
	float before = plane_at(steepness, point_along(knot.at, uphill, -1));
	float after = plane_at(steepness, point_along(knot.at, uphill, 1));
	float own = plane_at(steepness, knot.at), bend = 2 * own - before - after;
	float far = FLANK * tracing->subject->unit;
	if (bend > 0)
		knot.at = point_along(knot.at, uphill,
				      clampf((after - before) / (2 * bend), -0.7f, 0.7f));
	before = plane_at(steepness, point_along(knot.at, uphill, -far));
	after = plane_at(steepness, point_along(knot.at, uphill, far));
	/* A soft edge needs calm on both sides, and is none within the glare of a lamp. */
	bool sharp = bend > 0.33f * own;
	bool glares = !sharp && subject_rgb(tracing->subject, knot.at)[1] > GLARE;
	float ground = mixf(MIN(before, after), MAX(before, after), sharp ? 0 : 0.2f);
	/* In flat art, or against a clear sky, the faintest edge is meant. */
	float clean = 1 - ease(ground / (0.06f * own + 1e-6f));
	knot.width = bend > 0 && !glares ? own - 1.4f * ground + clean * MIN(2 * own, 0.02f) : 0;
	return knot;
}

/* NULL outside the picture. */
static uint8_t *taken_at(const struct tracing *tracing, struct point at)
{
	int x = (int)(at.x + 1.5f) - 1, y = (int)(at.y + 1.5f) - 1,
	    width = tracing->steepness.width;
	bool inside = x >= 0 && y >= 0 && x < width && y < tracing->steepness.height;
	return inside ? &tracing->taken[(size_t)y * width + x] : NULL;
}

/* Returns whether it came round to its start. */
static bool follow(struct tracing *tracing, struct knot seed, float sense)
{
	struct knot knot = seed;
	struct point uphill = uphill_at(tracing, knot.at), way = point_normal(uphill);
	way = point_along((struct point){0}, way, sense);
	for (int i = 0; i < MOST_KNOTS; i++) {
		knot.at = point_along(knot.at, way, 1);
		uphill = uphill_at(tracing, knot.at);
		knot = on_crest(tracing, knot, uphill);
		struct point on = point_normal(uphill), home = point_between(knot.at, seed.at);
		float straight = point_dot(on, way);
		const uint8_t *taken = taken_at(tracing, knot.at);
		if (!taken || knot.width < tracing->faintest / 2 || fabsf(straight) < 0.6f)
			return false;
		g_array_append_val(tracing->strokes, knot);
		if (*taken)
			return false;
		if (i > 4 && point_dot(home, home) < 1) {
			g_array_append_val(tracing->strokes, seed);
			return true;
		}
		way = point_along((struct point){0}, on, straight < 0 ? -1 : 1);
		/* Behind it, so that it neither circles for ever nor stops itself. */
		if (i > 8)
			*taken_at(tracing,
				  knots_of(tracing->strokes)[tracing->strokes->len - 4].at) = true;
	}
	return false;
}

static void take(struct tracing *tracing, const struct knot *knots, int count)
{
	for (int i = 0; i < count; i++) {
		struct point aside = point_normal(stroke_way(knots, count, i));
		for (int side = -1; side <= 1; side++) {
			uint8_t *taken =
				taken_at(tracing, point_along(knots[i].at, aside, side * 0.7f));
			if (taken)
				*taken = true;
		}
	}
}

/* From 0 to 1. A faint edge must be long, and a short one strong: a tooth's is neither. A crease in
 * skin counts for half. */
static float worth_of(const struct tracing *tracing, const struct knot *knots, int count)
{
	const struct subject *subject = tracing->subject;
	float sum = 0;
	for (int i = 0; i < count; i++) {
		struct point aside = point_normal(stroke_way(knots, count, i));
		struct point left = point_along(knots[i].at, aside, -2 * subject->unit);
		struct point right = point_along(knots[i].at, aside, 2 * subject->unit);
		float crease = subject_skin(subject, left) * subject_skin(subject, right);
		sum += knots[i].width - crease * MIN(knots[i].width / 2, FAINTEST);
	}
	return ease((sum / (tracing->faintest * (count + SHORT * subject->unit)) - 1) / 0.6f);
}

/* It swells with the edge's strength, and keeps to the inked side, so that lights lose nothing. */
static void shape(const struct tracing *tracing, struct knot *knots, int count, float worth)
{
	const struct subject *subject = tracing->subject;
	stroke_smooth(knots, count, 3, 8);
	for (int i = 0; i < count; i++) {
		float strength = knots[i].width / (knots[i].width + 0.05f);
		knots[i].width =
			subject->unit * mixf(0.5f, 1, worth) * mixf(THINNEST, THICKEST, strength);
		knots[i].at = point_along(knots[i].at, uphill_at(tracing, knots[i].at),
					  knots[i].width * (subject->negative ? 0.3f : -0.3f));
	}
	stroke_smooth(knots, count, 1, 0);
}

static void trace(struct tracing *tracing, struct point at)
{
	GArray *strokes = tracing->strokes;
	int first = (int)strokes->len;
	struct knot seed =
		on_crest(tracing, (struct knot){at, .stroke = first}, uphill_at(tracing, at));
	if (seed.width < tracing->faintest || point_distance(seed.at, at) > 0.55f)
		return;
	g_array_append_val(strokes, seed);
	bool closed = follow(tracing, seed, -1);
	stroke_reverse(knots_of(strokes) + first, (int)strokes->len - first);
	if (!closed)
		follow(tracing, seed, 1);
	struct knot *knots = knots_of(strokes) + first;
	int count = (int)strokes->len - first;
	take(tracing, knots, count);
	float worth = worth_of(tracing, knots, count);
	if (worth == 0 || count < 4) {
		g_array_set_size(strokes, first);
		return;
	}
	shape(tracing, knots, count, worth);
	if (!closed)
		stroke_taper(knots, count, MIN(count / 3.0f, 10 * tracing->subject->unit), 0.3f);
}

/* Roughly: it spares most pixels a closer look. */
static bool is_crest(const struct tracing *tracing, int x, int y)
{
	const struct plane *steepness = &tracing->steepness;
	if (x < 1 || y < 1 || x >= steepness->width - 1 || y >= steepness->height - 1)
		return false;
	size_t i = (size_t)y * steepness->width + x;
	bool upright =
		fabsf(tracing->slopes->across.values[i]) > fabsf(tracing->slopes->down.values[i]);
	int next = upright ? 1 : steepness->width;
	const float *own = steepness->values + i;
	return (upright ? y : x) % 2 && *own >= own[-next] && *own >= own[next];
}

GArray *contours_trace(const struct subject *subject, const struct slopes *slopes)
{
	struct tracing tracing = {subject, slopes, plane_create(subject->width, subject->height),
				  .taken = g_malloc0(plane_size(&slopes->across)),
				  .strokes = g_array_new(false, false, sizeof(struct knot))};
	float *steepness = tracing.steepness.values;
	for (size_t i = 0; i < plane_size(&tracing.steepness); i++) {
		struct point slope = {slopes->across.values[i], slopes->down.values[i]};
		steepness[i] = sqrtf(point_dot(slope, slope));
	}
	tracing.faintest = FAINTEST * exp2f(1 - 2 * subject->detail);
	/* The strong ones first: the others end where they meet them. */
	for (int pass = 0; pass < 2; pass++) {
		float least = tracing.faintest * (pass ? 0.33f : 3);
		size_t i = 0;
		for (int y = 0; y < subject->height; y++)
			for (int x = 0; x < subject->width; x++, i++)
				if (steepness[i] > least && !tracing.taken[i] &&
				    is_crest(&tracing, x, y))
					trace(&tracing, (struct point){x, y});
	}
	plane_finish(&tracing.steepness);
	g_free(tracing.taken);
	return tracing.strokes;
}
