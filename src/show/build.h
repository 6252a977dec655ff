/* For the files of show/ alone: a show while it is being put together. */
#pragma once

#include "show/show.h"

/* `folder` is a real path, which messages call `written`. */
const struct show *show_load_folder(const char *folder, const char *written,
				    const struct catalog *catalog, bool despite_ini);
/* With no scenes yet. */
struct show *show_create(const char *folder, const char *file, const struct catalog *catalog);
/* With an `owner`, a zone. Once there is one, show_order() must follow the last. */
struct show_scene *show_add_section(struct show *show, const char *name, int line,
				    struct show_scene *owner, struct error *error);
void show_order(struct show *show);
/* `key` may have a language. */
struct entry *show_add_entry(struct show_scene *section, const char *key, const char *text,
			     int line);

/* Works out the show's own settings and languages from its head, and checks them. */
void show_examine_head(struct show *show, GPtrArray *errors);
/* Checks the keys of the show's present language, and keeps what the playlist needs to know of a
 * section that is not loaded. */
void show_examine(const struct show *show, struct show_scene *section, GPtrArray *errors,
		  GPtrArray *warnings);
/* Checks those of the others. */
void show_examine_translations(const struct show *show, const struct show_scene *section,
			       GPtrArray *errors);
