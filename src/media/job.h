/* Files in, one blob out, by a helper built on serve_jobs(). Results are cached on disk, so a warm
 * start runs no helper. Few run at once; one that dies or hangs is given a second try. */
#pragma once

#include <systemd/sd-event.h>

#include "wire/blob.h"

struct job;
struct media;

struct job_spec {
	const char *program;      /* "vitrine-model"; not copied */
	const char *const *paths; /* real paths, up to WIRE_MAX_FDS, ending with NULL; copied */
	const void *request;      /* copied; part of the cache's key, so zero any padding */
	size_t request_size;
	int64_t deadline;  /* how long one try may take */
	size_t most_bytes; /* of the result */
	bool small;        /* so quick that it goes first, and its helper on to the next such */
	bool brief; /* starting its helper is much of its cost, so that goes on to the next such */
	bool brief_in_bulk;  /* the same, but only after jobs_work_in_bulk() */
	const char *save_as; /* optional: the result goes to album_save() instead of the cache */
	int64_t quota;       /* for that */
	bool fleeting;       /* not worth caching */
	/* Whether a result, from a helper or the cache, is safe to use. Pure: any thread calls it.
	 */
	bool (*valid)(const void *bytes, size_t size);
	/* Once, from the event loop, followed by the player's wake; may destroy the job. `result`
	 * lasts as long as the job. If it is NULL, `problem` gives the cause, without a file name.
	 */
	void (*done)(void *data, const struct blob *result, const char *problem);
	void *data;
};

/* Never blocks and never fails: trouble comes through done(). */
struct job *job_start(struct media *media, const struct job_spec *spec);
/* Cancels it if need be, though a file being saved is still finished. Takes NULL. */
void job_destroy(struct job *job);

/* For media.c, whose job_start() adds to the queue that it keeps. */
struct jobs *jobs_create(sd_event *loop, void (*wake)(void *), void *data);
/* Waits until what is being written is on the disk. */
void jobs_destroy(struct jobs *jobs);
struct job *jobs_add(struct jobs *jobs, const struct job_spec *spec);
void jobs_work_in_bulk(struct jobs *jobs);
bool jobs_are_queueing(const struct jobs *jobs);
bool jobs_are_decoding(const struct jobs *jobs);
struct worker *jobs_reader(const struct jobs *jobs);
