#define MAY_BE_TURNED
#include "lens.glsl"
#include "fade.frag"
#include "ripple-over.glsl"
