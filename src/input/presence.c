#include "input/presence.h"

#include <stdio.h>
#include <sys/param.h>

#include "base/clock.h"

/* People scatter their taps far more widely than SAME_SPOT, and no panel jitters by STIR. */
#define SAME_SPOT 0.005f
#define STIR 0.015f
#define FORGET_AFTER (600 * SECOND)
enum { INNOCENT_TAPS = 3 };

static int find_spot(const struct presence *presence, struct point at)
{
	for (int i = 0; i < PRESENCE_SPOTS; i++)
		if (presence->spots[i].taps &&
		    point_distance(presence->spots[i].at, at) < SAME_SPOT)
			return i;
	return -1;
}

/* The longest unused, sparing those under suspicion so that a busy screen does not forget them. */
static struct spot *spare_spot(struct presence *presence, int64_t now)
{
	struct spot *spare = NULL;
	for (struct spot *spot = presence->spots; spot < presence->spots + PRESENCE_SPOTS; spot++) {
		bool suspect = spot->taps > INNOCENT_TAPS && now - spot->last < FORGET_AFTER;
		if (!spot->taps)
			return spot;
		if (!suspect && (!spare || spot->last < spare->last))
			spare = spot;
	}
	return spare ? spare : presence->spots;
}

static bool is_repeat(struct presence *presence, const struct event *event)
{
	int index = find_spot(presence, event->at);
	struct spot *spot =
		index >= 0 ? &presence->spots[index] : spare_spot(presence, event->time);
	if (index < 0 || event->time - spot->last > FORGET_AFTER)
		*spot = (struct spot){.at = event->at, .first = event->time};
	spot->last = event->time;
	spot->taps = MIN(spot->taps + 1, 1000000);
	return spot->taps > INNOCENT_TAPS;
}

static bool shows_visitor(struct presence *presence, const struct event *event)
{
	if (event->type == EVENT_KEY || event->type == EVENT_WHEEL)
		return true;
	__auto_type pointer = &presence->pointers[event->pointer];
	if (event->type == EVENT_UP || event->type == EVENT_CANCEL) {
		pointer->down = false;
		return event->type == EVENT_UP && !pointer->repeat;
	}
	if (event->type == EVENT_DOWN) {
		pointer->down = true;
		pointer->on_panel = event->pointer != POINTER_MOUSE && !event->remote;
		pointer->repeat = pointer->on_panel && is_repeat(presence, event);
	} else if (point_distance(pointer->anchor, event->at) < STIR) {
		return false;
	} else {
		/* False taps do not travel: where this one landed is cleared of suspicion. */
		int spot = pointer->on_panel ? find_spot(presence, pointer->anchor) : -1;
		if (spot >= 0)
			presence->spots[spot].taps = 0;
		pointer->repeat = false;
	}
	pointer->anchor = event->at;
	pointer->moved = event->time;
	return !pointer->repeat;
}

bool presence_notice(struct presence *presence, const struct event *event)
{
	bool visitor = shows_visitor(presence, event);
	if (visitor)
		presence->last_visit = event->time;
	return visitor;
}

static bool is_faulty(const struct spot *spot, int64_t patience)
{
	return spot->taps > INNOCENT_TAPS && spot->last - spot->first >= patience;
}

bool presence_is_false_tap(const struct presence *presence, int pointer, int64_t patience)
{
	int spot = find_spot(presence, presence->pointers[pointer].anchor);
	return presence->pointers[pointer].repeat && spot >= 0 &&
	       is_faulty(&presence->spots[spot], patience);
}

int64_t presence_held_until(const struct presence *presence, int64_t patience)
{
	int64_t until = 0;
	for (int i = 0; i < MAX_POINTERS; i++)
		if (presence->pointers[i].down && !presence->pointers[i].repeat)
			until = MAX(until, presence->pointers[i].moved + patience);
	return until;
}

bool presence_fault(const struct presence *presence, int64_t now, int64_t patience, char *text,
		    size_t size)
{
	const char *fault = NULL;
	struct point at = {0};
	for (int i = 0; i < PRESENCE_SPOTS; i++) {
		const struct spot *spot = &presence->spots[i];
		if (is_faulty(spot, patience) && now - spot->last < FORGET_AFTER) {
			fault = "a false tap keeps repeating";
			at = spot->at;
		}
	}
	for (int i = 0; i < MAX_FINGERS; i++) {
		if (presence->pointers[i].down && presence->pointers[i].on_panel &&
		    now - presence->pointers[i].moved >= patience) {
			fault = "a touch is stuck";
			at = presence->pointers[i].anchor;
		}
	}
	if (fault)
		snprintf(text, size, "touchscreen: %s at %.0f%% across, %.0f%% down", fault,
			 at.x * 100, at.y * 100);
	return fault != NULL;
}
