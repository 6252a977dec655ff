#include "lens.glsl"
#include "hatch.frag"
#include "ripple-over.glsl"
