#include "lens.glsl"
#include "reveal-sized.frag"
#include "dither.glsl"
