/* What `check` says of a show that plays, but would let a visitor down. */
#pragma once

#include "stage/scene.h"

/* Lists the words that lack a language. */
void advise_on_languages(const struct show *show, GPtrArray *warnings);

/* For each scene, what the show's buttons and tiles do for it. Free it with g_free(). */
struct ways {
	bool in, out;
} * ways_find(const struct show *show);
/* Of a scene that has been rehearsed. Adds the ways that its pages' links give. */
void advise_on_scene(const struct scene *scene, struct ways *all, GPtrArray *warnings);
