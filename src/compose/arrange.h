/* Finds the part of a frame that the display can do by itself, and that GL therefore need not. */
#pragma once

#include "backend/backend.h"
#include "compose/compositor.h"

struct arrangement {
	struct planes planes;
	struct division division;
};

/* After compositor_prepare(): brings the last frame's arrangement up to date. The backend has
 * tested the result, unless it is GL's surface alone. */
void arrange(struct arrangement *arrangement, const struct compositor *compositor,
	     const struct stack *stack, const struct screen *screen, struct backend *backend);
