#include "lens.glsl"
#include "reveal-soft.frag"
#include "dither.glsl"
