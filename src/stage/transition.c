#include "stage/transition.h"

#include <glib.h>

#include "ui/sheets.h"

#define FADE_DURATION (500 * MILLISECOND)

struct transition {
	struct gfx *gfx;
	struct view view;
	enum { STILL, COVERING, WITHDRAWING, FADING } phase;
	int64_t began;
	float amount; /* how far it hides the scene */
	struct texture picture;
	struct sheet_colors colors;
};

static void begin(struct transition *transition, int phase, int64_t now)
{
	texture_finish(&transition->picture, transition->gfx);
	transition->phase = phase;
	transition->began = now;
}

void transition_cover(void *layer, int64_t now, struct color color)
{
	struct transition *transition = layer;
	transition->colors = sheets_shades(color);
	begin(transition, COVERING, now);
}

bool transition_is_covered(const void *layer, int64_t now)
{
	const struct transition *transition = layer;
	return transition->phase == COVERING && now - transition->began >= SHEETS_DURATION;
}

void transition_withdraw(void *layer, int64_t now)
{
	struct transition *transition = layer;
	bool whole = transition_is_covered(layer, now);
	if (transition->phase == COVERING)
		begin(transition, WITHDRAWING,
		      whole ? now : now - (int64_t)((1 - transition->amount) * SHEETS_DURATION));
}

void transition_fade(void *layer, int64_t now, struct texture picture)
{
	struct transition *transition = layer;
	begin(transition, FADING, now);
	transition->picture = picture;
}

bool transition_is_running(const void *layer)
{
	return ((const struct transition *)layer)->phase != STILL;
}

static void *create(const struct layer_env *env)
{
	struct transition *transition = g_new0(struct transition, 1);
	transition->gfx = env->gfx;
	return transition;
}

static void destroy(void *self)
{
	begin(self, STILL, 0);
	g_free(self);
}

static void configure(void *self, const struct view *view)
{
	((struct transition *)self)->view = *view;
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct transition *transition = self;
	status->hidden = transition->phase == STILL;
	if (status->hidden)
		return;
	bool fading = transition->phase == FADING, covering = transition->phase == COVERING;
	float done = clampf((double)(tick->now - transition->began) /
				    (fading ? FADE_DURATION : SHEETS_DURATION),
			    0, 1);
	if (!tick->shown)
		done = 1;
	float before = transition->amount;
	transition->amount = covering ? done : 1 - done;
	if (fading)
		damage_add_all(&status->damage);
	else if (before != transition->amount)
		damage_add(&status->damage,
			   sheets_damage(&transition->view, before, transition->amount));
	status->opaque = transition->amount == 1;
	if (done < 1) {
		status->wake = tick->now;
	} else if (!covering) {
		begin(transition, STILL, 0);
		status->hidden = true;
		status->wake = tick->now; /* another change may be waiting its turn */
	}
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	const struct transition *transition = self;
	if (transition->phase == FADING) {
		gfx_fade(gfx, &transition->picture, view_box(&transition->view), BOX_UNIT,
			 ease(transition->amount));
		return;
	}
	sheets_draw(gfx, &transition->view, transition->amount, &transition->colors);
}

const struct layer_type transition_layer = {
	.name = "transition",
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.update = update,
	.draw = draw,
};
