#include "lens.glsl"
#include "copy.frag"
#include "fluid-over.glsl"
