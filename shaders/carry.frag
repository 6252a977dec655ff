// A user's buffer into one of another size, with every bit of its floats.
// warm: none offscreen
precision highp sampler2D;
#include "copy.frag"
