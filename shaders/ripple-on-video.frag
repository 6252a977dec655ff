#define MAY_BE_TURNED
#include "lens.glsl"
#include "video.frag"
#include "ripple-over.glsl"
