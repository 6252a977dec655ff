/* What a folder and its subfolders hold to be played: the files in natural order, their captions,
 * and what is left out. For a slides scene, and for a show with no show.ini. */
#pragma once

#include <glib.h>

#include "base/error.h"
#include "base/file-kind.h"

struct collection_spec {
	const char *show;   /* its real path */
	const char *folder; /* a real path inside that */
	/* What a file is to the caller, or NULL if it does not play. One that plays by its name
	 * alone, asked with FILE_OTHER, is not opened. */
	const void *(*kind_of)(const void *data, const char *name, enum file_kind kind);
	const void *data;
	const char *kinds; /* for messages: "picture or clip" */
	bool bare;         /* it is the show, so may hold pages, models, and what those refer to */
	bool (*takes_subtitles)(const void *kind); /* optional */
	const char *only; /* optional: a file in the folder, to be listed with just its subtitles */
	bool despite_ini; /* with `bare`: its own show.ini does not count */
};

struct collected {
	const char *name; /* from the show's folder */
	const void *kind;
	const char *subtitles; /* the name of their file, or NULL */
};

struct collection {
	GArray *files;        /* of struct collected */
	GPtrArray *left_out;  /* of messages */
	const char *ini;      /* with `bare`: it is no bare folder after all, and has no files */
	GHashTable *captions; /* its values are their names */
	GStringChunk *names;
};

/* Blocks. NULL, with errno set, if the folder cannot be read. */
struct collection *collection_list(const struct collection_spec *spec);
/* Takes NULL. */
void collection_destroy(struct collection *collection);
/* Adds to `left_out` a message that begins with the name in quotes. */
void collection_leave_out(struct collection *collection, const char *name, const char *cause);

/* Why such a file is not one of those `kinds`. Free with g_free(). */
char *collection_explain(struct file_facts facts, const char *kinds);

/* The name of the caption's file, or NULL. `language` may be NULL. */
const char *collection_caption(const struct collection *collection, const char *name,
			       const char *language);
/* Blocks. Free with g_free(). */
char *collection_read_caption(const char *show, const char *name, struct error *error);
/* Whether a text file of this name is the caption of something in that folder. Blocks. */
bool collection_is_caption(const char *folder, const char *name);
