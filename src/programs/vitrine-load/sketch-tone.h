/* How much ink each part of a sketch takes. */
#pragma once

#include "programs/vitrine-load/sketch-flow.h"

/* Each from 0 for bare paper to 1 for solid ink. */
struct tone {
	struct plane shade;   /* for strokes to carry */
	struct plane accents; /* too small for that, so inked as they are: an eyelash, a twig */
};

/* The caller finishes both planes. */
struct tone tone_find(const struct subject *subject, const struct flow *grain);
