#include "lens.glsl"
#include "copy.frag"
#include "ripple-over.glsl"
