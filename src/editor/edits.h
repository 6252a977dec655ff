/* From what a curator asks for to a patch. */
#pragma once

#include "editor/draft.h"

/* The draft's show.ini, or for a bare folder the one that would play the same; or NULL. Even
 * then `error` may be set, to what that one leaves out. */
GString *edits_read_ini(const struct draft *draft, struct error *error);
/* A file of the draft, as its name is really spelt. NULL if no show could hold that name. */
char *edits_spell(const struct draft *draft, const char *written, struct error *error);

/* Each of the list is an op of show/ini-edit.h; or one of editor/document.h, with a `path`; or
 *
 *     {op: "put", path, upload}        {op: "add-files", paths, before}   as scenes
 *     {op: "delete", path}             {op: "start", template}          null for an empty show
 *
 * Gives NULL if any fails. The draft is left as it is. */
json_t *edits_to_patch(const struct draft *draft, const struct source *source, const json_t *edits,
		       struct error *error);
