#include "lens.glsl"
#include "video.frag"
#include "dither.glsl"
