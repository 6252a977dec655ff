/* What a text scene says, as it was typed: lines, with fields such as {time} in them. */
#pragma once

#include <glib.h>

#include "base/param.h"
#include "scenes/text/calendar.h"

enum { WORDS_MOST_BYTES = 64 * 1024 };

struct words {
	GPtrArray *lines; /* with no blank one at either end */
	bool has[FIELD_COUNT];
	struct error misspelling; /* of a field, with its file and line; or empty */
};

/* From a repeated key, in which "\n" also ends a line. False if it is too long. */
bool words_take(struct words *words, const struct settings *settings, int index,
		struct error *error);
/* Waits for the disk. Messages call the file `name`. */
bool words_read(struct words *words, const char *path, const char *name, struct error *error);
/* Safe on zeroed words. */
void words_finish(struct words *words);
bool words_have_fields(const struct words *words);
/* The lines, with each field that they have replaced. */
GPtrArray *words_fill(const struct words *words, char *const fillings[FIELD_COUNT]);
