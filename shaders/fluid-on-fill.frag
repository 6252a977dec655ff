#include "lens.glsl"
#include "fill.frag"
#include "fluid-over.glsl"
