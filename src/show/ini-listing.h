/* A show.ini as its lines and sections, and the changes that are to be made to it. */
#pragma once

#include <glib.h>

#include "show/heading.h"
#include "show/ini-file.h"

struct listing_line {
	const char *text;
	unsigned length, ending;
	enum ini_line_kind kind;
	bool dropped;
	GString *before; /* whole lines that go in above it; or NULL */
};

struct listing_section {
	enum heading_kind kind;
	char *name;
	bool is_read;  /* by the player, which refuses a name's second use */
	bool has_twin; /* of the same name, further down */
	/* Its comments begin at `start`, its own line is `line`, and `end` is past its last. */
	int start, line, end;
	int owner; /* a scene's own index; for a zone its scene's, or -1 */
};

/* A line that the player can read as a key. */
struct listing_key {
	int line;
	char *text; /* the whole line */
	struct ini_line read;
	char *key;
	const char *language; /* interned, or NULL */
};

struct ini_listing {
	GString *bytes; /* the file, with an end for its last line */
	bool is_unended;
	struct listing_line *lines; /* and an empty one past the last */
	int line_count;
	struct listing_section *sections;
	int section_count;
	GHashTable *names; /* folded, of every scene and zone, read or not */
};

void listing_init(struct ini_listing *listing, const GString *file);
void listing_finish(struct ini_listing *listing);
/* The file with the changes made. */
void listing_write(const struct ini_listing *listing, GString *file);
/* Makes them, and reads the result. All indices are then stale. */
void listing_settle(struct ini_listing *listing);

/* The index of the scene or zone that the player knows by this name, or -1. */
int listing_find(const struct ini_listing *listing, const char *name);
/* Of struct listing_key. Those of a [show] are those of every [show]. */
GArray *listing_keys(const struct ini_listing *listing, int section);
/* Without its end. Use g_free(). */
char *listing_text(const struct ini_listing *listing, int line);

/* Appends a line to `lines`, ended as the line `like` is. */
void listing_append(const struct ini_listing *listing, GString *lines, const char *text, int like);
/* Appends the lines from `start` to before `end`, as they are. */
void listing_copy(const struct ini_listing *listing, GString *lines, int start, int end);
/* What goes in above this line, to be appended to. */
GString *listing_before(struct ini_listing *listing, int line);
/* Puts sections in above this line, set apart as the file's others are. */
void listing_insert(struct ini_listing *listing, int line, const GString *lines);
/* Drops sections, with the blank lines that set them apart. */
void listing_cut(struct ini_listing *listing, int start, int end);
