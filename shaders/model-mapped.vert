#include "model.vert"
