#include "scenes/reveal/edge.h"

#include <math.h>
#include <string.h>

#include <glib.h>

#include "base/geometry.h"
#include "scenes/lanes.h"

/* A ramp narrower than the first shows the pixels, and than the second, the levels' eight bits. */
static const float RAMP_PIXELS = 1.3f, LEAST_RAMP = 3;

/* A rough edge paints a pixel where
 *     light x uptake x appetite > need,    need = 0.5 - 0.7 x max(light - 0.3, 0)
 * Light runs from 0 at the brush's radius to 1 at the rim of its core. Uptake is 4 x grain - 0.4,
 * with a floor that keeps the very centre solid on the most unwilling paper. Appetite comes of the
 * pixel's colour, so only the shader knows it. The level is
 *     scale x light x uptake / (need / EVENNESS + light x uptake)
 * which rises about evenly with light, and paints above scale / (1 + appetite / EVENNESS). */
static const float EVENNESS = 0.5f, LEAST_APPETITE = 0.4f, MOST_APPETITE = 2.4f,
		   USUAL_UPTAKE = 1.6f;
/* The same numbers, in units of closeness and of grain. */
#define FULL_LIGHT (CLOSEST * 0.216 / (0.216 + 0.0135))
static const uint16_t GLOW_STARTS = 0.3 * FULL_LIGHT, NOTHING_NEEDED = 0.71 / 0.7 * FULL_LIGHT;
static const uint16_t NO_UPTAKE = 0.4 / 4 * UINT16_MAX, LEAST_GRAIN = 0.41 / 4 * UINT16_MAX;

static const float SMALL_SCALE = 300, BROAD_SCALE = 420;

/* The light at which a colour takes paint, on usual paper. */
static float light_to_paint(float appetite)
{
	float thirst = appetite * USUAL_UPTAKE;
	return MIN(0.5f / thirst, 0.71f / (thirst + 0.7f));
}

/* Its level, over the scale, when this share of the reach lies beyond the radius. */
static float level_to_paint(float appetite, float beyond)
{
	float light = mixf(light_to_paint(appetite), 1, beyond), taken = light * USUAL_UPTAKE;
	return taken / ((0.5f - 0.7f * MAX(light - 0.3f, 0)) / EVENNESS + taken);
}

static struct edge rough_edge(float radius, int cell)
{
	/* Levels must run on for a cell past white's edge, and past black's. That takes a longer
	 * reach for the smallest brushes, and a lower scale for all but broad ones. */
	float reach = radius + MAX(1.2f * cell - light_to_paint(MOST_APPETITE) * radius, 0);
	float scale = radius < 24 * cell ? SMALL_SCALE : BROAD_SCALE;
	/* The vastest rise by so little in a cell that they need a longer ramp to hide it. */
	float ramp = MAX(RAMP_PIXELS * scale / reach, LEAST_RAMP * MAX(radius / (64 * cell), 1));
	ramp = MIN(ramp, scale / 4);

	/* The shader's ramp begins at 1 / (a line in appetite), drawn here through its two ends.
	 * Levels are rounded down, which takes half of one. */
	float beyond = 1 - radius / reach, early = (ramp + 1) / 2;
	float least = ramp / (scale * level_to_paint(LEAST_APPETITE, beyond) - early);
	float most = ramp / (scale * level_to_paint(MOST_APPETITE, beyond) - early);
	float slope = (most - least) / (MOST_APPETITE - LEAST_APPETITE);
	return (struct edge){EDGE_ROUGH, .reach = reach, .scale = scale, .ramp = ramp,
			     .shape = {0.8f * slope, 1.2f * slope, least, 255 / ramp}};
}

/* A crisp edge lies at the middle level, and a rim's shadow falls so many below it. */
static const float MIDDLE = 127.5f, SHADOW = 115;

/* The level is the distance from the edge. The margin outside it is where lenses flow together. */
static struct edge crisp_edge(float radius, float ramp_pixels, float rim_pixels, int usual_cell)
{
	float rise = MIDDLE / (2.5f * usual_cell), margin = 6 * usual_cell;
	float ramp = MAX(ramp_pixels, RAMP_PIXELS) * rise;
	float rim = rim_pixels > 0 ? MAX(rim_pixels * rise, ramp) : 0;
	return (struct edge){EDGE_CRISP,
			     .reach = radius + margin,
			     .scale = rise * (radius + margin) / CLOSEST,
			     .start = MIDDLE - rise * margin,
			     .unseen = (margin - ramp / rise / 2) / (radius + margin),
			     .ramp = ramp,
			     .rim = rim,
			     .shape = {255 / ramp, (rim / ramp + 1) / 2, ramp / SHADOW, rim > 0}};
}

/* The grid would show in a curve of a few cells, so a narrow feather is a crisp edge's ramp. */
static struct edge soft_edge(float radius, float feather, int usual_cell, int cell)
{
	float fading = feather * radius;
	if (fading < 4 * cell && feather < 0.75f)
		return crisp_edge(radius - fading / 2, fading, 0, usual_cell);
	return (struct edge){EDGE_SOFT, .reach = radius, .scale = feather};
}

struct edge edge_for(struct edge_spec spec, int usual_cell, int cell)
{
	return spec.kind == EDGE_ROUGH  ? rough_edge(spec.radius, cell)
	       : spec.kind == EDGE_SOFT ? soft_edge(spec.radius, spec.feather, usual_cell, cell)
					: crisp_edge(spec.radius, 0, spec.rim, usual_cell);
}

const char *const edge_shaders[] = {"reveal-rough", "reveal-soft", "reveal-crisp", "reveal-sized",
				    NULL};

const char *edge_shader(const struct edge *edge)
{
	bool broad = edge->scale == BROAD_SCALE && edge->ramp == LEAST_RAMP;
	return edge->kind == EDGE_ROUGH && !broad ? "reveal-sized" : edge_shaders[edge->kind];
}

/* `kept` masks the level that was there before. */
static void rough_lanes(uint8_t *restrict levels, const uint16_t *restrict closeness,
			const uint16_t *restrict grain, float scale, uint8_t kept)
{
	const float need_unit = 0.7f / 4 * UINT16_MAX / EVENNESS;
	for (int i = 0; i < LANES; i++) {
		uint16_t glow = MAX(closeness[i], GLOW_STARTS);
		uint16_t need = MAX(NOTHING_NEEDED, glow) - glow;
		uint16_t uptake = MAX(grain[i], LEAST_GRAIN) - NO_UPTAKE;
		float taken = (float)closeness[i] * uptake;
		uint16_t exact = (int)(taken / (need * need_unit + taken) * scale);
		uint8_t level = MIN(exact, 255), before = levels[i] & kept;
		levels[i] = MAX(level, before);
	}
}

static void soft_lanes(uint8_t *restrict levels, const uint16_t *restrict closeness, uint16_t solid,
		       uint8_t kept)
{
	float each = 1.0f / solid;
	for (int i = 0; i < LANES; i++) {
		uint16_t within = MIN(closeness[i], solid);
		float share = within * each;
		float half_over = share * share * (3 * 255 - 2 * 255 * share) + 0.5f;
		uint8_t level = (int)half_over, before = levels[i] & kept;
		levels[i] = MAX(level, before);
	}
}

static void crisp_lanes(uint8_t *restrict levels, const uint16_t *restrict closeness, float scale,
			float start, uint8_t kept)
{
	for (int i = 0; i < LANES; i++) {
		int exact = (int)(closeness[i] * scale + (start + 0.5f));
		uint8_t level = MIN(MAX(exact, 0), 255), before = levels[i] & kept;
		levels[i] = MAX(level, before);
	}
}

static bool all_solid(const uint8_t levels[LANES])
{
	uint64_t halves[2];
	G_STATIC_ASSERT(sizeof halves == LANES);
	memcpy(halves, levels, sizeof halves);
	return (halves[0] & halves[1]) == UINT64_MAX;
}

static bool all_bare(const uint16_t closeness[LANES])
{
	uint64_t quarters[4];
	G_STATIC_ASSERT(sizeof quarters == LANES * sizeof *closeness);
	memcpy(quarters, closeness, sizeof quarters);
	return !(quarters[0] | quarters[1] | quarters[2] | quarters[3]);
}

void edge_levels(const struct edge *edge, uint8_t *levels, const uint16_t *closeness,
		 const uint16_t *grain, int columns, struct rect points, bool lasting)
{
	uint8_t kept = lasting ? 255 : 0;
	enum edge_kind kind = edge->kind;
	float scale = edge->scale, start = edge->start;
	for (int row = points.y; row < points.y + points.height; row++) {
		size_t first = (size_t)row * columns + points.x;
		for (size_t at = first; at < first + points.width; at += LANES) {
			if (lasting && (all_solid(levels + at) || all_bare(closeness + at)))
				continue;
			if (!lasting && all_bare(closeness + at))
				memset(levels + at, 0, LANES);
			else if (kind == EDGE_ROUGH)
				rough_lanes(levels + at, closeness + at, grain + at, scale, kept);
			else if (kind == EDGE_SOFT)
				soft_lanes(levels + at, closeness + at, (uint16_t)(scale * CLOSEST),
					   kept);
			else
				crisp_lanes(levels + at, closeness + at, scale, start, kept);
		}
	}
}

/* As in reveal-rough.frag. */
static float ramp_begins(const struct edge *edge, const uint8_t rgba[4])
{
	const float *shape = edge->shape;
	return edge->ramp / (rgba[1] / 255.0f * (shape[0] * rgba[2] / 255 + shape[1]) + shape[2]);
}

struct edge_limits edge_limits(const struct edge *edge, const struct pixels_range *colors)
{
	struct edge_limits limits = {1, 254};
	if (edge->kind == EDGE_ROUGH) {
		limits.bare_below = (uint8_t)(ramp_begins(edge, colors->most) + 1);
		limits.painted_above =
			(uint8_t)MIN(ramp_begins(edge, colors->least) + edge->ramp, 254);
	} else if (edge->kind == EDGE_CRISP) {
		limits.bare_below =
			(uint8_t)(MIDDLE - (edge->rim > 0 ? SHADOW : edge->ramp / 2) + 1);
		limits.painted_above = (uint8_t)(MIDDLE + (edge->rim + edge->ramp) / 2);
	}
	if (colors->least[3] < 255)
		limits.painted_above = 255;
	return limits;
}
