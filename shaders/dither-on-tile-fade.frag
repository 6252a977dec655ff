#include "lens.glsl"
#include "tile-fade.frag"
#include "dither.glsl"
