/* Whatever lies below, redrawn in pen by its brightness. */
#include <glib.h>
#include <math.h>

#include "base/log.h"
#include "effects/registry.h"
#include "gfx/levels.h"
#include "gfx/pen.h"

enum { SPACING, INK, PAPER, BRIGHTNESS, SOLID, OUTLINE, LINES, LEVELS };
enum { AUTO, FIXED };

static const struct param params[] = {
	[SPACING] = PARAM_PEN_SPACING,
	[INK] = {"ink", PARAM_COLOR, "#000000", "The colour of the lines.", PARAM_PANEL,
		 .label = "Ink"},
	[PAPER] = {"paper", PARAM_COLOR, "#ffffff", "The colour between the lines.", PARAM_PANEL,
		   .label = "Paper"},
	[BRIGHTNESS] =
		{"brightness", PARAM_NUMBER, "1",
		 "Multiplies the scene's brightness, in place of automatic levels: more for a dark picture, less for a pale one.",
		 PARAM_PANEL, 0.25, 4, .label = "Brightness"},
	[SOLID] =
		{"solid", PARAM_NUMBER, "0",
		 "The brightness below which the ink is solid; with even lines, 0.2 keeps dark text readable.",
		 PARAM_PANEL, 0, 0.5, .label = "Solid ink"},
	[OUTLINE] = {"outline", PARAM_FLAG, "no",
		     "Also draw a line wherever the colour changes sharply.", PARAM_PANEL,
		     .label = "Outline"},
	[LINES] =
		{"lines", PARAM_CHOICE, "engraved",
		 "Engraved lines swell from hairlines to solid ink; even ones are four layers of one width, at fixed levels.",
		 PARAM_LIVE, .choices = PEN_LINES_CHOICES, .label = "Lines"},
	[LEVELS] =
		{"levels", PARAM_CHOICE, NULL,
		 "Whether an engraving takes its black and white from the picture; left out, auto unless brightness is given.",
		 PARAM_LIVE, .choices = PARAM_CHOICES("auto", "fixed"), .label = "Levels"},
	{0},
};

/* While the picture changes, its levels are measured at intervals, and followed with a lag. At
 * 60 Hz that leaves a frame for each pass. */
#define INTERVAL (SECOND / 16)
#define LAG 1.5f /* seconds */
/* After a pause they glide to just those of the picture, which is then drawn exactly again. */
#define PAUSE (SECOND / 5)
#define SETTLING (SECOND * 3 / 5)
/* Less of the view than this, such as a clock, is not worth drawing all of it again for. */
#define MUCH 0.1f

struct hatch {
	const struct layer_env *env;
	struct pen pen;
	bool usable, light;
	int64_t now, settled_at;
	bool expected;   /* update() has been told of the change that study() will see */
	bool unforeseen; /* study() has seen one, in another zone, that update() was not told of */

	struct levels levels;
	struct levels_style toning;
	unsigned surveyed;   /* the texture's id, or 0 */
	struct rect changed; /* since the levels were last just the picture's */
	struct box artwork;
	int64_t followed_at; /* NEVER until they are first found */
	float share;         /* of the way that they are to move in this frame */
};

static void *hatch_create(const struct layer_env *env)
{
	struct hatch *hatch = g_new0(struct hatch, 1);
	hatch->env = env;
	hatch->followed_at = NEVER;
	return hatch;
}

static void hatch_destroy(void *self)
{
	struct hatch *hatch = self;
	pen_finish(&hatch->pen, hatch->env->gfx);
	levels_finish(&hatch->levels, hatch->env->gfx);
	g_free(hatch);
}

/* A show that gives a brightness has set its own levels. A visitor's slider only adds to them. */
static bool has_auto_levels(const struct value *values)
{
	if (values[LEVELS].given)
		return values[LEVELS].number == AUTO;
	return !values[BRIGHTNESS].line && !values[BRIGHTNESS].is_live;
}

static void hatch_configure(void *self, const struct view *view)
{
	struct hatch *hatch = self;
	struct gfx *gfx = hatch->env->gfx;
	struct value *values = hatch->env->settings->values;
	enum pen_lines lines = (enum pen_lines)values[LINES].number;
	bool engraved = lines == PEN_ENGRAVED;
	float gain = values[BRIGHTNESS].number, first = engraved ? 1 : gain;
	struct pen_style style = {
		.lines = lines,
		.spacing = pen_spacing(&values[SPACING], lines),
		.solid = values[SOLID].number,
		.outline = values[OUTLINE].number != 0,
		.ink = values[INK].color,
		.paper = values[PAPER].color,
		.brightness = {color_luma((struct color){.r = first}),
			       color_luma((struct color){.g = first}),
			       color_luma((struct color){.b = first})},
		.contrast = {2, 3, 1},
		.map = engraved ? &hatch->levels.map : NULL,
	};
	struct error error;
	hatch->light = view->tier != TIER_FULL;
	hatch->toning = (struct levels_style){engraved && has_auto_levels(values), gain,
					      style.solid / gain};
	hatch->surveyed = 0;
	if (!hatch->toning.followed)
		hatch->followed_at = NEVER;
	hatch->usable = pen_init(&hatch->pen, gfx, &style, view_rect(view), view->scale, &error) &&
			(!engraved ||
			 levels_init(&hatch->levels, gfx, view_rect(view), view->scale, &error));
	if (!hatch->usable)
		log_problem("hatch: %s", error.text);
}

/* Bars round a picture are no part of it. */
static struct box artwork_of(const struct hatch *hatch, const struct layer_status *scene)
{
	struct rect view = hatch->pen.view;
	struct rect seen = rect_intersect(rect_around(scene->artwork), view);
	struct rect within = rect_grow(rect_empty(seen) ? view : seen, -hatch->levels.cell);
	return box_of(rect_empty(within) ? view : within);
}

static bool has_changed_much(const struct hatch *hatch)
{
	return rect_area(hatch->changed) >= MUCH * (float)rect_area(hatch->pen.view);
}

/* Sets how far the levels move in this frame, and when they next will. */
static void pace_levels(struct hatch *hatch, int64_t now, bool stirred, struct layer_status *status)
{
	if (hatch->followed_at == NEVER || !has_changed_much(hatch))
		return;
	int64_t glide_at = hatch->settled_at - (SETTLING - PAUSE);
	if (now >= hatch->settled_at) {
		hatch->share = 1;
		hatch->changed = (struct rect){0};
	} else if (now > glide_at) {
		int64_t from = MAX(hatch->followed_at, glide_at);
		hatch->share = fmaxf(hatch->share,
				     (float)(now - from) / (float)(hatch->settled_at - from));
		status->wake = now;
	} else {
		status->wake = glide_at + 1;
		if (!stirred || now - hatch->followed_at < INTERVAL)
			return;
		hatch->share = (float)MIN(now - hatch->followed_at, PAUSE) / SECOND / LAG;
	}
	hatch->followed_at = now;
	damage_add(&status->damage, hatch->pen.view);
}

/* The gap between two frames of a slow clip is no pause. */
static int64_t moving_until(const struct tick *tick)
{
	int64_t next = tick->scene->wake;
	return next > tick->now && next < tick->now + SETTLING ? next : tick->now;
}

static void hatch_update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct hatch *hatch = self;
	const struct pen_style *style = &hatch->pen.style;
	bool stirred = (tick->stirred || hatch->unforeseen) && tick->shown;
	hatch->expected |= tick->stirred;
	hatch->unforeseen = false;
	hatch->now = tick->now;
	if (stirred)
		hatch->settled_at = moving_until(tick) + SETTLING;
	status->hidden = !hatch->usable;
	status->reads_below = hatch->usable;
	status->rough_below = hatch->light && tick->now < hatch->settled_at;
	if (status->rough_below)
		status->wake = hatch->settled_at;
	/* Solid ink and outlines trace each pixel, but levels would stretch 16 bits into bands. */
	status->small_below = style->map || (style->solid == 0 && !style->outline);
	status->smooth_below = style->map != NULL;
	status->reach = MAX((int)ceilf(hatch->pen.reach) + 3,
			    style->map ? levels_reach(&hatch->levels) : 0);
	if (!hatch->toning.followed)
		return;
	hatch->artwork = artwork_of(hatch, tick->scene);
	pace_levels(hatch, tick->now, stirred, status);
}

static void note_change(struct hatch *hatch, struct rect changed)
{
	bool paced = has_changed_much(hatch);
	hatch->changed = rect_union(hatch->changed, changed);
	hatch->unforeseen |= !hatch->expected;
	if (!paced)
		hatch->followed_at = hatch->now;
	if (!hatch->expected || (!paced && has_changed_much(hatch)))
		hatch->env->calls->wake(hatch->env->host);
}

static void hatch_study(void *self, struct gfx *gfx, const struct texture *below,
			struct rect changed, struct rect moved)
{
	struct hatch *hatch = self;
	if (!hatch->pen.style.map)
		return;
	if (hatch->toning.followed && hatch->followed_at == NEVER) {
		hatch->followed_at = hatch->now;
		hatch->share = 1;
	} else if (hatch->toning.followed && !rect_empty(moved)) {
		note_change(hatch, moved);
	}
	if (below->id != hatch->surveyed)
		changed = hatch->pen.view;
	levels_spoil(&hatch->levels, changed);
	if (hatch->share > 0)
		levels_follow(&hatch->levels, gfx, below, hatch->artwork, hatch->share);
	else if (hatch->toning.followed && !rect_empty(moved) && has_changed_much(hatch))
		levels_measure_ahead(&hatch->levels, gfx, below, hatch->artwork);
	if (hatch->share > 0 || !rect_empty(changed))
		levels_map(&hatch->levels, gfx, below, hatch->toning);
	hatch->surveyed = below->id;
	hatch->share = 0;
	hatch->expected = false;
}

static void hatch_draw(const void *self, struct gfx *gfx, const struct texture *below)
{
	const struct hatch *hatch = self;
	if (below)
		pen_draw(&hatch->pen, gfx, below, &hatch->pen.view, 1);
}

const struct layer_type hatch_effect = {
	.name = "hatch",
	.summary = "The scene redrawn in pen, with more and heavier lines where it is darker.",
	.params = params,
	.create = hatch_create,
	.destroy = hatch_destroy,
	.configure = hatch_configure,
	.update = hatch_update,
	.study = hatch_study,
	.draw = hatch_draw,
};
