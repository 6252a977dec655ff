// A material that glows, or has a map of its roughness and metal.
#define MAPPED
#include "model.frag"
