/* A show on its way in from the network: a file with no name, so that nothing is left behind. */
#pragma once

#include "base/identity.h"
#include "web/host.h"

struct spool;

/* `size` is 0 if unknown. There is one spool at a time, so that two cannot count on the same
 * room; it leaves as much again for unpacking. */
struct spool *spool_create(uint64_t size, struct error *error);
void spool_destroy(struct spool *spool);
bool spool_write(struct spool *spool, const void *bytes, size_t size, struct error *error);
/* By which it can be read or linked while it lasts. Free with g_free(). */
char *spool_path(const struct spool *spool);
/* Once it is whole. The store gives this as the origin of the show. */
struct identity spool_identity(const struct spool *spool);
/* Whether the store's first show came from the spool that had this identity. */
bool spool_is_installed(const char *identity);
/* Hands it to the player, and gives the reply. `job` is as for host_change(). */
json_t *spool_install(struct spool *spool, const struct host *host, json_t *job);
