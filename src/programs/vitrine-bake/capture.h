/* Carries out what the scripts in the page order, and so adds one state to a loaf. */
#pragma once

#include "programs/vitrine-bake/tab.h"

/* Gives what the scripts report: the `state`, and its `plain` anchors. There is no state if the
 * page looks like one of `fingerprints`, to which it is added; or if the loaf has no more room. */
json_t *capture_state(struct browser *browser, const struct tab_spec *spec,
		      GHashTable *fingerprints, struct error *error);
