/* The hand that shows, in the attract loop, where the phantom finger is. */
#include <math.h>

#include "ui/overlays.h"
#include "ui/sprite.h"
#include "ui/widgets.h"

static const int64_t ARRIVING = 150 * MILLISECOND, SPREADING = 550 * MILLISECOND;
static const int64_t LEAVING = 500 * MILLISECOND;

struct finger {
	bool present, down;
	int64_t arrived, landed, lifted;
	struct point at;
	struct rect hand; /* as drawn; empty if it is not */
	float opacity;
};

struct phantom {
	struct canvas canvas;
	struct finger fingers[MAX_POINTERS];
	struct sprite sprite;
};

static void tilt(cairo_t *cairo)
{
	cairo_save(cairo);
	cairo_rotate(cairo, -0.32);
}

/* A right hand from the back, clockwise from the tip of its pointing finger. */
static void outline(cairo_t *cairo)
{
	tilt(cairo);
	cairo_arc(cairo, 0, 6, 11, G_PI, 0);
	cairo_arc(cairo, 21, 47, 10, G_PI, 0);
	cairo_arc(cairo, 41, 53, 10, G_PI, 0);
	cairo_arc(cairo, 60, 61, 9, G_PI, 0);
	cairo_line_to(cairo, 69, 94);
	cairo_curve_to(cairo, 69, 120, 54, 136, 30, 136);
	cairo_curve_to(cairo, 10, 136, 0, 129, -10, 116);
	cairo_line_to(cairo, -36, 80);
	cairo_curve_to(cairo, -44, 68, -30, 58, -21, 68);
	cairo_line_to(cairo, -11, 79);
	cairo_close_path(cairo);
	cairo_restore(cairo);
}

static void knuckles(cairo_t *cairo)
{
	tilt(cairo);
	for (int i = 0; i < 3; i++) {
		cairo_move_to(cairo, 11.5 + 20 * i, 42 + 7 * i);
		cairo_line_to(cairo, 11.5 + 20 * i, 64 + 4 * i);
	}
	cairo_restore(cairo);
}

static const struct sprite_shape HAND = {{-15, -6, 113, 132}, 2.6f, outline, knuckles};

static void *create(const struct layer_env *env)
{
	return canvas_create(sizeof(struct phantom), env);
}

static void destroy(void *self)
{
	struct phantom *phantom = self;

	sprite_finish(&phantom->sprite, phantom->canvas.env->gfx);
	canvas_destroy(phantom);
}

static bool event(void *self, const struct event *event)
{
	struct phantom *phantom = self;

	if (!event->phantom || event->type == EVENT_KEY || event->type == EVENT_WHEEL)
		return false;

	struct finger *finger = &phantom->fingers[event->pointer];

	if (!finger->present)
		finger->arrived = event->time;
	if (event->type == EVENT_DOWN)
		finger->landed = event->time;
	finger->present = event->type != EVENT_CANCEL;
	finger->down = event->type == EVENT_DOWN || event->type == EVENT_MOVE;
	finger->lifted = event->time;
	finger->at = event->at;
	phantom->canvas.stale = true;
	return false;
}

static void compose_ring(struct canvas *canvas, struct point at, float radius, float fill)
{
	float unit = canvas->unit;

	at = (struct point){roundf(at.x), roundf(at.y)};
	radius = roundf(radius * unit);
	canvas_rimmed(canvas, box_about(at, radius + 1), radius + 1, UI_CLEAR, 2 + 4 * unit,
		      color_with_alpha(UI_DARK, 0.35f));
	canvas_rimmed(canvas, box_about(at, radius), radius, color_with_alpha(UI_LIGHT, fill),
		      4 * unit, UI_LIGHT);
}

/* Returns whether it is still changing. */
static bool compose_finger(struct canvas *canvas, struct finger *finger, int64_t now)
{
	float come = clampf((float)(now - finger->arrived) / ARRIVING, 0, 1);
	float gone = finger->down ? 0 : clampf((float)(now - finger->lifted) / LEAVING, 0, 1);
	float spread = clampf((float)(now - finger->landed) / SPREADING, 0, 1);
	float lift = canvas->view.reduce_motion ? 0 : 16 * canvas->unit * ease(2 * gone);

	finger->present = gone < 1;
	finger->opacity = ease(come) * ease(2 - 2 * gone);
	finger->hand = sprite_bounds(&HAND, canvas->unit,
				     (struct point){finger->at.x + lift, finger->at.y + lift});
	if (finger->down) {
		canvas->opacity = finger->opacity;
		compose_ring(canvas, finger->at, 30, 0.3f);
	}
	if (finger->down && spread < 1 && !canvas->view.reduce_motion) {
		canvas->opacity = finger->opacity * (1 - spread);
		compose_ring(canvas, finger->at, 30 + 40 * sqrtf(spread), 0);
	}
	return finger->present && (!finger->down || come < 1 || spread < 1);
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct phantom *phantom = self;
	struct canvas *canvas = &phantom->canvas;

	if (canvas->stale) {
		canvas_begin(canvas);
		for (struct finger *finger = phantom->fingers;
		     finger < phantom->fingers + MAX_POINTERS; finger++) {
			damage_add(&status->damage, finger->hand);
			if (finger->present)
				canvas->stale |= compose_finger(canvas, finger, tick->now);
			if (!finger->present)
				finger->hand = (struct rect){0};
			damage_add(&status->damage, finger->hand);
		}
		canvas_end(canvas, status);
	}
	status->hidden = true;
	status->extent = canvas_extent(canvas);
	for (int i = 0; i < MAX_POINTERS; i++) {
		status->hidden &= !phantom->fingers[i].present;
		status->extent = rect_union(status->extent, phantom->fingers[i].hand);
		if (phantom->fingers[i].present)
			sprite_await(&phantom->sprite, phantom->fingers[i].hand, status);
	}
	if (canvas->stale)
		status->wake = tick->now;
}

static void prepare(void *self, struct gfx *gfx)
{
	struct phantom *phantom = self;

	canvas_prepare(phantom, gfx);
	for (int i = 0; i < MAX_POINTERS; i++)
		if (phantom->fingers[i].present)
			sprite_prepare(&phantom->sprite, phantom->canvas.env, &HAND,
				       phantom->canvas.unit);
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below)
{
	const struct phantom *phantom = self;

	canvas_draw(phantom, gfx, below);
	for (const struct finger *finger = phantom->fingers;
	     finger < phantom->fingers + MAX_POINTERS; finger++)
		if (finger->present && phantom->sprite.texture.id)
			gfx_fade(gfx, &phantom->sprite.texture, box_of(finger->hand), BOX_UNIT,
				 finger->opacity);
}

const struct layer_type phantom_layer = {
	.name = "phantom",
	.create = create,
	.destroy = destroy,
	.configure = canvas_configure,
	.event = event,
	.update = update,
	.prepare = prepare,
	.draw = draw,
};
