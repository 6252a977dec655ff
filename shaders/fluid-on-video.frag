#include "lens.glsl"
#include "video.frag"
#include "fluid-over.glsl"
