/* The look that all overlays share. Every light shape has a dark edge and every dark one a light
 * edge, so that each stands out from any picture. */
#pragma once

#include "ui/form.h"

#define UI_CLEAR ((struct color){0, 0, 0, 0})
#define UI_DARK ((struct color){0.075f, 0.082f, 0.102f, 1})
#define UI_RAISED ((struct color){0.17f, 0.185f, 0.22f, 1})
#define UI_TRACK ((struct color){0.30f, 0.32f, 0.37f, 1})
#define UI_QUIET ((struct color){0.66f, 0.68f, 0.73f, 1})
#define UI_LIGHT ((struct color){0.98f, 0.97f, 0.95f, 1})
#define UI_ACCENT ((struct color){1, 0.78f, 0.34f, 1})
#define UI_GOOD ((struct color){0.45f, 0.85f, 0.62f, 1})
#define UI_BAD ((struct color){1, 0.52f, 0.46f, 1})

enum { REGULAR = 400, MEDIUM = 500, SEMIBOLD = 600 };
/* In design units: 48 pixels on a 7 inch panel. */
enum { FINGER = 72 };

enum icon { ICON_LEFT, ICON_RIGHT, ICON_CLOSE, ICON_TICK };
enum button_look { BUTTON_LIGHT, BUTTON_DARK };

/* The dark plate on which text stands. */
void widget_card(struct canvas *canvas, struct box box, float radius, float opacity);
void widget_icon(struct canvas *canvas, enum icon icon, struct point centre, struct color color);
/* A ring just outside the box, if focused. */
void widget_focus(struct canvas *canvas, struct box box, float radius, struct target_state state);
/* Lights a flat target's box to suit its state, and rings it. */
void widget_highlight(struct canvas *canvas, struct box box, float radius,
		      struct target_state state);
/* A level bar, filled from the left to `fraction`. */
void widget_bar(struct canvas *canvas, struct box box, float fraction);

/* The label of a button at most `most_width` wide; and the width that then suits the button. */
const struct label *widget_button_label(struct canvas *canvas, const char *text, float most_width);
float widget_button_width(const struct canvas *canvas, const struct label *label);
void widget_button(struct form *form, int id, const struct label *label, struct box box,
		   enum button_look look);
void widget_icon_button(struct form *form, int id, enum icon icon, struct box box);
