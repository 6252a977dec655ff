#include "lens.glsl"
#include "hatch-traced.frag"
#include "ripple-over.glsl"
