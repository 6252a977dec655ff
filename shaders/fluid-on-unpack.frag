#include "lens.glsl"
#include "unpack.frag"
#include "fluid-over.glsl"
