/* Puts pictures that the player has made into albums, on a thread. It outlives the scenes that
 * made them, and so answers for what went wrong. */
#pragma once

#include <glib.h>
#include <systemd/sd-event.h>

#include "base/image.h"

struct saver;

/* The texts are copied. */
struct saving {
	const char *kind, *title, *untitled, *scene; /* for album_path() */
	int64_t quota;
	const char *excuse; /* "show.ini:9: cannot save a drawing", which the cause will follow */
	/* On the thread: an opaque picture to be freed with g_free(), or a zeroed one for none. */
	struct image (*develop)(void *data);
	void (*release)(void *data); /* afterwards, on the loop */
	void *data;
};

struct saver *saver_create(sd_event *loop);
/* Waits until all is on the disk. */
void saver_destroy(struct saver *saver);
void saver_add(struct saver *saver, struct saving saving);
/* For each scene whose last picture was lost. */
void saver_list_problems(const struct saver *saver, GPtrArray *problems);
