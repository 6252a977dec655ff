/* How a zone goes on under another show. */
#pragma once

#include "stage/zone.h"

/* Whether it could go on as that section, with no more than a configure(). */
bool zone_can_follow(const struct zone *zone, const struct show *show, int index);
/* Does so as far as it can. */
void zone_follow(struct zone *zone, const struct show *show, int index);
/* Whether it is the old one over again, but for its language or what its files hold. */
bool zone_continues(const struct zone *zone, const struct zone *old);
