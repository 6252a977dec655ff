/* A piece of a galley as a picture, with its colours, emoji and shadow. */
#pragma once

#include "scenes/text/galley.h"

/* Premultiplied RGBA, of the size of the piece's rect. Free with g_free(). */
uint8_t *print_piece(const struct galley *galley, const struct piece *piece);
