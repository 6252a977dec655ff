/* From a draft to the screen. On a unit that is an install. A SHOW that is a named folder is
 * written where it lies, and the draft's record keeps the way back: {patch, stamps}, the stamps
 * being those that the written files got. Meanwhile it has "writing": true. */
#pragma once

#include "editor/draft.h"

/* Before a delivery, and after one that failed. */
bool publish_mark(struct draft *draft, const struct source *source, bool begins,
		  struct error *error);
/* Checks the draft and puts it in place, which may take minutes. It only reads the draft. Gives a
 * reply (control/verbs.h). */
json_t *publish_deliver(const struct draft *draft, const struct source *source,
			const struct host *host, json_t *job);
/* After a success: the draft becomes the published show. `extras` is as for draft_follow(). */
bool publish_conclude(struct draft *draft, struct source *source, const struct host *host,
		      json_t *extras, struct error *error);

/* Keeps the way back from a delivery that a kill or a full disk kept from being concluded. */
void publish_recover(struct draft *draft, const struct source *source);

bool publish_can_roll_back(const struct draft *draft, const struct source *source);
/* Of a folder. A second one undoes the first. */
json_t *publish_roll_back(struct draft *draft, struct source *source, const struct host *host);
