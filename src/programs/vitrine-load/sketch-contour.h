/* A sketch's outlines: the edges that are clear or long enough for a hand to follow. */
#pragma once

#include "programs/vitrine-load/sketch-strokes.h"
#include "programs/vitrine-load/sketch-subject.h"

/* Of struct knot. */
GArray *contours_trace(const struct subject *subject, const struct slopes *slopes);
