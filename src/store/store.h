/* Whole shows, in the state folder. A line of them is one folder: `shows` for those installed, and
 * `copies/HASH` for the last good copy of a named SHOW. Generations may share files by hard links:
 *
 *     7/           its files, never changed; with no folder, generation 0 is the demo
 *     7.files      their sizes and checksums (store/manifest.h), which can be made again
 *     7.checked    which scenes had warnings (cli/since.h); without it, all are checked again
 *     7.origin     the identity of the zip that last installed it; in a copy, the file that plays
 *     7.turn-12/   an empty folder: the generation with the highest turn comes first
 *
 * A generation comes and goes by the renaming of its folder, and comes first by the renaming of its
 * turn. No step needs a shared file, or room on the disk. Whoever writes holds `lock`.
 *
 * Format 1 named two of the folders in shows/slots.json, and kept a copy in kept-1/HASH/show. It
 * is read where it lies, and migrated by the first writer. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "base/error.h"

enum { DEMO_GENERATION = 0 };

struct generation {
	int number;
	int64_t turn;
	char *folder; /* the demo's too */
};

/* Of a list that store_list() gave; NULL past its end. */
static inline const struct generation *generation_at(const GPtrArray *list, unsigned index)
{
	return index < list->len ? list->pdata[index] : NULL;
}

/* The folder of the named SHOW's copies, or with NULL of the installed shows. Free with g_free().
 */
char *store_line(const char *named);
/* Of struct generation, the first first. NULL if a later release wrote it. `remark` is left empty
 * unless there is something to tell. */
GPtrArray *store_list(const char *line, struct error *remark);

/* NULL if it has none. Free with g_free(). */
char *store_origin(const struct generation *generation);

/* The rest are for whoever holds the lock. Once begun, the first is finished by the next call. */
bool store_migrate(const char *line, struct error *error);
/* Makes `folder`, which is in the line and on the disk with this manifest, its first generation.
 * `origin` may be NULL. */
bool store_add(const char *line, const char *folder, GHashTable *manifest, const char *origin,
	       struct error *error);
bool store_set_origin(const char *folder, const char *origin, struct error *error);
bool store_promote(const char *line, int number, struct error *error);
/* Removes every generation but these two (-1 for none), and whatever a killed run left. */
void store_sweep(const char *line, int kept, int also_kept);
