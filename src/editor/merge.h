/* One text file that both the draft and the published show have changed. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Where each version lies. */
struct merge {
	const char *base, *theirs, *ours;
};

/* Both sides' changes, in their encoding and line ends; NULL if the versions are not all text. Ours
 * wins a clash, and `clashes` gains [OURS, THEIRS], the lines of each. */
GString *merge_files(const char *name, struct merge paths, json_t *clashes);
