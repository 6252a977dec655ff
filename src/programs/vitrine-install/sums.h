/* Checksums of stored files. Generations share files, so each is read once in a run at most. */
#pragma once

#include "programs/vitrine-install/tree.h"

/* With --trust: takes the manifests' word for media that look as they did when they were read. */
void sums_trust(struct job *job, const GPtrArray *generations);
/* Whether that file of the folder, a real path, is as the manifest lists it. */
bool sums_verify_file(struct job *job, GHashTable *manifest, const char *folder, const char *name,
		      struct error *error);
/* Names the first listed file that is not. */
bool sums_verify(struct job *job, GHashTable *manifest, const char *folder, struct error *error);
/* The manifest of a tree in the store; NULL on failure. */
GHashTable *sums_list(struct job *job, const struct tree *tree, struct error *error);
