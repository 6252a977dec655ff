/* The frame loop: input, plan, update, draw. When nothing is due, nothing wakes.
 *
 * A frame that fits in one refresh is shown at the end of it. Once one has not, the next begins
 * without waiting for it, so that the CPU and the GPU work side by side and each has a whole
 * refresh. That costs one more of delay, and lasts until frames have been seen to fit again. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <systemd/sd-event.h>

#include "base/clock.h"

struct frames;

struct frame_report {
	int64_t cost;        /* to the screen, from its start or from the frame before, if later */
	int64_t input_delay; /* from the first input in it; 0 if there was none */
	bool follows_on;     /* it began no later than when the one before was shown */
};

/* The first four are a frame's steps. Those that give a time give their next wake, or NEVER. */
struct frame_listener {
	void (*input)(void *data);
	int64_t (*plan)(void *data); /* a frame that it requests is this one */
	/* `waiting` means that something due on screen is on its way. */
	int64_t (*update)(void *data, bool *waiting);
	bool (*draw)(void *data); /* true if frames_shown() is to follow */
	void (*shown)(void *data, struct frame_report report);
	void *data;
};

/* `virtual_start` is NEVER for the real clock; else only frames_step() runs frames. */
struct frames *frames_create(sd_event *loop, int64_t virtual_start, struct frame_listener listener);
void frames_destroy(struct frames *frames);
const struct timebase *frames_time(const struct frames *frames);
/* `refresh` is 0 if unknown. A screen that `queues` takes a second frame before showing the first.
 */
void frames_set_screen(struct frames *frames, int64_t refresh, bool queues);
/* There is something to show at last. */
void frames_begin(struct frames *frames);

/* Something has changed: run a frame as soon as the screen can take one. */
void frames_request(struct frames *frames);
void frames_note_input(struct frames *frames, int64_t time);
/* `next_ready`: the GPU has finished the frame after it, if there is one. */
void frames_shown(struct frames *frames, int64_t shown_at, bool next_ready);
/* On the virtual clock: the frame for this time, once all that it shows has loaded. */
void frames_step(struct frames *frames, int64_t now);

uint64_t frames_presented(const struct frames *frames);
void frames_describe(const struct frames *frames, json_t *status);
