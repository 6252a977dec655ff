#include "lens.glsl"
#include "reveal-crisp.frag"
#include "dither.glsl"
