#include "lens.glsl"
#include "fill.frag"
#include "ripple-over.glsl"
