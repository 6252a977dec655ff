/* A model's files, as its author's tools left them. */
#pragma once

#include "base/error.h"

/* The real path, inside `folder`, of a material library or a texture that a file in `directory`
 * names. If it is not where that says, which may be on another machine, it is sought by ever less
 * of its path. Free with g_free(). */
char *model_find_file(const char *folder, const char *directory, const char *written,
		      struct error *error);
/* From the start of the file alone: whether it seems to have materials or coloured vertices. */
bool model_has_colors(const char *path);
