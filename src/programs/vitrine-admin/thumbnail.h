/* Small pictures of the screen, made only while a fleet page looks at it and it has changed. For
 * one thread. */
#pragma once

#include "web/host.h"

struct thumbnail {
	int64_t wanted_until, next;
	json_int_t frame;
	GBytes *jpeg;
	char theirs[65]; /* the SHA-256 of the picture that they have */
};

/* `have` is that checksum, or empty. */
void thumbnail_want(struct thumbnail *thumbnail, const char *have);
/* The JPEG to send now that the player has this status, or NULL. It stays the thumbnail's. */
GBytes *thumbnail_step(struct thumbnail *thumbnail, const struct host *host, const json_t *status);
