/* A model's files, as its author's tools left them. */
#pragma once

#include <glib.h>

#include "base/error.h"

struct media;

/* The real path, inside `folder`, of a material library or a texture that a file in `directory`
 * names. If it is not where that says, which may be on another machine, it is sought by ever less
 * of its path. Free with g_free(). */
char *model_find_file(const char *folder, const char *directory, const char *written,
		      struct error *error);

/* The same for several files, off the loop. Each is sought from each directory in turn. */
struct model_search {
	char *folder;
	GPtrArray *directories, *names;
	GPtrArray *paths, *causes; /* for each name, one or the other */
	void (*done)(void *data);  /* from the loop, followed by the player's wake */
	void *data;
	struct media *media;
};

/* Add to its directories and names, and then start it. */
struct model_search *model_search_create(struct media *media, const char *folder,
					 void (*done)(void *data), void *data);
void model_search_start(struct model_search *search);
/* At any time. Takes NULL. */
void model_search_release(struct model_search *search);

/* From the start of the file alone: whether it seems to have materials or coloured vertices. */
bool model_has_colors(const char *path);
