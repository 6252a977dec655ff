/* Tells when a show is sound, and yet every scene is held back by its `when`. */
#pragma once

#include "stage/hours.h"

/* Each gives a message, to be freed with g_free(), or NULL. The first is for any moment, and says
 * when that ends; the second only if it lasts the whole of the unit's day. */
char *outlook_for_now(const struct show *show, const struct hours *hours);
char *outlook_for_today(const struct show *show, const struct hours *hours);
