/* Input as layers see it: in view pixels, already rotated. */
#pragma once

#include "base/geometry.h"

enum { MAX_FINGERS = 10, POINTER_MOUSE = MAX_FINGERS, MAX_POINTERS };

enum event_type {
	EVENT_DOWN,   /* a finger lands, or the mouse button goes down */
	EVENT_MOVE,   /* only between DOWN and its UP or CANCEL; often several in one frame */
	EVENT_UP,     /* carries the last position */
	EVENT_CANCEL, /* ends the gesture with no click; for a hovering mouse, it has gone */
	EVENT_HOVER,  /* the mouse moves with no button held */
	EVENT_WHEEL,  /* at the mouse's position */
	EVENT_KEY,    /* pressed or repeating */
};

struct event {
	enum event_type type;
	int64_t time; /* on the clock of tick.now */
	int pointer;  /* below MAX_POINTERS */
	struct point at;
	float notches; /* positive scrolls down */
	uint32_t key;  /* an XKB keysym; Shift+Tab is XKB_KEY_Tab with `shift` */
	int code;      /* its evdev code, or 0; a wired button may have only this */
	bool shift;
	bool phantom; /* from the attract loop's finger: nothing lasting may come of it */
	bool timing;  /* from a benchmark or a forecast: nothing of it is worth saving */
	bool remote;  /* from the live view: no visit, and no sign of a faulty touchscreen */
	bool repeats; /* a key that is being held */
};
