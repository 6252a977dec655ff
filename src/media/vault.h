/* Pyramids on disk. One takes minutes to make, so they are kept apart from the cache and its limit,
 * outlast an upgrade, and are found again for any copy of their picture. All of this blocks. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "base/error.h"

struct vault_name {
	char text[33];
};

/* Names this very file as it is now, having read little of it. */
struct vault_name vault_identify(int picture);
/* The pyramid, which nobody deletes while it is open; or -1. */
int vault_find(const struct vault_name *identity);
void vault_discard(const struct vault_name *identity);

struct vault_draft {
	struct vault_name identity, contents;
	int file;           /* to write; -1 if there is nothing to do */
	int64_t most_bytes; /* pyramids take at most half of the room that there is for them */
};

/* Reads all of the picture, and waits for any other process that is at work on it. That gives an
 * empty draft, unless the pyramid turns out to exist, or `cancelled` becomes true. */
bool vault_begin(struct vault_draft *draft, int picture, const atomic_bool *cancelled,
		 struct error *error);
/* Each closes the draft. If the picture has changed meanwhile, or the draft has been deleted,
 * nothing is kept. */
bool vault_commit(struct vault_draft *draft, int picture, struct error *error);
void vault_abandon(struct vault_draft *draft);
/* Deletes the pyramids that have not been shown for a day. Returns whether there were any. */
bool vault_clear_out(void);
