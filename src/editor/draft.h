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
	json_t *base;        /* a listing (editor/listing.h); NULL until show/ is filled */
	json_t *uploads;     /* from each version that no step names yet to when it came */
	struct error remark; /* that an earlier draft was beyond mending */
};

/* `named` is the SHOW on the command line, or NULL. Gives NULL if another process has it open. */
struct draft *draft_open(const char *named, struct error *error);
/* One with no changes then gives up its show/. Takes NULL. */
void draft_close(struct draft *draft);
/* For a draft that is not open. One with no changes gives up what a killed process left, and after
 * a day its history. False if that is yet to come. */
bool draft_tidy(const char *named);

/* Keeps a file for a step to come, for some hours. Gives its version's name, or NULL. */
json_t *draft_keep_upload(struct draft *draft, const char *file, struct error *error);
bool draft_has_uploads(struct draft *draft);

json_int_t draft_revision(const struct draft *draft);
/* All that is done, as one patch to the published show. */
json_t *draft_changes(const struct draft *draft);
bool draft_has_changes(const struct draft *draft);
/* The version of a file that the published show has now: JSON's null for none, or NULL. */
json_t *draft_keep_published(const struct draft *draft, const struct source *source,
			     const char *name, struct error *error);
/* From the published show as it is now to the draft, as a patch; or NULL. */
json_t *draft_differences(const struct draft *draft, const struct source *source,
			  struct error *error);
/* Of the step that would be undone or redone; or NULL. */
const char *draft_label(const struct draft *draft, enum side toward);
/* The name of its show.ini, which it may lack. Free with g_free(). */
char *draft_ini(const struct draft *draft);

/* A new history: one step from the published show to the draft, and one more if `then` has any. */
struct rebase {
	json_t *differences;
	bool undone; /* the first */
	json_t *then;
	const char *label; /* of the second */
};

/* Each of these raises the revision and is stored, with `extras` in the record, or changes nothing.
 * `extras` may be NULL. */
bool draft_step(struct draft *draft, const char *label, json_t *patch, json_t *extras,
		struct error *error);
/* Toward BEFORE is to undo. */
bool draft_move(struct draft *draft, enum side toward, json_t *extras, struct error *error);
/* Becomes the published show. The history goes, unless that show is its base already. */
bool draft_follow(struct draft *draft, const struct source *source, json_t *extras,
		  struct error *error);
/* Takes the published show as its base. */
bool draft_rebase(struct draft *draft, const struct source *source, struct rebase rebase,
		  json_t *extras, struct error *error);
/* Stores them, and leaves the revision. */
bool draft_note(struct draft *draft, json_t *extras, struct error *error);
