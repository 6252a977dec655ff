#define PAINTED
#include "surface.vert"
