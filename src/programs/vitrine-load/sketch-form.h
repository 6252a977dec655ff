/* Which way a sketch's strokes run: along the grain of a surface, round a smooth form, and level
 * across a sky. */
#pragma once

#include "programs/vitrine-load/sketch-flow.h"

struct flow form_find(const struct subject *subject, const struct flow *grain,
		      const struct plane *busy);
