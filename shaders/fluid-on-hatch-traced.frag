#include "lens.glsl"
#include "hatch-traced.frag"
#include "fluid-over.glsl"
