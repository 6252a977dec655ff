/* Whatever lies below, redrawn in pen by its brightness. */
#include <glib.h>
#include <math.h>

#include "base/log.h"
#include "effects/registry.h"
#include "gfx/pen.h"

enum { SPACING, INK, PAPER, BRIGHTNESS, SOLID, OUTLINE };

static const struct param params[] = {
	[SPACING] = PARAM_PEN_SPACING,
	[INK] = {"ink", PARAM_COLOR, "#000000", "The colour of the lines.", PARAM_PANEL,
		 .label = "Ink"},
	[PAPER] = {"paper", PARAM_COLOR, "#ffffff", "The colour between the lines.", PARAM_PANEL,
		   .label = "Paper"},
	[BRIGHTNESS] =
		{"brightness", PARAM_NUMBER, "1",
		 "Multiplies the scene's brightness first: more for a dark picture, less for a pale one.",
		 PARAM_PANEL, 0.25, 4, .label = "Brightness"},
	[SOLID] = {"solid", PARAM_NUMBER, "0",
		   "The brightness below which the ink is solid; 0.2 keeps dark text readable.",
		   PARAM_PANEL, 0, 0.5, .label = "Solid ink"},
	[OUTLINE] = {"outline", PARAM_FLAG, "no",
		     "Also draw a line wherever the colour changes sharply.", PARAM_PANEL,
		     .label = "Outline"},
	{0},
};

/* Once the picture below has been still for this long, it is drawn exactly again. */
#define SETTLING (SECOND / 2)

struct hatch {
	const struct layer_env *env;
	struct pen pen;
	bool usable, light;
	int64_t settled_at;
};

static void *hatch_create(const struct layer_env *env)
{
	struct hatch *hatch = g_new0(struct hatch, 1);
	hatch->env = env;
	return hatch;
}

static void hatch_destroy(void *self)
{
	struct hatch *hatch = self;
	pen_finish(&hatch->pen, hatch->env->gfx);
	g_free(hatch);
}

static void hatch_configure(void *self, const struct view *view)
{
	struct hatch *hatch = self;
	const struct value *values = hatch->env->settings->values;
	float gain = values[BRIGHTNESS].number;
	struct pen_style style = {
		.spacing = (int)values[SPACING].number,
		.solid = values[SOLID].number,
		.outline = values[OUTLINE].number != 0,
		.ink = values[INK].color,
		.paper = values[PAPER].color,
		.brightness = {color_luma((struct color){.r = gain}),
			       color_luma((struct color){.g = gain}),
			       color_luma((struct color){.b = gain})},
		.contrast = {2, 3, 1},
	};
	struct error error;
	hatch->light = view->tier != TIER_FULL;
	hatch->usable = pen_init(&hatch->pen, hatch->env->gfx, &style, view_rect(view), view->scale,
				 &error);
	if (!hatch->usable)
		log_problem("hatch: %s", error.text);
}

static void hatch_update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct hatch *hatch = self;
	if (hatch->light && tick->stirred && tick->shown)
		hatch->settled_at = tick->now + SETTLING;
	status->hidden = !hatch->usable;
	status->reads_below = hatch->usable;
	status->rough_below = hatch->light && tick->now < hatch->settled_at;
	if (status->rough_below)
		status->wake = hatch->settled_at;
	/* Lines only sample the tone here and there, but solid ink and outlines trace each pixel.
	 */
	status->small_below = hatch->pen.style.solid == 0 && !hatch->pen.style.outline;
	status->reach = (int)ceilf(hatch->pen.reach) + 3;
}

static void hatch_draw(const void *self, struct gfx *gfx, const struct texture *below)
{
	const struct hatch *hatch = self;
	if (below)
		pen_draw(&hatch->pen, gfx, below, &hatch->pen.view, 1);
}

const struct layer_type hatch_effect = {
	.name = "hatch",
	.summary = "The scene redrawn in pen, with more layers of lines where it is darker.",
	.params = params,
	.create = hatch_create,
	.destroy = hatch_destroy,
	.configure = hatch_configure,
	.update = hatch_update,
	.draw = hatch_draw,
};
