/* A shader that plays with no show.ini, as one file or in a bare folder. All of it blocks. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* By its name, or else by what a .glsl or .json file holds. */
bool lone_is_shader(const char *path);
/* Adds the real paths of the other files that it needs. Returns why it cannot play by itself, or
 * NULL. `path` is a real one in `folder`, the show's. */
const char *lone_examine(const char *folder, const char *path, GPtrArray *parts);
/* Those parts, for the file that is the whole show: none unless it is a shader. */
GPtrArray *lone_list_parts(const char *path);
