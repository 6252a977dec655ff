#include "gfx/levels.h"

#include <glib.h>
#include <math.h>

enum { CELL = 12 }; /* at 1080p */
enum { TAPS = 4 };  /* each way, as in shaders/levels.glsl */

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

void levels_survey(struct levels *levels, struct gfx *gfx, const struct texture *picture,
		   struct rect changed)
{
	const struct texture *survey = &levels->survey;
	struct box share = box_within(box_of(levels->view), box_of(rect_grow(changed, 2)));
	struct rect all = {0, 0, survey->width, survey->height};
	begin(gfx, "levels-survey", survey, picture, BOX_UNIT);
	gfx_scissor(gfx, rect_intersect(rect_around(box_part(box_of(all), share)), all));
	gfx_quad(gfx, BOX_UNIT, BOX_UNIT);
}

void levels_follow(struct levels *levels, struct gfx *gfx, struct box part, float share)
{
	const struct texture *source = &levels->survey;
	part = box_within(box_of(levels->view), part);
	for (size_t i = 0; i < G_N_ELEMENTS(levels->summaries); i++) {
		begin(gfx, "levels-summary", &levels->summaries[i], source, part);
		gfx_quad(gfx, BOX_UNIT, part);
		source = &levels->summaries[i];
		part = BOX_UNIT;
	}
	struct texture before = levels->held[0];
	levels->held[0] = levels->held[1];
	levels->held[1] = before;
	begin(gfx, "levels-follow", &levels->held[0], source, BOX_UNIT);
	gfx_bind(gfx, "u_levels", &before);
	gfx_set1(gfx, "u_share", share);
	gfx_quad(gfx, BOX_UNIT, BOX_UNIT);
}

void levels_map(struct levels *levels, struct gfx *gfx, struct levels_style style)
{
	begin(gfx, "levels-map", &levels->map, &levels->survey, BOX_UNIT);
	gfx_bind(gfx, "u_levels", &levels->held[0]);
	gfx_set1(gfx, "u_followed", style.followed);
	gfx_set1(gfx, "u_gain", style.gain);
	gfx_set1(gfx, "u_solid", style.solid);
	gfx_quad(gfx, BOX_UNIT, BOX_UNIT);
}
