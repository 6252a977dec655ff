/* Every change of show (a reload, a `set`, an install, a rollback) is one value with an id. They
 * take their turns: each is built from what plays by then, tested, swapped in and completed. */
#pragma once

#include <systemd/sd-event.h>

#include "stage/playlist.h"

struct changes;

struct change {
	/* Gives a new reference in `proposal->show`, or NULL there for no change. The proposal's
	 * texts must last until swapped(). `playing` is NULL at the start. */
	bool (*build)(void *data, const struct show *playing, struct proposal *proposal,
		      struct error *error);
	/* Optional: the show is taken or, with a `failure`, refused. True builds it once more. */
	bool (*swapped)(void *data, const char *failure);
	/* Optional: with the last failure, or when the screen shows the change. */
	void (*done)(void *data, const char *failure);
	void (*release)(void *data); /* optional */
	void *data;
	bool yields;    /* the next that yields makes it needless, and it just ends */
	bool must_play; /* it fails if it leaves nothing but a fault on the screen */
};

struct changes *changes_create(sd_event *loop, struct playlist *playlist);
/* Takes NULL. Nothing more is completed. */
void changes_destroy(struct changes *changes);
/* It begins from the event loop. */
void changes_submit(struct changes *changes, struct change change);
/* Begins what is waiting now; for the first show. */
void changes_run(struct changes *changes);
/* The id of the change that made the present show. */
uint64_t changes_latest(const struct changes *changes);
/* Whether a key has been set since the show was last read. */
bool changes_are_unsaved(const struct changes *changes);
