// A material whose light is in its colours.
#define UNLIT
#include "model.frag"
