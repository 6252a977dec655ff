/* Where frames go and input comes from: KMS, a desktop window, or nowhere. */
#pragma once

#include <jansson.h>
#include <systemd/sd-event.h>

#include "backend/planes.h"
#include "base/error.h"
#include "base/image.h"

enum device_event_type {
	DEVICE_TOUCH_DOWN,
	DEVICE_TOUCH_MOVE,
	DEVICE_TOUCH_UP,
	DEVICE_TOUCH_CANCEL,
	DEVICE_MOUSE_AT, /* a tablet or a window's pointer */
	DEVICE_MOUSE_BY, /* `at` is a distance in pixels, along the visitor's own axes */
	DEVICE_MOUSE_PRESS,
	DEVICE_MOUSE_RELEASE,
	DEVICE_MOUSE_GONE, /* unplugged, or out of the window */
	DEVICE_WHEEL,
	DEVICE_KEY,
};

/* Positions are fractions of the panel, unrotated. */
struct device_event {
	enum device_event_type type;
	int64_t time; /* CLOCK_MONOTONIC */
	int slot;     /* tells fingers apart; any number from 0 */
	struct point at;
	float notches;
	uint32_t key; /* an XKB keysym; 0 for a button that has none */
	int code;     /* the evdev code, or 0 */
	bool shift;
	bool repeats; /* a key that is being held */
};

/* Called from the event loop or from read_input(), never from inside another backend call. */
struct backend_listener {
	void (*output_changed)(void *data);
	/* On CLOCK_MONOTONIC. `next_ready`: the GPU has already finished the frame that follows. */
	void (*frame_done)(void *data, int64_t shown_at, bool next_ready);
	void (*input)(void *data, const struct device_event *event);
	void (*closed)(void *data); /* the user closed the window */
	void (*lost)(void *data);   /* the card is of no more use: start afresh */
	void *data;
};

/* Whose planes a headless panel has. */
enum imitation { IMITATE_NONE, IMITATE_PI3, IMITATE_PI4 };

enum rgb_range { RGB_AUTO, RGB_FULL, RGB_LIMITED };

enum { MAX_IN_FLIGHT = 2 };
/* News of a flip goes first, or the frame loop would take that flip for late. */
#define FLIP_PRIORITY SD_EVENT_PRIORITY_IMPORTANT

struct backend_config {
	int width, height;  /* of a window or a headless panel */
	int max_side;       /* a limit below the GPU's own, or 0 */
	const char *output; /* a connector's name, or NULL for the first that works */
	int mode_width, mode_height, mode_hz; /* 0 for the best */
	int buffers;                          /* headless: how many rotate */
	bool paced;                           /* headless: 60 frames a second, not flat out */
	bool gentle;              /* headless: and only 30, to leave the GPU to another player */
	bool screen_order;        /* headless: blue comes first in memory, as on any real screen */
	enum imitation imitation; /* on a real card, it only keeps the mode to what a Pi can fill */
	enum rgb_range range;
	bool uses_cec;          /* only with KMS */
	const char *cec_device; /* or NULL for that of the lit connector */
	const char *unit_name;
};

/* As the kernel numbers them; an `id` of 0 is none. */
struct connector_id {
	unsigned card, id;
};

static inline bool connector_id_same(struct connector_id a, struct connector_id b)
{
	return a.id && a.card == b.card && a.id == b.id;
}

struct output {
	bool has_context;              /* a GLES2 context is current, from now until destroy() */
	bool active;                   /* frames can be shown: connected, powered, and ours */
	int width, height;             /* of the surface; kept while nothing is connected */
	int panel_width, panel_height; /* larger than the surface if the GPU cannot fill it */
	int64_t refresh;               /* between two frames */
	bool shows_cursor;
	bool queues;     /* it takes MAX_IN_FLIGHT frames at once, and not just one */
	bool has_planes; /* test() is worth asking */
	struct buffer_maker scanout;
	struct connector_id connector; /* of `name`, with KMS */
	char name[32];                 /* "HDMI-A-1", "window", "headless" */
	char problem[512]; /* why there is no picture or no input; empty if all is well */
};

/* Its bottom row comes first, as in any EGL window surface. */
struct surface {
	unsigned framebuffer;
	int age; /* it holds the frame from this many presents ago; 0 if unknown */
};

struct backend {
	const struct backend_type *type;
	struct output output;
};

struct backend_type {
	const char *name;
	/* With no card or no screen yet it still succeeds, says so, and waits. */
	struct backend *(*create)(sd_event *loop, const struct backend_config *config,
				  const struct backend_listener *listener, struct error *error);
	void (*destroy)(struct backend *backend);
	/* Optional: delivers whatever input has arrived, just before a frame. */
	void (*read_input)(struct backend *backend);
	/* With `has_planes`: whether the display can show these. The surface alone needs no test.
	 */
	bool (*test)(struct backend *backend, const struct planes *planes);
	/* Only while active, with room for another frame in flight. */
	struct surface (*acquire)(struct backend *backend);
	/* Unless `drawn` since acquire(), the surface is the one that last was. Exactly one
	 * frame_done() follows, even if the screen goes away meanwhile, unless the driver has hung.
	 */
	void (*present)(struct backend *backend, const struct planes *planes, bool drawn);
	/* Optional: makes a picture of the surface into one of all the planes last presented. */
	void (*compose)(const struct backend *backend, struct image *image);
	/* Optional: the signal and the backlight. Input goes on, and output_changed() follows. */
	void (*set_power)(struct backend *backend, bool on);
	/* Optional: appends the name of each touchscreen to a JSON array. */
	void (*list_touch_devices)(const struct backend *backend, json_t *names);
};

extern const struct backend_type headless_backend, kms_backend, window_backend;
