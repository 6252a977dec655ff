#define ANY_RADIUS
#include "reveal-rough.frag"
