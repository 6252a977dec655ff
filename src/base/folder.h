/* Whole folders. All of it blocks. */
#pragma once

#include <dirent.h>
#include <glib.h>

#include "base/error.h"

/* The names in it that are not litter, by alphasort() or versionsort(); or NULL. */
GPtrArray *folder_list(const char *path,
		       int (*order)(const struct dirent **, const struct dirent **),
		       struct error *error);
/* Makes what was added, renamed and removed in it survive a power cut. */
bool folder_flush(const char *path, struct error *error);
/* With all that it holds. Follows no link. */
void folder_remove(const char *path);
