/* How long to wait before trying again what keeps failing. */
#pragma once

#include <stdint.h>

/* Set the first two, and zero the rest. */
struct backoff {
	int64_t first, longest;
	int failures; /* in a row */
	int64_t pause, well_since;
};

/* Gives the pause, which doubles with each failure in a row. */
int64_t backoff_fail(struct backoff *backoff, int64_t now);
/* It works again. Only if that lasts a while does the next failure count as a first one. */
void backoff_recover(struct backoff *backoff, int64_t now);
