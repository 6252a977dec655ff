/* A canvas with things to press: which pointer holds what, what is a click, and the focus. */
#pragma once

#include "ui/canvas.h"
#include "ui/tap.h"

enum { FORM_MAX_TARGETS = 48, NO_TARGET = -1 };

enum target_kind {
	TARGET_BUTTON,
	TARGET_STEPPER, /* a button that also takes Left and Right */
	TARGET_SLIDER,  /* follows the pointer, and takes Left and Right */
};

struct form_target {
	int id;
	enum target_kind kind;
	struct box box;
};

struct form {
	struct canvas canvas;
	struct form_target targets[FORM_MAX_TARGETS]; /* in the order of the focus */
	int target_count;
	struct box cover; /* pointers here reach nothing below, even between targets */
	int focus, hover;
	struct hold {
		bool held;
		int id;
		struct tap tap;
	} holds[MAX_POINTERS];
};

enum action_type {
	ACTION_NONE,  /* the event belongs to the layers below */
	ACTION_TAKEN, /* consumed, with nothing to do */
	ACTION_CLICK, /* `at` is the place, or the target's right edge for a key */
	ACTION_SLIDE, /* to `at` */
	ACTION_STEP,  /* by `step`: -1 or 1 */
};

struct action {
	enum action_type type;
	struct form_target target;
	struct point at;
	int step;
};

struct target_state {
	bool pressed, hovered, focused;
};

/* As canvas_create(), for a layer that begins with a form. */
void *form_create(size_t size, const struct layer_env *env);
/* In place of canvas_begin(). */
void form_begin(struct form *form);
/* `id` is any number from 0 that names the same thing in each list. */
struct target_state form_add(struct form *form, int id, enum target_kind kind, struct box box);
/* Keys are taken only with the focus. Tab brings it, and past either end gives it up. */
struct action form_event(struct form *form, const struct event *event);
/* For a change of page: nothing that is held now can click. Moves the focus, if there is one. */
void form_turn(struct form *form, int focus);
/* These two can serve as the layer's own: each target is a stop. */
bool form_stop(const void *layer, int index, struct focus_stop *stop);
void form_focus(void *layer, int index);
