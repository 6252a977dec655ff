/* The layers that the player stacks over a scene. None has keys of its own. Each `layer` below
 * is what that type's create() returned; a setter takes effect at the next update(). */
#pragma once

#include "layer/layer.h"

/* Part of a scene, above its effects, in this order. Both read env->groups. */
extern const struct layer_type caption_layer; /* wanted if `caption` or `button` is given */
extern const struct layer_type panel_layer;   /* hidden unless `panel` is on */
/* On top of a zone that has `go` or `caption`, with the whole screen for its view. */
extern const struct layer_type spot_layer;

struct canvas;
/* Warns if this caption of a page would not all be seen. False until its label has been made. */
bool caption_try(struct canvas *canvas, const char *text);

/* Above all scenes, in this order. Each is hidden, and loads no font, until it is used. */
extern const struct layer_type phantom_layer; /* a fingertip for events with `phantom` set */
extern const struct layer_type notice_layer;
extern const struct layer_type service_layer;
extern const struct layer_type cursor_layer; /* wanted only if the output shows a cursor */

/* Covers the screen with the unit's name and why nothing plays. A NULL cause uncovers it. */
void notice_set_cause(void *layer, const char *unit_name, const char *cause);
/* False while it has something to say, and nothing yet to draw. */
bool notice_is_ready(const void *layer);
/* A banner over the show; NULL takes it away. `progress` is 0 to 1, or negative for none. */
void notice_set_banner(void *layer, const char *text, float progress);

struct service_calls {
	const char *(*pin)(void *data); /* NULL or empty: there is no menu */
	json_t *(*status)(void *data);  /* a new reference to what `ctl status --json` prints */
	/* The PIN pad has come up under a held finger: cancel the gestures of the layers below. */
	void (*opened)(void *data);
	/* Makes the live values of the scene on screen this unit's own, from now on. */
	bool (*save_panel)(void *data, struct error *error);
	/* Corrects touches further, after the present calibration. In fractions of the view,
	 * x' = c[0] x + c[1] y + c[2] and y' = c[3] x + c[4] y + c[5]. */
	bool (*calibrate)(void *data, const float correction[6], struct error *error);
	bool (*reset_calibration)(void *data, struct error *error);
	/* If it gives true, service_set_report() follows, unless that is cancelled. */
	bool (*order_report)(void *data);
	void (*cancel_report)(void *data);
};

/* To see a corner being held, the layer needs every real event, a waking touch included. */
void service_connect(void *layer, const struct service_calls *calls, void *data);
/* Takes the reference to what `doctor --json` prints, or NULL if that has failed. */
void service_set_report(void *layer, json_t *report);
/* While it is, input may spell the PIN and must not be recorded. */
bool service_is_open(const void *layer);
/* Whether a finger held there would open it. `at` is in fractions of the view. */
bool service_opens_at(const void *layer, struct point at);
