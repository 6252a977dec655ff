/* From a draft to the screen. On a unit that is an install. A SHOW that is a named folder is
 * written where it lies, and the draft's record keeps the way back: {patch, stamps}, the stamps
 * being those that the written files got. */
#pragma once

#include "editor/draft.h"

/* Checks the draft and puts it in place, which may take minutes. It only reads the draft. Gives a
 * reply (control/verbs.h). */
json_t *publish_deliver(const struct draft *draft, const struct source *source,
			const struct host *host, json_t *job);
/* After a success: the draft becomes the published show. `extras` is as for draft_follow(). */
bool publish_conclude(struct draft *draft, struct source *source, const struct host *host,
		      json_t *extras, struct error *error);

bool publish_can_roll_back(const struct draft *draft, const struct source *source);
/* Of a folder. A second one undoes the first. */
json_t *publish_roll_back(struct draft *draft, struct source *source, const struct host *host);
