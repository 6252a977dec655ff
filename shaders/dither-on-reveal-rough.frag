#include "lens.glsl"
#include "reveal-rough.frag"
#include "dither.glsl"
