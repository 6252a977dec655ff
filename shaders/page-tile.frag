// A baked page's tile. With a screen's order of channels and a sampler that needs no conversion,
// Mesa's software renderer draws it by rows of bytes, in a fifth of the time.
// warm: u_texture=bgra
precision highp sampler2D;
#include "copy.frag"
