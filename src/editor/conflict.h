/* When the published show has changed under a draft that has changes of its own. */
#pragma once

#include "editor/draft.h"

/* {id, files: [PATH], clashes: [{path, draft, show}]}: what has changed there, and where the draft
 * has changed the same lines; for a whole file, `draft` and `show` are null. */
json_t *conflict_describe(const struct draft *draft, const struct source *source);
/* Differs when that would. Free with g_free(). */
char *conflict_id(const struct draft *draft, const struct source *source);
/* `keep` is "draft", "show" or "both", in which the draft wins each clash. Undo and redo lead to
 * the other versions. */
bool conflict_resolve(struct draft *draft, const struct source *source, const char *keep,
		      struct error *error);
