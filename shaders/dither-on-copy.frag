#include "lens.glsl"
#include "copy.frag"
#include "dither.glsl"
