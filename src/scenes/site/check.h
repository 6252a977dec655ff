/* Follows every link from the home page, and warns of all that is broken or missing. */
#pragma once

#include "scenes/site/source.h"

struct crawl *crawl_create(const struct layer_env *env, struct worker *worker,
			   const struct view *view);
/* Takes NULL. */
void crawl_destroy(struct crawl *crawl);
/* Call it after each turn of the event loop, until it returns true. */
bool crawl_advance(struct crawl *crawl);
