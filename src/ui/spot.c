/* What makes a zone a tile, a hot spot or a pin: its presses, its card and the keyboard's focus. */
#include <xkbcommon/xkbcommon-keysyms.h>

#include "layer/common.h"
#include "ui/overlays.h"
#include "ui/spot-look.h"
#include "ui/widgets.h"

static const int64_t FADING = 220 * MILLISECOND, OPENING = 140 * MILLISECOND;

enum part { PART_ELSEWHERE, PART_TARGET, PART_CARD };

struct spot {
	struct canvas canvas;
	struct spot_look look;
	struct box card;
	struct box covers; /* its label, in its zone */
	bool seen, open;
	int64_t opened_at, dark_at;

	/* Only the latest finger is followed, so one that is stuck blocks nothing. */
	int pointer;
	enum part part; /* on which it landed */
	struct tap tap;
};

static const char *key_text(const struct spot *spot, int key)
{
	const char *text = spot->canvas.env->groups[0].values[key].text;

	return text && *text ? text : NULL;
}

static void *create(const struct layer_env *env)
{
	struct spot *spot = canvas_create(sizeof(*spot), env);

	/* A press is answered in the very next frame. */
	program_get(env->gfx, "plate");
	if (key_text(spot, COMMON_CAPTION))
		program_get(env->gfx, "label");
	spot->dark_at = INT64_MIN;
	return spot;
}

static bool has_card(const struct spot *spot)
{
	enum spot_kind kind = spot->look.kind;

	return key_text(spot, COMMON_CAPTION) &&
	       (kind == SPOT_PIN || (kind == SPOT_INVISIBLE && !key_text(spot, COMMON_GO)));
}

static bool is_live(const struct spot *spot)
{
	return spot->seen && (key_text(spot, COMMON_GO) || has_card(spot));
}

static bool is_pressed(const struct spot *spot)
{
	return spot->tap.pressing && spot->part != PART_ELSEWHERE;
}

static void change(struct spot *spot, bool *flag, bool to)
{
	spot->canvas.stale |= *flag != to;
	*flag = to;
}

static enum part part_at(const struct spot *spot, struct point at)
{
	if (spot->open && box_holds(spot->card, at))
		return PART_CARD;
	return is_live(spot) && box_holds(spot->look.target, at) ? PART_TARGET : PART_ELSEWHERE;
}

static void act(struct spot *spot, enum part part, struct point at, int64_t time)
{
	const struct layer_env *env = spot->canvas.env;
	const char *destination = key_text(spot, COMMON_GO);
	struct box target = spot->look.target;
	bool goes = destination && (part == PART_CARD || (part == PART_TARGET && !has_card(spot)));

	change(spot, &spot->open, part == PART_TARGET && has_card(spot) && !spot->open);
	spot->opened_at = time;
	spot->look.touched =
		(struct point){(at.x - target.x) / target.width, (at.y - target.y) / target.height};
	if (goes)
		env->calls->go_to(env->host, destination);
}

/* Only a card keeps the gesture from what lies below. */
static bool press(struct spot *spot, const struct event *event)
{
	enum part part = part_at(spot, event->at);

	change(spot, &spot->look.focused, false);
	if (event->pointer != POINTER_MOUSE)
		change(spot, &spot->look.hovered, false);
	if (part == PART_ELSEWHERE && (!spot->open || is_pressed(spot)))
		return false;
	spot->pointer = event->pointer;
	spot->part = part;
	tap_follow(&spot->tap, event, TAP_REACH * spot->canvas.unit);
	if (part != PART_ELSEWHERE)
		spot->dark_at = event->time + FADING;
	return part == PART_CARD;
}

static bool follow(struct spot *spot, const struct event *event)
{
	if (event->pointer != spot->pointer || !spot->tap.pressing)
		return false;
	if (is_pressed(spot))
		spot->dark_at = event->time + FADING;
	/* Something above has taken the tap: another pin, perhaps. */
	if (event->type == EVENT_CANCEL && spot->part == PART_ELSEWHERE)
		change(spot, &spot->open, false);

	enum tap_result tapped = tap_follow(&spot->tap, event, TAP_REACH * spot->canvas.unit);

	if (tapped == TAP_SINGLE || (tapped == TAP_DOUBLE && !has_card(spot)))
		act(spot, spot->part, event->at, event->time);
	return tapped != TAP_NONE && spot->part != PART_ELSEWHERE;
}

/* Keys go on from an open card, even if a finger opened it. */
static bool stop(const void *self, int index, struct focus_stop *stop)
{
	const struct spot *spot = self;

	*stop = (struct focus_stop){spot->look.target, spot->look.focused || spot->open,
				    spot->look.kind == SPOT_TILE && !spot->canvas.env->show_wide};
	return index == 0 && is_live(spot);
}

static void take_focus(void *self, int index)
{
	struct spot *spot = self;

	change(spot, &spot->open, false);
	change(spot, &spot->look.focused, index == 0);
}

static bool key(struct spot *spot, const struct event *event)
{
	bool *focused = &spot->look.focused;

	switch (event->key) {
	case XKB_KEY_Tab:
		/* With its card open it is out of its place in the order, so that closes first. */
		take_focus(spot, is_live(spot) && (!*focused || spot->open) ? 0 : -1);
		return *focused;
	case XKB_KEY_Escape:
	case XKB_KEY_BackSpace:
		if (!spot->open && (!*focused || event->key != XKB_KEY_Escape))
			return false;
		change(spot, spot->open ? &spot->open : focused, false);
		return true;
	case XKB_KEY_Return:
	case XKB_KEY_KP_Enter:
	case XKB_KEY_space:
		if (!*focused)
			return false;
		spot->dark_at = event->time + FADING;
		act(spot, spot->open ? PART_CARD : PART_TARGET, box_centre(spot->look.target),
		    event->time);
		return true;
	default:
		return false;
	}
}

static bool event(void *self, const struct event *event)
{
	struct spot *spot = self;

	if (event->phantom)
		return false;
	switch (event->type) {
	case EVENT_DOWN:
		return press(spot, event);
	case EVENT_HOVER:
		change(spot, &spot->look.hovered, part_at(spot, event->at) == PART_TARGET);
		return false;
	case EVENT_WHEEL:
		return false;
	case EVENT_KEY:
		return key(spot, event);
	case EVENT_CANCEL:
		if (event->pointer == POINTER_MOUSE)
			change(spot, &spot->look.hovered, false);
		/* fall through */
	default:
		return follow(spot, event);
	}
}

static void move(struct spot *spot, float *amount, float to)
{
	spot->canvas.stale |= *amount != to;
	*amount = to;
}

static void place(struct spot *spot, const struct tick *tick)
{
	struct spot_look *look = &spot->look;
	bool pin = tick->spot.width <= 0 && tick->spot.height <= 0;
	const struct value *ground = &spot->canvas.env->groups[0].values[COMMON_BACKGROUND];
	bool blank = tick->scene->hidden;
	enum spot_kind kind = pin ? SPOT_PIN : blank && !ground->given ? SPOT_INVISIBLE : SPOT_TILE;
	struct point point = {tick->spot.x, tick->spot.y};
	struct box target = pin ? box_about(point, FINGER / 2.0f * spot->canvas.unit) : tick->spot;
	struct rect screen = view_rect(&spot->canvas.view);
	struct rect core = rect_around(pin ? box_about(point, 1) : target);

	spot->canvas.stale |= kind != look->kind || !box_equal(target, look->target) ||
			      (spot->open && !(box_equal(tick->covered, look->covered) &&
					       box_equal(tick->controls, look->controls)));
	look->kind = kind;
	look->ground = blank && ground->given && ground->color.a == 1 ? ground->color : UI_CLEAR;
	look->target = target;
	look->covered = tick->covered;
	look->controls = tick->controls;
	change(spot, &spot->seen, !rect_empty(rect_intersect(core, screen)));
	change(spot, &spot->open, spot->open && spot->seen && has_card(spot) && tick->shown);
	change(spot, &look->focused, look->focused && is_live(spot));
}

/* Returns whether anything is still on the move. */
static bool animate(struct spot *spot, int64_t now)
{
	struct spot_look *look = &spot->look;
	bool calm = spot->canvas.view.reduce_motion,
	     fading = !is_pressed(spot) && now < spot->dark_at;
	float fade = fading && !calm ? ease((float)(spot->dark_at - now) / FADING) : 0;

	if (spot->canvas.behind && spot->card.width == 0)
		spot->opened_at = now; /* its words are still on their way */

	float opening = calm ? 1 : mixf(0.3f, 1, ease((float)(now - spot->opened_at) / OPENING));

	move(spot, &look->glow, is_pressed(spot) ? 1 : fade);
	move(spot, &look->openness, spot->open ? opening : 0);
	return fade > 0 || (spot->open && opening < 1);
}

static void relist(struct spot *spot, struct layer_status *status)
{
	struct canvas *canvas = &spot->canvas;
	struct box card = {0}, label = {0};

	spot->look.caption = key_text(spot, COMMON_CAPTION);
	spot->look.leads = key_text(spot, COMMON_GO);
	canvas_begin(canvas);
	if (spot->seen)
		card = spot_compose(canvas, &spot->look, &label);
	canvas_end(canvas, status);
	if (canvas->behind)
		return;
	spot->card = card;
	label.x -= spot->look.target.x;
	label.y -= spot->look.target.y;
	spot->covers = spot->look.kind == SPOT_TILE && label.width > 0 ? label : (struct box){0};
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct spot *spot = self;

	place(spot, tick);
	if (animate(spot, tick->now))
		status->wake = tick->now;
	if (spot->canvas.stale)
		relist(spot, status);
	status->hidden = canvas_empty(&spot->canvas);
	status->extent = canvas_extent(&spot->canvas);
	status->covers = spot->covers;
	status->raised = spot->open;
	/* Otherwise it must hear of the press elsewhere that ends this. */
	if (!spot->open && !spot->look.focused)
		status->listens = rect_around(spot->look.target);
}

/* Otherwise a card is first set when it is opened. */
static bool check(void *self)
{
	struct spot *spot = self;

	if (!has_card(spot))
		return true;
	lettering_begin(spot->canvas.lettering);
	spot_try_card(&spot->canvas, &spot->look);
	return lettering_state(spot->canvas.lettering) == LETTERING_READY;
}

const struct layer_type spot_layer = {
	.name = "spot",
	.create = create,
	.destroy = canvas_destroy,
	.configure = canvas_configure,
	.event = event,
	.update = update,
	.prepare = canvas_prepare,
	.draw = canvas_draw,
	.stop = stop,
	.focus = take_focus,
	.check = check,
};
