/* The mouse's arrow, for as long as the mouse is in use. */
#include <glib.h>
#include <math.h>
#include <string.h>

#include "ui/overlays.h"
#include "ui/sprite.h"

static const int64_t LINGER = 4 * SECOND;

struct cursor {
	const struct layer_env *env;
	float unit;
	struct point at;
	int64_t until; /* NEVER while the button is held */
	bool in_use;
	struct rect shown;
	struct sprite sprite;
};

static void outline(cairo_t *cairo)
{
	static const struct point corners[] = {
		{0, 0}, {0, 28}, {6.6f, 22}, {11.2f, 32.4f}, {16, 30.3f}, {11.5f, 20.2f}, {20, 20}};

	for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
		cairo_line_to(cairo, corners[i].x, corners[i].y);
	cairo_close_path(cairo);
}

static const struct sprite_shape ARROW = {{0, 0, 20, 33}, 1.6f, outline};

static void *create(const struct layer_env *env)
{
	struct cursor *cursor = g_new0(struct cursor, 1);

	cursor->env = env;
	return cursor;
}

static void destroy(void *self)
{
	struct cursor *cursor = self;

	sprite_finish(&cursor->sprite, cursor->env->gfx);
	g_free(cursor);
}

static void configure(void *self, const struct view *view)
{
	((struct cursor *)self)->unit = fmaxf(view->scale, 0.7f);
}

static bool event(void *self, const struct event *event)
{
	struct cursor *cursor = self;
	bool held = cursor->until == NEVER;

	if (event->phantom || event->type == EVENT_KEY)
		return false;
	if (event->type != EVENT_WHEEL && event->pointer != POINTER_MOUSE) {
		cursor->in_use &= held || event->type != EVENT_DOWN;
		return false;
	}
	if (event->type != EVENT_WHEEL)
		held = event->type == EVENT_DOWN || event->type == EVENT_MOVE;
	cursor->in_use = event->type != EVENT_CANCEL;
	cursor->at = event->at;
	cursor->until = held ? NEVER : event->time + LINGER;
	return false;
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct cursor *cursor = self;
	struct rect bounds = {0};

	cursor->in_use &= tick->now < cursor->until;
	if (cursor->in_use) {
		bounds = sprite_bounds(&ARROW, cursor->unit, cursor->at);
		status->wake = cursor->until;
		sprite_await(&cursor->sprite, bounds, status);
	}
	if (memcmp(&bounds, &cursor->shown, sizeof(bounds)) != 0) {
		damage_add(&status->damage, cursor->shown);
		damage_add(&status->damage, bounds);
		cursor->shown = bounds;
	}
	status->hidden = !cursor->in_use;
	status->extent = bounds;
}

static void prepare(void *self, struct gfx *gfx G_GNUC_UNUSED)
{
	struct cursor *cursor = self;

	if (cursor->in_use)
		sprite_prepare(&cursor->sprite, cursor->env, &ARROW, cursor->unit);
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below)
{
	const struct cursor *cursor = self;

	(void)below;
	if (cursor->sprite.texture.id)
		gfx_copy(gfx, &cursor->sprite.texture, box_of(cursor->shown), BOX_UNIT, BLEND_OVER);
}

const struct layer_type cursor_layer = {
	.name = "cursor",
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.event = event,
	.update = update,
	.prepare = prepare,
	.draw = draw,
};
