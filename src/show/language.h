/* A show's languages, and which of a section's lines hold in each. */
#pragma once

#include "show/show.h"

/* "caption", to be freed, from "caption [FR]". `language` is interned, or NULL for none; what is no
 * language's code stays as it is, to be named in a message. */
char *language_split_key(const char *key, const char **language);
/* As the show lists it; or NULL, with the cause in `error`. */
const char *language_find(const struct show *show, const char *text, struct error *error);
/* The one after the show's present one, and round again. */
const char *language_next(const struct show *show);
/* Sets the show's `languages` and `language`, from its head and what a visitor has chosen. */
void language_settle(struct show *show, GPtrArray *errors);

/* Besides the show's present language, one for each other way in which the section can read. */
struct languages {
	const char *list[MAX_LANGUAGES + 1];
} languages_that_differ(const struct show *show, const struct show_scene *section);

/* NULL past the last. */
const struct entry *entry_at(const struct show_scene *section, unsigned index);
/* The first line that decides a key, or NULL. One in `language` comes before one in none, and
 * then an override before the file's. */
const struct entry *entry_deciding(const struct show_scene *section, const char *key,
				   const char *language);
/* Whether it is that one, or a repeat of it. */
bool entry_applies(const struct show_scene *section, const struct entry *entry,
		   const char *language);
