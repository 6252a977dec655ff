/* The kernel's small files, under a root that is "/" except for a copy of another machine's. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Valid UTF-8 with no space around it, and a line for each string of a device tree's list; or NULL.
 * Free with g_free(). */
char *tree_text(const char *folder, const char *name);
bool tree_number(const char *folder, const char *name, double *number);
bool tree_has(const char *folder, const char *name);
/* The paths that match a shell's pattern, in order of their numbers. */
GPtrArray *tree_list(const char *folder, const char *pattern);
/* Each sets `key` only if the file can be read. */
void tree_copy_text(json_t *object, const char *key, const char *folder, const char *name);
void tree_copy_whole(json_t *object, const char *key, const char *folder, const char *name,
		     double unit);
