#include "base/backoff.h"

#include <glib.h>

#include "base/clock.h"

#define STEADY (10 * SECOND)

int64_t backoff_fail(struct backoff *backoff, int64_t now)
{
	if (backoff->well_since && now - backoff->well_since > MAX(backoff->pause, STEADY))
		backoff->failures = 0;
	backoff->well_since = 0;
	backoff->pause =
		backoff->failures++ ? MIN(2 * backoff->pause, backoff->longest) : backoff->first;
	return backoff->pause;
}

void backoff_recover(struct backoff *backoff, int64_t now)
{
	if (!backoff->well_since)
		backoff->well_since = MAX(now, 1);
}
