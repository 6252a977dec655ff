#include "lens.glsl"
#include "video-pairs.frag"
#include "dither.glsl"
