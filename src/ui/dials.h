/* The rows of the control panel: one key each, as a slider, check box, choice or colour. */
#pragma once

#include "ui/widgets.h"

/* In design units. */
enum { SLIDER_HEIGHT = 92 };

struct dial {
	const struct settings *settings;
	int index;
};

static inline const struct param *dial_param(struct dial dial)
{
	return &dial.settings->params[dial.index];
}

static inline const struct value *dial_value(struct dial dial)
{
	return value_in_force(&dial.settings->values[dial.index]);
}

/* The key's label, else its name as words. */
void dial_name(struct dial dial, char *name, size_t size);
/* In design units. */
float dial_height(struct dial dial);
void dial_compose(struct form *form, int id, struct dial dial, struct box row);
/* Acts on any dial but a colour, which opens a picker instead. */
void dial_act(struct form *form, struct dial dial, const struct action *action);
void dial_set(const struct form *form, struct dial dial, const struct value *value);

/* A slider is listed in three steps: this, which returns the box of its line of text; its track,
 * which is the caller's; and its knob. With NO_TARGET it cannot be moved. */
struct box slider_begin(struct form *form, int id, const char *name, struct box row, bool *pressed);
/* The line along which the knob's centre runs. */
struct box slider_travel(const struct canvas *canvas, struct box row);
void slider_knob(struct canvas *canvas, struct box row, float fraction, bool pressed,
		 struct color fill);
/* Where an action leaves a knob that stood at `from`, 0 to 1. */
float slider_moved(const struct canvas *canvas, const struct action *action, float from);
