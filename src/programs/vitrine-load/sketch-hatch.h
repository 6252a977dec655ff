/* Long, evenly spaced strokes along a flow, after Jobard and Lefer. */
#pragma once

#include "programs/vitrine-load/sketch-flow.h"
#include "programs/vitrine-load/sketch-strokes.h"

struct hatch_spec {
	const struct flow *flow;
	const struct plane *tone;
	float least_tone; /* none goes far where it is lighter */
	float pitch;      /* from one to the next */
	float turn;       /* from the flow, in radians */
};

/* Of struct knot, whose width is all the room that it has between its neighbours. */
GArray *hatch_lay(const struct hatch_spec *spec);
