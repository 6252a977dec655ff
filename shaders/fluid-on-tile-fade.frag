#include "lens.glsl"
#include "tile-fade.frag"
#include "fluid-over.glsl"
