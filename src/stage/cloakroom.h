/* What visitors have left in scenes that are off the screen, until the idle reset: the keys that
 * they set on panels, and the zones that they painted in. Also where scenes that were cut short
 * are to go on. */
#pragma once

#include "stage/scene.h"

struct cloakroom;

struct cloakroom *cloakroom_create(void);
void cloakroom_destroy(struct cloakroom *cloakroom);
void cloakroom_empty(struct cloakroom *cloakroom);

/* Takes NULL. */
void cloakroom_keep_keys(struct cloakroom *cloakroom, const struct scene *scene);
void cloakroom_restore_keys(const struct cloakroom *cloakroom, struct scene *scene);
void cloakroom_forget_key(struct cloakroom *cloakroom, int section, const char *key);
/* See layer_type.sequel. `current` may be NULL. */
void cloakroom_restore_places(const struct cloakroom *cloakroom, struct scene *scene,
			      const struct scene *current);

/* One scene gives way to another. Either may be NULL. */
void cloakroom_swap(struct cloakroom *cloakroom, const struct scene *leaving,
		    const struct scene *entering);
/* Adds its zones by their names. */
void cloakroom_offer(const struct cloakroom *cloakroom, GHashTable *offered);
