/* The thumbnails of the units that some page has in view. They are only ever in memory, and go
 * once nobody looks, since they may show what a visitor drew. */
#pragma once

#include "programs/vitrine-fleet/roster.h"
#include "web/broker.h"

struct pictures;

struct pictures *pictures_create(const struct host *host, struct broker *broker,
				 const struct roster *roster);
/* A page has the unit in view. Gives the checksum of its present picture, or NULL. */
const char *pictures_look(struct pictures *pictures, const char *name);
/* Or NULL. */
GBytes *pictures_get(const struct pictures *pictures, const char *name);
void pictures_take(struct pictures *pictures, const char *name, const void *jpeg, size_t size);
/* Drops those that nobody looks at, and those that can no longer be current. */
void pictures_sweep(struct pictures *pictures);
