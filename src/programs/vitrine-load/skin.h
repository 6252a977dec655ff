/* A model's texture, with its mipmaps. */
#pragma once

#include "wire/skin.h"
#include "wire/wire.h"

/* The file to decode, which is the caller's to close: the part of `fd` that is asked for. */
int skin_open(const struct skin_request *request, int fd, struct error *error);

struct original;

bool skin_write(const struct skin_request *request, struct original *original, int result,
		struct error *error);
