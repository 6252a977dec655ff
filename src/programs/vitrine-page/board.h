/* Reads a spreadsheet as a board: which rows are its title, headers, sections and notes, and which
 * columns its names, descriptions and prices. */
#pragma once

#include "base/error.h"
#include "text/flat.h"

/* As flat_write() gives it, or NULL. */
GByteArray *board_flatten(const char *bytes, size_t size, enum page_format format,
			  struct error *error);
