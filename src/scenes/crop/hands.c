#include "scenes/crop/hands.h"

#include <math.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#define KEY_STEP 0.01f /* of the picture */
#define SCALE_STEP 1.05f

void hands_set_frame(struct hands *hands, struct box frame)
{
	hands->start = hands->frame = frame;
	hands->change = (struct grip_change){.stretch = 1};
}

static void scale_by(struct hands *hands, float steps)
{
	hands_set_frame(hands, frame_move(&hands->rules, hands->frame, (struct point){0, 0},
					  powf(SCALE_STEP, steps)));
}

static bool take_key(struct hands *hands, const struct event *event)
{
	uint32_t key = event->key;
	int right = (key == XKB_KEY_Right) - (key == XKB_KEY_Left);
	int down = (key == XKB_KEY_Down) - (key == XKB_KEY_Up);
	struct point by = {right * KEY_STEP * hands->rules.picture.width,
			   down * KEY_STEP * hands->rules.picture.height};
	struct sides sides = {right != 0, down != 0};
	if (key_plus_minus(key))
		scale_by(hands, key_plus_minus(key));
	else if (!right && !down)
		return false;
	else if (event->shift)
		hands_set_frame(hands, frame_pull(&hands->rules, hands->frame, sides, by));
	else
		hands_set_frame(hands, frame_move(&hands->rules, hands->frame, by, 1));
	return true;
}

static void drag(struct hands *hands, struct grip_change change)
{
	struct grip_change *total = &hands->change;
	total->shift.x += change.shift.x;
	total->shift.y += change.shift.y;
	total->stretch *= change.stretch;
	if (!hands->dragging)
		return;
	if (hands->held.x || hands->held.y)
		hands->frame = frame_pull(&hands->rules, hands->start, hands->held, total->shift);
	else
		hands->frame =
			frame_move(&hands->rules, hands->start, total->shift, total->stretch);
}

enum hands_result hands_event(struct hands *hands, const struct event *event, bool locked)
{
	if (event->type == EVENT_KEY)
		return !locked && take_key(hands, event) ? HANDS_USED : HANDS_UNUSED;
	if (event->type == EVENT_WHEEL && !locked)
		scale_by(hands, event->notches);

	int fingers = hands->grip.count;
	struct grip_change change = grip_follow(&hands->grip, event);
	bool moves = event->type == EVENT_MOVE && fingers > 0;
	enum tap_result tapped = TAP_NONE;
	if (moves || hands->grip.count != fingers) {
		tapped = tap_follow(&hands->tap, event, hands->reach);
		hands->tap.pressing &= hands->grip.count == 1;
		hands->dragging = hands->grip.count > 0 && !hands->tap.pressing;
	}
	if (moves && !locked)
		drag(hands, change);
	if (hands->grip.count == fingers)
		return event->type == EVENT_HOVER ? HANDS_UNUSED : HANDS_USED;

	hands_set_frame(hands, hands->frame);
	hands->held = fingers == 0 ? frame_sides_at(hands->frame, event->at, hands->reach)
				   : (struct sides){0, 0};
	return tapped == TAP_DOUBLE   ? HANDS_DOUBLE_TAP
	       : tapped == TAP_SINGLE ? HANDS_TAP
				      : HANDS_USED;
}
