/* From the command line to a unit, a show and a display's settings. */
#pragma once

#include "backend/backend.h"
#include "player/options.h"
#include "show/show.h"
#include "show/unit.h"

extern const struct catalog setup_catalog;

/* The folder that holds what `configure` has changed, or NULL where none of it applies. */
char *setup_settings_folder(const struct options *options, const struct unit *unit);
/* Whether the command line sets this "SECTION.KEY". */
bool setup_overrides(const struct options *options, const char *key);
/* The unit, with what `configure` has changed and then what the command line sets; NULL, with the
 * cause logged, if the latter is wrong. */
struct unit *setup_unit(const struct options *options, GPtrArray *problems);
/* Lays what the command line sets over `*show`. Does all that it can, and fails with the first that
 * it cannot. */
bool setup_show(const struct options *options, struct unit *unit, const struct show **show,
		struct error *error);
/* The options with the panel's size settled: unless it was given, it is the one on which visitors
 * see the show's `size`. `show` may be NULL. */
struct options setup_size(struct options options, const struct unit *unit, const struct show *show);
struct backend_config setup_backend(const struct options *options, const struct unit *unit,
				    bool paced);
