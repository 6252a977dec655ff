#include "scenes/slides/leafing.h"

#include <math.h>
#include <xkbcommon/xkbcommon-keysyms.h>

/* In fractions of the view's width: where a tap turns, and how far a slow drag must go. */
#define SIDE (1 / 3.0f)
#define FAR_ENOUGH 0.25f
/* In design units, and those a second. */
#define GAP 24
#define FLICK 250
#define SETTLING (320 * MILLISECOND)

float leafing_pitch(const struct view *view)
{
	return view->width + roundf(GAP * view->unit);
}

static int step_of_drag(const struct leafing *leafing, const struct view *view,
			const struct event *lift)
{
	float travel = lift->at.x - leafing->tap.landed.x;
	double speed = trail_speed(&leafing->trail, lift->time, view->scale);
	bool goes = fabs(speed) > FLICK * view->unit ? (speed < 0) == (travel < 0)
						     : fabsf(travel) > FAR_ENOUGH * view->width;
	return !goes ? 0 : travel < 0 ? 1 : -1;
}

static void drag(struct leafing *leafing, const struct view *view, const struct event *event)
{
	float across = event->at.x - leafing->tap.landed.x, pitch = leafing_pitch(view);
	if (!leafing->dragging && !leafing->tap.pressing &&
	    fabsf(across) > fabsf(event->at.y - leafing->tap.landed.y)) {
		leafing->dragging = true;
		leafing->settling = false;
		leafing->grip = leafing->offset;
	}
	if (leafing->dragging)
		leafing->offset = clampf(roundf(leafing->grip + across), -pitch, pitch);
}

static int turn_wheel(struct leafing *leafing, float notches)
{
	leafing->notches = notches + (leafing->notches * notches > 0 ? leafing->notches : 0);
	int step = (int)clampf(leafing->notches, -1, 1);
	leafing->notches = step ? 0 : leafing->notches;
	return step;
}

int leafing_follow(struct leafing *leafing, const struct view *view, const struct event *event)
{
	if (event->type == EVENT_WHEEL)
		return turn_wheel(leafing, event->notches);
	if (event->type == EVENT_DOWN && !leafing->pressed) {
		leafing->pressed = true;
		leafing->pointer = event->pointer;
		leafing->trail.count = 0;
	}
	if (!leafing->pressed || event->pointer != leafing->pointer)
		return 0;
	bool tapped = tap_follow(&leafing->tap, event, TAP_REACH * view->unit) != TAP_NONE;
	if (event->type == EVENT_DOWN || event->type == EVENT_MOVE)
		trail_add(&leafing->trail, event->at.x, event->time);
	if (event->type == EVENT_MOVE)
		drag(leafing, view, event);
	if (event->type != EVENT_UP && event->type != EVENT_CANCEL)
		return 0;
	bool dragged = leafing->dragging && event->type == EVENT_UP;
	leafing->pressed = leafing->dragging = false;
	if (tapped)
		return (event->at.x > (1 - SIDE) * view->width) -
		       (event->at.x < SIDE * view->width);
	return dragged ? step_of_drag(leafing, view, event) : 0;
}

int leafing_key(const struct event *event, bool pages)
{
	uint32_t key = event->key;
	bool onward =
		key == XKB_KEY_Right || key == XKB_KEY_space || (pages && key == XKB_KEY_Page_Down);
	return onward - (key == XKB_KEY_Left || (pages && key == XKB_KEY_Page_Up));
}

void leafing_shift(struct leafing *leafing, const struct view *view, int step)
{
	float pitch = leafing_pitch(view);
	leafing->offset = clampf(leafing->offset + step * pitch, -pitch, pitch);
	leafing->settling = false;
}

void leafing_settle(struct leafing *leafing, const struct view *view, int64_t now)
{
	if (leafing->dragging || leafing->offset == 0) {
		leafing->settling = false;
		return;
	}
	if (!leafing->settling) {
		leafing->settling = true;
		leafing->settles_from = leafing->offset;
		/* A frame ago, or it would stand still for one. */
		leafing->settling_began = now - SECOND / 60;
	}
	float left = view->reduce_motion
			     ? 0
			     : 1 - clampf((double)(now - leafing->settling_began) / SETTLING, 0, 1);
	leafing->offset = roundf(leafing->settles_from * left * left * left);
	leafing->settling = leafing->offset != 0;
}
