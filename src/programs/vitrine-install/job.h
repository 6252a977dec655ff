/* One run of the installer, and what it tells whoever started it. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

#include "base/error.h"

/* A file that the check knows by one name, and the user by another. */
struct alias {
	const char *checked, *shown;
};

struct job {
	bool as_json;
	const char *size; /* of the screen, or NULL */
	json_t *reply;
	struct error error; /* empty if the reply's "errors" say it all */
	int lock;
	json_t *edit;   /* for amend.h, or NULL */
	bool makes_ini; /* for a bare folder */
	struct alias alias;
	bool trusts;      /* see sums_trust() */
	GHashTable *sums; /* from a file's identity to its struct manifest_entry */
	uint64_t bytes_expected, bytes_written;
	int percent;
	bool disk_failed; /* and not the show */
	json_t *warned;   /* the scenes that the check had warnings for */
	json_t *skipped;  /* the files of a bare folder that failed the check, if the rest plays */
};

/* Makes the line if need be, waits until no other run is at work in it, and migrates it. Gives its
 * generations (store/store.h), or NULL. */
GPtrArray *job_open_line(struct job *job, const char *line);
/* For work that nobody is waiting for. */
void job_give_way(void);
/* Refuses what the disk cannot spare. From then on, no more than `bytes` may be written. */
bool job_expect(struct job *job, uint64_t bytes, uint64_t entries);
/* `name` is for messages. */
bool job_write(struct job *job, int file, const char *name, const void *bytes, size_t size);
/* Runs `vitrine check`, with one more option or NULL. Warnings pass; both they and the errors go
 * into the reply. */
bool job_check(struct job *job, const char *show, const char *option);
/* As tool_find_parts(), within a check's time. */
json_t *job_find_parts(struct job *job, const char *file);
/* Keeps what the check found beside a generation. If the next is checked `--since` that one, its
 * report is then as full as ever. */
void job_record_check(const struct job *job, const char *generation);
bool job_has_record(const struct job *job, const char *generation);
/* Sends everything written so far to the disk. */
bool job_flush(struct job *job);
void job_warn(struct job *job, const char *warning);
/* The first few, and how many more there are. */
void job_warn_of_some(struct job *job, const GPtrArray *warnings);
/* "refused" says that the show itself is at fault, so that trying again is no use. */
void job_flag(struct job *job, const char *flag);
void job_report(struct job *job, bool done);
