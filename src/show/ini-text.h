/* A show.ini as its lines and sections, and the changes that are to be made to it. */
#pragma once

#include <glib.h>

#include "show/heading.h"
#include "show/ini-file.h"

struct ini_row {
	const char *text;
	unsigned length, ending;
	enum ini_line_kind kind;
	bool dropped;
	GString *before; /* whole lines that go in above it; or NULL */
};

struct ini_section {
	enum heading_kind kind;
	char *name;
	bool is_read;  /* by the player, which refuses a name's second use */
	bool has_twin; /* of the same name, further down */
	/* Its comments begin at `start`, its own line is `line`, and `end` is past its last. */
	int start, line, end;
	int owner; /* a scene's own index; for a zone its scene's, or -1 */
};

/* A line that the player can read as a key. */
struct ini_key {
	int line;
	char *text; /* the whole line */
	struct ini_line read;
	char *key;
	const char *language; /* interned, or NULL */
};

struct ini_text {
	GString *bytes; /* the file, with an end for its last line */
	bool is_unended;
	struct ini_row *lines; /* and an empty one past the last */
	int line_count;
	struct ini_section *sections;
	int section_count;
	GHashTable *names; /* folded, of every scene and zone, read or not */
};

void ini_text_init(struct ini_text *ini, const GString *file);
void ini_text_finish(struct ini_text *ini);
/* The file with the changes made. */
void ini_text_write(const struct ini_text *ini, GString *file);
/* Makes them, and reads the result. All indices are then stale. */
void ini_text_settle(struct ini_text *ini);

/* The index of the scene or zone that the player knows by this name, or -1. */
int ini_text_find(const struct ini_text *ini, const char *name);
/* Of struct ini_key. Those of a [show] are those of every [show]. */
GArray *ini_text_keys(const struct ini_text *ini, int section);
/* Without its end. Use g_free(). */
char *ini_text_line(const struct ini_text *ini, int line);

/* Appends a line to `lines`, ended as the line `like` is. */
void ini_text_append(const struct ini_text *ini, GString *lines, const char *text, int like);
/* Appends the lines from `start` to before `end`, as they are. */
void ini_text_copy(const struct ini_text *ini, GString *lines, int start, int end);
/* What goes in above this line, to be appended to. */
GString *ini_text_before(struct ini_text *ini, int line);
/* Puts sections in above this line, set apart as the file's others are. */
void ini_text_insert(struct ini_text *ini, int line, const GString *lines);
/* Drops sections, with the blank lines that set them apart. */
void ini_text_cut(struct ini_text *ini, int start, int end);
