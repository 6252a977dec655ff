#define MAPPED
#include "hatch-outline.frag"
