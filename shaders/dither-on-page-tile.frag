#include "lens.glsl"
#include "page-tile.frag"
#include "dither.glsl"
