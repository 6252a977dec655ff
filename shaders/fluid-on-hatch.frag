#include "lens.glsl"
#include "hatch.frag"
#include "fluid-over.glsl"
