/* An imitation of a Pi's display hardware: what it refuses, and the picture that it makes. */
#pragma once

#include "backend/backend.h"

bool scaler_accepts(const struct planes *planes, const struct output *output,
		    enum imitation imitation);
/* Replaces `image`, which holds the surface, with what the panel shows. */
void scaler_compose(const struct planes *planes, const struct output *output, struct image *image);
