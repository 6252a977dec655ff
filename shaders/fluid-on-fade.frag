#include "lens.glsl"
#include "fade.frag"
#include "fluid-over.glsl"
