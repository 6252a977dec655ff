/* Fetching the zip that an order's "url" and "sha256" name. No message quotes the URL, which may
 * hold a secret. */
#pragma once

#include "web/spool.h"

/* Called at least every second or so; false gives up. */
typedef bool download_progress(void *data, int64_t bytes);

/* Before any thread is started. */
void download_init(void);
/* Whether the order is well formed. */
bool download_is_possible(const json_t *order, struct error *error);
/* The zip, whole and with the right checksum, or NULL. */
struct spool *download(const struct host *host, const json_t *order, download_progress *progress,
		       void *data, struct error *error);
