/* Archives for standard output. One that fails part of the way exits, and is left unfinished. */
#pragma once

#include <stdbool.h>

/* The stream that unpack_stream() reads. */
bool pack_folder(const char *path);
/* These write a reply (control/verbs.h) and, if that is ok, straight after it a zip. */
bool pack_show(const char *path);
bool pack_saved(const char *state);
