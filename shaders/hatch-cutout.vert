#include "hatch-outline.vert"
