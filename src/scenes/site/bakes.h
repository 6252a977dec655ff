/* Finds what `vitrine bake` has made of a page, and whether it is still true. All of it blocks. */
#pragma once

#include "wire/baked.h"

struct bake_wish {
	int width, height; /* of the view */
	bool thorough;     /* every tile is read too */
};

/* Of those that can play, the nearest to the view, with its real path. Else NULL, with the cause in
 * `error`, which is empty if the page has never been baked. */
struct baked *bakes_find(const char *folder, const char *name, struct bake_wish wish, char **path,
			 struct error *error);
/* Whether this is a baked file, and something that it was made from is not as it was. */
bool bakes_is_stale(const char *folder, const char *path);
