#include "scenes/reveal/brushes.h"

#include <glib.h>

#include "base/clock.h"

/* Drifting moves an edge a few pixels a second. */
#define DRIFT_STEP (125 * MILLISECOND)
#define MOUSE_IN_USE SECOND

static void lay(struct brushes *brushes, struct brush *brush, struct paint *paint, int64_t now)
{
	paint_stroke(paint, brush->painted_to, brush->at);
	brush->painted_to = brush->at;
	if (!brushes->wet)
		brushes->last_drying = now;
	brushes->wet = true;
}

static void arrive(struct brushes *brushes, struct brush *brush, struct point at)
{
	for (struct brush *other = brushes->pointers; other < brushes->pointers + MAX_POINTERS;
	     other++)
		if (!other->held)
			other->present = other->resting = false;
	brush->present = true;
	brush->painted_to = at;
}

static bool any_held(const struct brushes *brushes)
{
	for (int i = 0; i < MAX_POINTERS; i++)
		if (brushes->pointers[i].held)
			return true;
	return false;
}

void brushes_event(struct brushes *brushes, struct paint *paint, const struct event *event)
{
	struct brush *brush = &brushes->pointers[event->pointer];
	bool paints = brushes->manner != PAINT_SPOTLIGHT;
	brushes->stirred = true;
	brushes->last_event = event->time;
	if (event->type != EVENT_CANCEL) {
		if (!brush->present || brush->resting || event->type == EVENT_DOWN)
			arrive(brushes, brush, event->at);
		brush->at = event->at;
	}
	brush->held = event->type == EVENT_DOWN || event->type == EVENT_MOVE;

	/* A fast mouse reports many times a frame; short steps are left to add up to one stroke. */
	bool ends = event->type == EVENT_UP || event->type == EVENT_CANCEL;
	brush->laid =
		paints && brush->present &&
		(ends || point_distance(brush->painted_to, brush->at) > paint->edge.reach / 8);
	if (brush->laid)
		lay(brushes, brush, paint, event->time);
	if (ends)
		brush->present = brush->resting =
			!paints && event->type == EVENT_UP && !any_held(brushes);
}

void brushes_rest(struct brushes *brushes, struct point at)
{
	for (int i = 0; i < MAX_POINTERS; i++)
		if (brushes->pointers[i].present)
			return;
	struct brush *brush = &brushes->pointers[0];
	brush->present = brush->resting = true;
	brush->at = at;
}

static void lay_all(struct brushes *brushes, struct paint *paint, int64_t now, bool dried)
{
	struct brush *end = brushes->pointers + MAX_POINTERS;
	for (struct brush *brush = brushes->pointers; brush < end; brush++) {
		paint_erase(paint, brush->spot);
		brush->spot = (struct rect){0};
	}
	bool mouse_in_use = now - brushes->last_event < MOUSE_IN_USE;
	for (struct brush *brush = brushes->pointers; brush < end; brush++) {
		if (brush->present && brushes->manner == PAINT_SPOTLIGHT) {
			brush->spot = paint_spot(paint, brush->at);
			brush->painted_to = brush->at;
		} else if (brush->held || (brush->present && !brush->resting && mouse_in_use)) {
			if (dried || !brush->laid)
				lay(brushes, brush, paint, now);
		}
		brush->laid = false;
	}
}

static int64_t drift(struct brushes *brushes, struct paint *paint, int64_t now)
{
	bool in_use = any_held(brushes) || (brushes->pointers[POINTER_MOUSE].present &&
					    now - brushes->last_event < MOUSE_IN_USE);
	if (!brushes->drifting || !in_use)
		return NEVER;
	int64_t passed = now - brushes->last_drift;
	if (passed >= DRIFT_STEP || passed < 0) {
		/* The time between two visitors does not count. */
		brushes->time_in_use += passed > 0 && passed < 4 * DRIFT_STEP ? passed : 0;
		brushes->last_drift = now;
		brushes->stirred = true;
		paint_drift(paint, clock_seconds(brushes->time_in_use + DRIFT_STEP));
	}
	return brushes->last_drift + DRIFT_STEP;
}

int64_t brushes_update(struct brushes *brushes, struct paint *paint, int64_t now)
{
	int64_t wake = drift(brushes, paint, now), undried = now - brushes->last_drying;
	bool fades = brushes->manner == PAINT_FADE;
	bool dries = fades && brushes->wet && undried >= brushes->drying_step;
	if (dries) {
		brushes->wet =
			paint_dry(paint, (float)(clock_seconds(undried) / brushes->fade_seconds));
		brushes->last_drying = now;
		brushes->stirred = true;
	}
	if (brushes->stirred)
		lay_all(brushes, paint, now, dries);
	brushes->stirred = false;
	return fades && brushes->wet ? MIN(wake, brushes->last_drying + brushes->drying_step)
				     : wake;
}
