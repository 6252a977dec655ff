#define MAY_BE_TURNED
#include "lens.glsl"
#include "video-pairs.frag"
#include "ripple-over.glsl"
