/* A canvas's labels. The worker sets and rasterises them, since one costs about as much as a frame,
 * and each is kept for as long as the canvas's lists ask for it. */
#pragma once

#include "layer/layer.h"
#include "ui/label.h"

struct lettering;

enum lettering_state {
	LETTERING_READY,
	LETTERING_LAGGING, /* a counter shows an earlier number */
	LETTERING_LACKING,
};

struct lettering *lettering_create(const struct layer_env *env);
void lettering_destroy(struct lettering *lettering);

/* A new list begins. */
void lettering_begin(struct lettering *lettering);
/* Until the label is ready, and the layer is woken, this gives an empty one. */
const struct label *lettering_get(struct lettering *lettering, const char *text,
				  struct label_style style);
/* Has one made ready that a later list will need. This list does not wait for it. */
void lettering_foresee(struct lettering *lettering, const char *text, struct label_style style);
/* Of all that this list has asked for. */
enum lettering_state lettering_state(const struct lettering *lettering);
/* This list is the one that is drawn from now on. */
void lettering_show(struct lettering *lettering);
bool lettering_is_empty(const struct lettering *lettering);
/* Uploads what is shown, and drops what is neither shown nor asked for. */
void lettering_prepare(struct lettering *lettering, struct gfx *gfx);
