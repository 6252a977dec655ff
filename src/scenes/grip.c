#include "scenes/grip.h"

#include <xkbcommon/xkbcommon-keysyms.h>

/* Fingers closer than this many pixels tell nothing but the digitiser's noise. */
#define LEAST_SPREAD 12.0f

struct point grip_middle(const struct grip *grip)
{
	struct point middle = {0, 0};
	for (int i = 0; i < MAX_POINTERS; i++) {
		if (!grip->down[i])
			continue;
		middle.x += grip->at[i].x / grip->count;
		middle.y += grip->at[i].y / grip->count;
	}
	return middle;
}

static float spread_of(const struct grip *grip, struct point middle)
{
	float spread = 0;
	for (int i = 0; i < MAX_POINTERS; i++)
		if (grip->down[i])
			spread += point_distance(grip->at[i], middle) / grip->count;
	return spread > LEAST_SPREAD ? spread : LEAST_SPREAD;
}

struct grip_change grip_follow(struct grip *grip, const struct event *event)
{
	struct grip_change none = {.stretch = 1};
	int finger = event->pointer;
	if (event->type == EVENT_DOWN || event->type == EVENT_UP || event->type == EVENT_CANCEL) {
		bool down = event->type == EVENT_DOWN;
		grip->count += down - grip->down[finger];
		grip->down[finger] = down;
		grip->at[finger] = event->at;
	}
	if (event->type != EVENT_MOVE || !grip->down[finger])
		return none;
	struct point from = grip_middle(grip);
	float spread = spread_of(grip, from);
	grip->at[finger] = event->at;
	struct point to = grip_middle(grip);
	return (struct grip_change){{to.x - from.x, to.y - from.y}, spread_of(grip, to) / spread};
}

int key_plus_minus(uint32_t key)
{
	return (key == XKB_KEY_plus || key == XKB_KEY_equal || key == XKB_KEY_KP_Add) -
	       (key == XKB_KEY_minus || key == XKB_KEY_KP_Subtract);
}
