/* INI files, with line numbers and none of inih's traps. */
#pragma once

#include <glib.h>

#include "base/param.h"

enum { LARGEST_INI = 1 << 20, LONGEST_INI_LINE = 8000, MAX_PROBLEMS = 100 };

struct ini_entry {
	const char *section;
	const char *key, *value; /* with neither, the section begins */
	const char *written;     /* the whole line */
	int line;
	bool close_comment; /* a ";" ends the bare value after a single space, as in French words */
};

/* Returning false lists `error` against this line. */
typedef bool ini_file_handler(void *data, const struct ini_entry *entry, struct error *error);

/* Adds "NAME:LINE: cause" to `problems` for each bad line, and goes on. After a section's line is
 * refused, its keys are passed over. */
void ini_file_parse(const char *text, const char *name, ini_file_handler *handler, void *data,
		    GPtrArray *problems);

/* One line at a time, for those who change a file. */
enum ini_line_kind { INI_BLANK, INI_COMMENT, INI_SECTION, INI_KEY /* or unreadable */ };
enum { INI_QUOTE_KINDS = 3 };

struct ini_line {
	char *name, *value; /* a section has no value; a line that is passed over has neither */
	size_t start, end;  /* of the value with its quotes, or of all between the brackets */
};

#define CLEAN_INI_LINE __attribute__((cleanup(ini_line_finish))) struct ini_line

extern const char *const ini_quotes[INI_QUOTE_KINDS][2];

enum ini_line_kind ini_line_kind(const char *line, size_t length);
/* Each takes a line of its kind. */
bool ini_read_section(const char *line, struct ini_line *read, struct error *error);
bool ini_read_key(const char *line, struct ini_line *read, struct error *error);
void ini_line_finish(struct ini_line *line);

/* Sets one key of a table, or names the nearest key that exists. */
bool ini_file_set(struct settings *settings, const char *key, const char *value, int line,
		  struct error *error);
void problems_add(GPtrArray *problems, const char *file, int line, const char *cause);
