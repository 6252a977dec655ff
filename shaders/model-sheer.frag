// A lit material that is cut out or blended.
#define MAPPED
#define SHEER
#include "model.frag"
