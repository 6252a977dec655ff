/* When the published show has changed under a draft that has changes of its own. */
#pragma once

#include "editor/draft.h"

#define CONFLICT_DISCARD "Discard the draft"

/* In the first, the draft wins each clash. The last two differ in whether Redo or Undo leads back.
 */
enum keep { KEEP_BOTH, KEEP_DRAFT, KEEP_SHOW, DISCARD_DRAFT };

/* {id, files: [PATH], clashes: [{path, draft, show}]}: what has changed there, and where the draft
 * has changed the same lines; for a whole file, `draft` and `show` are null. */
json_t *conflict_describe(const struct draft *draft, const struct source *source);
/* Differs when that would. Free with g_free(). */
char *conflict_id(const struct draft *draft, const struct source *source);
/* Undo and redo lead to the other versions. `extras` is as for draft_step(). */
bool conflict_resolve(struct draft *draft, const struct source *source, enum keep keep,
		      json_t *extras, struct error *error);
