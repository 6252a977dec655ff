/* Cuts a picture into the tiles of wire/tiles.h, in one pass from its top. */
#pragma once

#include "wire/tiles.h"

/* Answers a struct pyramid_request. Confines itself. */
bool pyramid_write(const struct wire_message *request, struct error *error);
