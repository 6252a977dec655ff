/* The files of a show that one of its drawings links to (wire/links.h). */
#pragma once

#include "media/media.h"
#include "wire/links.h"

struct links {
	GPtrArray *paths; /* the drawing's, then theirs, and then NULL */
	uint32_t marks[MOST_LINKS];
	GPtrArray *lacks; /* for each that was not found: its name, and why */
};

/* `names` has one on each line. Nothing outside `folder` is reached. */
struct links *links_find(struct media *media, const char *folder, const char *path,
			 const char *names);
/* Takes NULL. */
void links_release(struct links *links);
/* Those of a drawing that is in use, or NULL. */
const struct links *links_of(struct media *media, const char *path);
/* Whether that drawing is in use with files that have since changed, come or gone. */
bool links_have_changed(struct media *media, const char *path);
