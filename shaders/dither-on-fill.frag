#include "lens.glsl"
#include "fill.frag"
#include "dither.glsl"
