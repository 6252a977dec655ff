/* Finding the files that a show names, and the program's own. Results are freed with g_free(). */
#pragma once

#include <glib.h>

#include "base/error.h"

/* The real path of the file that `written` names, relative to `directory`; a leading slash means
 * `folder`. Backslashes, letter case and Unicode normal form are forgiven where only one file
 * fits. Nothing outside `folder`, itself a real path, is reached, even through a link. */
char *path_resolve(const char *folder, const char *directory, const char *written,
		   struct error *error);
/* The same for a file or a folder. */
char *path_resolve_either(const char *folder, const char *directory, const char *written,
			  struct error *error);
/* From now on, whatever those two find or miss, in any thread, is added to this set of paths, by
 * the way that was taken and not by its real path. NULL ends that. */
void path_trace(GHashTable *sought);
/* Whether the real path `path` is `folder` or lies under it. */
bool path_inside(const char *folder, const char *path);
/* Whether `name` is the very same file in a folder and in a copy, which may be named by its
 * show.ini. */
bool path_is_shared(const char *name, const char *folder, const char *copy);
/* Whether a desktop left this name behind: ".DS_Store", "._a.jpg", "Thumbs.db", "__MACOSX"... */
bool path_is_litter(const char *name);
/* A unit.ini, or a copy of one, that lies among a show's files. */
bool path_may_hold_passwords(const char *path);
/* `extensions` is a list such as "jpg jpeg png". Letter case does not matter. */
bool path_has_extension(const char *path, const char *extensions);
/* "2024/a" for "2024/a.jpg". */
char *path_stem(const char *path);
/* Whether it names the settings of a show, as Notepad may have saved them. */
bool path_is_ini(const char *path);
/* Of the names that a folder's show.ini may have, the highest wins. 0 for any other. */
int path_ini_rank(const char *name);
/* The name of that file in the folder, or NULL. */
char *path_find_ini(const char *folder);

/* Beside the running program: a helper such as "vitrine-load", or "assets/demo". */
char *path_installed(const char *name);
/* Under systemd's directory for the service, else XDG's. Only the top directory is created. */
char *path_in_cache(const char *name);
char *path_in_state(const char *name);
/* Of a real path. */
bool path_is_in_state(const char *path);
