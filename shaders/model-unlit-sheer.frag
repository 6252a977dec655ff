// An unlit material that is cut out or blended.
#define UNLIT
#define SHEER
#include "model.frag"
