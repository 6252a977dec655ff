#include "lens.glsl"
#include "label.frag"
#include "dither.glsl"
