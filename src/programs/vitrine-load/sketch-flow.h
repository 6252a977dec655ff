/* A direction at every point of a picture. */
#pragma once

#include "programs/vitrine-load/sketch-subject.h"

/* A way and its reverse are one, so each is held at twice its angle, where they can be mixed. */
struct flow {
	struct plane cosine, sine;
	int cell; /* the side of each, in pixels */
};

/* The structure tensor: along the edges in each cell, and longer the more they agree. */
struct flow flow_of_grain(const struct subject *subject, const struct slopes *slopes);
struct flow flow_copy(const struct flow *flow);
void flow_finish(struct flow *flow);
/* `sigma` is in pixels. */
void flow_blur(struct flow *flow, float sigma);

/* Of length 1, in either sense. */
struct point flow_at(const struct flow *flow, struct point at);
/* Exactly, as across a sky. */
bool flow_is_level(const struct flow *flow, struct point at);
