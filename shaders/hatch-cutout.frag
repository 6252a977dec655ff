// A model on paper that is cut to its shape.
// warm: over
#define CUTOUT
#include "hatch-outline.frag"
