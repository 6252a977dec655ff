/* Where the show comes from: the named SHOW or its last good copy, the store, or the demo. Each
 * reading of it is a change (stage/changes.h), which takes the old one's place only if it is good.
 */
#pragma once

#include "player/shelf.h"
#include "stage/changes.h"

struct supply;

struct supply_setup {
	sd_event *loop;
	struct changes *changes;
	const char *named;         /* or NULL */
	bool demo;                 /* with no name, the demo whatever is installed */
	bool live;                 /* it is watched, copied and verified */
	const struct rect *screen; /* as for installer_create() */
	/* With all that is laid over it. */
	const struct show *(*load)(void *data, const char *path);
	void *data;
	const struct playlist *playlist;
};

/* Lays more over a show that has just been read. */
struct retouch {
	void (*apply)(void *data, const struct show *playing,
		      const struct show **show); /* optional */
	void *data;
};

/* Submits the first show, which never fails. */
struct supply *supply_create(struct supply_setup setup);
/* Takes NULL. After the changes. */
void supply_destroy(struct supply *supply);

/* Also takes up whatever was installed behind the player's back, and counts as settled. */
void supply_reload(struct supply *supply, struct completion shown);
/* Goes over to the named SHOW, or to the store's first show. */
void supply_switch(struct supply *supply, bool to_named, struct retouch retouch,
		   struct completion shown);
/* Reads the named SHOW, whose show.ini the player has just had changed. */
void supply_reread(struct supply *supply, struct retouch retouch, struct completion shown);
/* No scene of the show will load. Returns whether another show is on its way. */
bool supply_rescue(struct supply *supply, const char *cause);

/* Absolute; for a copy, the SHOW's own. */
const char *supply_path(const struct supply *supply);
/* The same, but for a copy its own. */
const char *supply_files(const struct supply *supply);
bool supply_is_named(const struct supply *supply);
struct shelf *supply_shelf(const struct supply *supply);
/* Why the newest files are not what plays. */
const GPtrArray *supply_refusals(const struct supply *supply);
void supply_describe(const struct supply *supply, json_t *status, GPtrArray *problems);
