/* Follows every link from the home page, and warns of all that is broken, missing or does not fit.
 */
#pragma once

#include "scenes/site/page.h"

/* `press` must outlast it. */
struct crawl *crawl_create(const struct press *press);
/* Takes NULL. */
void crawl_destroy(struct crawl *crawl);
/* Call it after each turn of the event loop, until it returns true. */
bool crawl_advance(struct crawl *crawl);
