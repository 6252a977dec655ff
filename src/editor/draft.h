/* A show being edited, and its history. It lies in the state folder, under drafts/NAME:
 *
 *     show/        the whole draft, as hard links where it is the same as the published show
 *     versions/    each version of a file that the history names (editor/versions.h)
 *     draft.json   a record (base/record.h), which is written before show/ follows it:
 *
 *         {"format": 1, "revision": N, "position": how many of the steps are done,
 *          "steps": [{"label": ..., "patch": ...}], "base": the version that lists the published
 *          show as the steps found it, "way_back": see editor/publish.h, "author": ...}
 *
 * One thread at a time may use it. */
#pragma once

#include "editor/patch.h"
#include "editor/source.h"

/* For the editor's other files to read. */
struct draft {
	char *record_name, *folder, *show, *versions;
	int lock;
	json_t *record;
	json_t *base;        /* a listing (editor/listing.h) */
	json_t *uploads;     /* versions that no step names yet, as keys */
	struct error remark; /* that an earlier draft was beyond mending */
};

/* `named` is the SHOW on the command line, or NULL. Gives NULL if another process has it open. */
struct draft *draft_open(const char *named, struct error *error);
/* One with no history then takes up no room. Takes NULL. */
void draft_close(struct draft *draft);
/* Does the same for one that a killed process left open. */
void draft_tidy(const char *named);

json_int_t draft_revision(const struct draft *draft);
/* All that is done, as one patch to the published show. */
json_t *draft_changes(const struct draft *draft);
/* Of the step that would be undone or redone; or NULL. */
const char *draft_label(const struct draft *draft, enum side toward);
/* The name of its show.ini, which it may lack. Free with g_free(). */
char *draft_ini(const struct draft *draft);

/* Each of these raises the revision and is stored, with `extras` in the record, or changes nothing.
 * `extras` may be NULL. */
bool draft_step(struct draft *draft, const char *label, json_t *patch, json_t *extras,
		struct error *error);
/* Toward BEFORE is to undo. */
bool draft_move(struct draft *draft, enum side toward, json_t *extras, struct error *error);
/* Drops the history, and becomes the published show. */
bool draft_follow(struct draft *draft, const struct source *source, json_t *extras,
		  struct error *error);
/* Stays as it is, with the published show as its base and one step from there. */
bool draft_rebase(struct draft *draft, const struct source *source, struct error *error);
/* Stores them, and leaves the revision. */
bool draft_note(struct draft *draft, json_t *extras, struct error *error);
