#define MAPPED
#include "hatch.frag"
