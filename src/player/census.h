/* Which input is a visitor's, and so is counted: none from afar, in the service menu, or in the
 * dark. */
#pragma once

#include "stage/playlist.h"
#include "visits/tally.h"

struct census;

/* They all outlive it. */
struct census_setup {
	sd_event *loop; /* NULL unless the counts are to be kept */
	const struct timebase *time;
	struct hours *hours;
	struct stage *stage;
	struct playlist *playlist;
};

struct census *census_create(struct census_setup setup);
/* Takes NULL. */
void census_destroy(struct census *census);
struct tally *census_tally(const struct census *census);

/* For each event in which idle_notice() saw a visitor. None of these four allocates. */
void census_notice(struct census *census, const struct event *event, bool lit);
/* Once a frame. */
void census_update(struct census *census, bool lit);
void census_scene_arrived(struct census *census, const struct scene *scene);
/* An operator is choosing what is shown. */
void census_overrule(struct census *census);
