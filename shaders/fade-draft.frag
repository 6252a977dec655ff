// As fade.frag, from a picture of 16 bits.
// warm: u_texture=rgb565
// warm: over
// warm: over draft
#include "fade.frag"
