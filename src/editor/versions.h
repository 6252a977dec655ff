/* A folder of versions of files, which never change. Text is named by its checksum. Anything else
 * is a hard link to where it came from, so that no photo or clip is ever copied. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "base/error.h"

/* These two give its name as a new reference, or NULL. The first is on the disk by then. */
json_t *versions_keep_bytes(const char *versions, const GString *bytes, struct error *error);
/* Gives JSON's null if there is no such file. */
json_t *versions_keep_file(const char *versions, const char *path, struct error *error);
/* Free with g_free(). */
char *versions_path(const char *versions, const json_t *name);
/* Removes all but the keys of `wanted`. */
void versions_sweep(const char *versions, const json_t *wanted);

/* A new file with the same bytes: the very same file, if it may be `shared` and can be. */
bool file_duplicate(const char *from, const char *to, bool shared, struct error *error);
/* The bytes of a file that is small enough to edit as text, or NULL. Messages call it `name`. */
GString *file_read(const char *path, const char *name, struct error *error);
