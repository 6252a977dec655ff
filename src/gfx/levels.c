#include "gfx/levels.h"

#include <glib.h>
#include <math.h>

enum { CELL = 12 };            /* at 1080p */
enum { TAPS = 4 };             /* each way, as in shaders/levels.glsl */
enum { MEASURING_PASSES = 3 }; /* the survey, and then each summary */
enum { MAP_SPAN = 3 };         /* cells each way that a texel of the map depends on */

static bool make_target(struct texture *target, struct gfx *gfx, int width, int height,
			struct error *error)
{
	struct texture_spec spec = {width, height, .smooth = true, .target = true};
	return (target->width == width && target->height == height) ||
	       texture_init(target, gfx, &spec, error);
}

bool levels_init(struct levels *levels, struct gfx *gfx, struct rect view, float scale,
		 struct error *error)
{
	levels->view = view;
	levels->cell = MAX(CELL / 2, (int)roundf(CELL * scale));
	program_get(gfx, "levels-survey");
	program_get(gfx, "levels-summary");
	program_get(gfx, "levels-follow");
	program_get(gfx, "levels-map");
	program_get(gfx, "levels-map-draft");
	levels->unsurveyed = view;
	levels->passes_done = 0;
	struct rect size = rect_shrunk(view, levels->cell);
	return make_target(&levels->survey, gfx, size.width, size.height, error) &&
	       make_target(&levels->map, gfx, size.width, size.height, error) &&
	       make_target(&levels->summaries[0], gfx, TAPS * TAPS, TAPS * TAPS, error) &&
	       make_target(&levels->summaries[1], gfx, TAPS, TAPS, error) &&
	       make_target(&levels->held[0], gfx, 1, 1, error) &&
	       make_target(&levels->held[1], gfx, 1, 1, error);
}

void levels_finish(struct levels *levels, struct gfx *gfx)
{
	texture_finish(&levels->survey, gfx);
	texture_finish(&levels->map, gfx);
	for (int i = 0; i < 2; i++) {
		texture_finish(&levels->summaries[i], gfx);
		texture_finish(&levels->held[i], gfx);
	}
}

int levels_reach(const struct levels *levels)
{
	return 4 * levels->cell;
}

/* Begins a pass in which each texel of `target` reads its own share of a part of `source`. */
static void begin(struct gfx *gfx, const char *shader, const struct texture *target,
		  const struct texture *source, struct box part)
{
	gfx_target(gfx, target, BOX_UNIT);
	gfx_use(gfx, program_get(gfx, shader), BLEND_NONE);
	gfx_bind(gfx, "u_texture", source);
	gfx_set2(gfx, "u_step", part.width / (TAPS * target->width),
		 part.height / (TAPS * target->height));
}

void levels_spoil(struct levels *levels, struct rect changed)
{
	levels->unsurveyed = rect_union(levels->unsurveyed, changed);
}

static void update_survey(struct levels *levels, struct gfx *gfx, const struct texture *picture)
{
	if (rect_empty(levels->unsurveyed))
		return;
	const struct texture *survey = &levels->survey;
	struct box share =
		box_within(box_of(levels->view), box_of(rect_grow(levels->unsurveyed, 2)));
	struct rect all = {0, 0, survey->width, survey->height};
	begin(gfx, "levels-survey", survey, picture, BOX_UNIT);
	gfx_scissor(gfx, rect_intersect(rect_around(box_part(box_of(all), share)), all));
	gfx_quad(gfx, BOX_UNIT, BOX_UNIT);
	levels->unsurveyed = (struct rect){0};
}

static void summarise(struct gfx *gfx, const struct texture *target, const struct texture *source,
		      struct box part)
{
	begin(gfx, "levels-summary", target, source, part);
	gfx_quad(gfx, BOX_UNIT, part);
}

void levels_measure_ahead(struct levels *levels, struct gfx *gfx, const struct texture *picture,
			  struct box part)
{
	const struct texture *summaries = levels->summaries;
	if (levels->passes_done == 0)
		update_survey(levels, gfx, picture);
	else if (levels->passes_done == 1)
		summarise(gfx, &summaries[0], &levels->survey,
			  box_within(box_of(levels->view), part));
	else if (levels->passes_done == 2)
		summarise(gfx, &summaries[1], &summaries[0], BOX_UNIT);
	levels->passes_done = MIN(levels->passes_done + 1, MEASURING_PASSES);
}

void levels_follow(struct levels *levels, struct gfx *gfx, const struct texture *picture,
		   struct box part, float share)
{
	if (share >= 1)
		levels->passes_done = 0;
	while (levels->passes_done < MEASURING_PASSES)
		levels_measure_ahead(levels, gfx, picture, part);
	levels->passes_done = 0;

	struct texture before = levels->held[0];
	levels->held[0] = levels->held[1];
	levels->held[1] = before;
	begin(gfx, "levels-follow", &levels->held[0], &levels->summaries[1], BOX_UNIT);
	gfx_bind(gfx, "u_levels", &before);
	gfx_set1(gfx, "u_share", share);
	gfx_quad(gfx, BOX_UNIT, BOX_UNIT);
}

void levels_map(struct levels *levels, struct gfx *gfx, const struct texture *picture,
		struct levels_style style)
{
	if (picture->width < levels->view.width) {
		begin(gfx, "levels-map-draft", &levels->map, picture,
		      (struct box){0, 0, MAP_SPAN, MAP_SPAN});
	} else {
		update_survey(levels, gfx, picture);
		begin(gfx, "levels-map", &levels->map, &levels->survey, BOX_UNIT);
	}
	gfx_bind(gfx, "u_levels", &levels->held[0]);
	gfx_set1(gfx, "u_followed", style.followed);
	gfx_set1(gfx, "u_gain", style.gain);
	gfx_set1(gfx, "u_solid", style.solid);
	gfx_quad(gfx, BOX_UNIT, BOX_UNIT);
}
