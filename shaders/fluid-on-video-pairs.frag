#include "lens.glsl"
#include "video-pairs.frag"
#include "fluid-over.glsl"
