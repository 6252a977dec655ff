/* A folder of what visitors saved in one scene. Files are numbered in the order of saving, which
 * no clock can upset. */
#pragma once

#include <stdint.h>

#include "wire/blob.h"

/* KIND/TITLE/SCENE/TIME.EXTENSION in the state folder. A show with no title goes by `untitled`. */
char *album_path(const char *kind, const char *title, const char *untitled, const char *scene,
		 const char *extension);
/* Writes `path`, with the next number in front of its name. Only then, and only with a `quota`
 * above 0, are the earliest numbered files deleted to keep within that many bytes. Blocks. */
bool album_save(const char *path, const struct blob *contents, int64_t quota, struct error *error);
