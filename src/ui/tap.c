#include "ui/tap.h"

#include <math.h>

#include "base/clock.h"

#define DOUBLE_TAP_TIME (400 * MILLISECOND)

float design_unit(int width, int height)
{
	float shorter = fminf((float)width, (float)height);
	return fmaxf(shorter / 1080, fminf(2.0f / 3, shorter / 720));
}

enum tap_result tap_follow(struct tap *tap, const struct event *event, float reach)
{
	if (event->type == EVENT_DOWN) {
		tap->pressing = true;
		tap->landed = event->at;
	} else if (event->type == EVENT_MOVE || event->type == EVENT_UP) {
		tap->pressing &= point_distance(event->at, tap->landed) <= reach / 3;
	}
	bool tapped = tap->pressing && event->type == EVENT_UP;
	tap->pressing &= event->type != EVENT_UP && event->type != EVENT_CANCEL;
	if (!tapped)
		return TAP_NONE;

	bool second = tap->last.type == EVENT_UP &&
		      event->time - tap->last.time < DOUBLE_TAP_TIME &&
		      point_distance(event->at, tap->last.at) < reach;
	tap->last = second ? (struct event){0} : *event;
	return second ? TAP_DOUBLE : TAP_SINGLE;
}
