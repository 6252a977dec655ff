/* One slide fading into another. Reading two whole pictures for each frame is just too much for a
 * Pi 3's memory, so in the lighter tiers the fainter of the two is read from a copy in 16 bits. */
#pragma once

#include "gfx/packed.h"
#include "scenes/slides/slide.h"

/* Zeroed to begin with. */
struct dissolve {
	const struct slide *slides[2]; /* from and to; NULL once it is over */
	float amount;
	int64_t began, length;
	struct program *program; /* NULL unless there may be drafts */
	struct packed drafts[2];
	int drafts_due, drafts_made;
	bool drafted;
};

void dissolve_finish(struct dissolve *dissolve, struct gfx *gfx);
void dissolve_configure(struct dissolve *dissolve, struct gfx *gfx, const struct view *view);

/* `spec` is that of the slides, and the two must stay open until it is stopped. */
void dissolve_begin(struct dissolve *dissolve, const struct slide_spec *spec,
		    const struct slide *from, const struct slide *to, int64_t now, int64_t length);
void dissolve_stop(struct dissolve *dissolve);
void dissolve_update(struct dissolve *dissolve, int64_t now);
void dissolve_prepare(struct dissolve *dissolve, struct gfx *gfx, const struct view *view);
void dissolve_draw(const struct dissolve *dissolve, struct gfx *gfx, const struct view *view);

static inline bool dissolve_is_running(const struct dissolve *dissolve)
{
	return dissolve->slides[0] != NULL;
}
