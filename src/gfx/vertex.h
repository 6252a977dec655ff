#pragma once

#include "base/geometry.h"

/* Attributes a_position, a_uv and a_data; quad.vert hands on the last two as v_uv and v_data. */
struct vertex {
	struct point at, uv;
	float data[4];
};
