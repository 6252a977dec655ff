/* Runs the decoding helpers and holds what they return. */
#pragma once

#include <glib.h>
#include <systemd/sd-event.h>

#include "base/buffer.h"
#include "gfx/gfx.h"

struct media;
struct saver;
struct speaker;

/* `wake` is called from the loop when an asset has moved on. Without `gfx`, pictures
 * can only be measured and saved. */
struct media *media_create(sd_event *loop, struct gfx *gfx, void (*wake)(void *), void *data);
/* After every asset has been released. */
void media_destroy(struct media *media);
/* From now on, clips that may go on a plane get their memory from this. */
void media_set_scanout(struct media *media, struct buffer_maker maker);
/* Until it has one, clips are silent. */
void media_set_speaker(struct media *media, struct speaker *speaker);
/* For a run through all of a show: from now on a decoder waits a moment for the next job. */
void media_work_in_bulk(struct media *media);
/* Once a frame, before any update(): uploads a slice of what has arrived, or all of it when there
 * is no picture to hold up. Returns whether more remains. */
bool media_upload(struct media *media, bool all);
/* Whether the last such call had anything to do. */
bool media_has_uploaded(const struct media *media);
/* Whether a file waits for a decoder to come free. The player is woken when one begins to. */
bool media_is_queueing(const struct media *media);
/* Likewise, whether a decoder is at work on something that the cache lacks. */
bool media_is_decoding(const struct media *media);
struct saver *media_saver(const struct media *media);

/* For the files of media/. */
sd_event *media_loop(const struct media *media);
struct gfx *media_gfx(const struct media *media);
struct buffer_maker media_scanout(const struct media *media);
struct speaker *media_speaker(const struct media *media);
struct pyramids *media_pyramids(struct media *media);
void media_wake(struct media *media);
/* As worker_run(), on the thread that reads the cache. */
void media_run(struct media *media, void (*work)(void *), void (*after)(void *), void *item);
/* The assets in use, by the GBytes of their requests. */
GHashTable *media_shared(const struct media *media);
/* For links.c: those of the drawings in use. */
GQueue *media_links(struct media *media);

struct media_upload {
	/* Sends about so many bytes to the GPU, and says how many. Called until it is dropped. */
	size_t (*send)(void *data, size_t allowance);
	void *data;
};

void media_add_upload(struct media *media, struct media_upload *upload);
void media_drop_upload(struct media *media, struct media_upload *upload);

/* Bytes that scenes off the screen may hold, of what the decoders' budget leaves. */
int64_t media_spare_memory(void);
