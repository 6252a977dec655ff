#define UNLIT
#include "model.vert"
