/* The look that all overlays share. Every light shape has a dark edge and every dark one a light
 * edge, so that each stands out from any picture. */
#pragma once

#include "ui/form.h"

enum { REGULAR = 400, MEDIUM = 500, SEMIBOLD = 600 };
/* In design units: 48 pixels on a 7 inch panel. */
enum { FINGER = 72 };
/* In design units, from the panel to the edges of its room. */
enum { PANEL_MARGIN = 20 };

enum icon { ICON_LEFT, ICON_RIGHT, ICON_CLOSE, ICON_TICK, ICON_PLUS, ICON_MINUS };
enum button_look { BUTTON_LIGHT, BUTTON_DARK };

/* The plate on which text stands. */
void widget_card(struct canvas *canvas, struct box box, float radius, float opacity);
void widget_icon(struct canvas *canvas, enum icon icon, struct point centre, struct color color);
/* A ring just outside the box, if focused. */
void widget_focus(struct canvas *canvas, struct box box, float radius, struct target_state state);
/* The accent along the inside of the box, with an edge that sets it off from any picture. */
void widget_ring(struct canvas *canvas, struct box box, float radius, float width);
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

/* Tells of a label that is not all there, blaming one of the common keys. Returns whether it did.
 */
bool widget_warn(const struct canvas *canvas, const struct label *label, int key, const char *room);
