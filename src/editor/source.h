/* The published show: what a draft begins from, and is published to. */
#pragma once

#include "web/host.h"

struct source {
	char *folder;
	json_t *listing;      /* editor/listing.h */
	json_t *lone;         /* editor/lone.h, if it is one file */
	bool is_installed;    /* so its files never change */
	bool in_place;        /* publishing writes into the folder; otherwise it installs */
	bool lasts;           /* what is published outlasts a restart */
	bool can_roll_back;   /* an install */
	int width, height;    /* of the screen, as visitors see it */
	bool size_is_assumed; /* nothing tells of a screen, so the draft's `size` counts */
	const char *named;    /* the SHOW on the command line, or NULL */
	const char *timezone; /* the unit's, or NULL */
	int64_t read_at, reading_took;
};

/* Asks the host's player, if it has one, and lists the files. Unless `fresh`, a listing of the same
 * folder stands while it is recent. A failure leaves the source as it was. */
bool source_look(struct source *source, const struct host *host, bool fresh, struct error *error);
void source_finish(struct source *source);

/* The text of a file that is listed but is not in the folder, or NULL. */
const char *source_made_up(const struct source *source, const char *name);
/* The folder of a named SHOW's last good copy, or NULL. Free with g_free(). */
char *source_find_copy(const struct source *source);
/* Gives a draft's folder the files that are keys of `wanted`, as links where that is safe. */
bool source_lend(const struct source *source, const char *folder, const json_t *wanted,
		 struct error *error);
