/* Links that lie too high for the show's `reach`. */
#pragma once

#include "scenes/site/visit.h"

/* Warns of them, if the page stands at its top: scrolling only takes them higher. */
void reach_report(struct visit *visit, const struct view *view);
