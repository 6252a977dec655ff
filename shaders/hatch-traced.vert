#include "hatch.vert"
