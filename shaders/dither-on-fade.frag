#include "lens.glsl"
#include "fade.frag"
#include "dither.glsl"
