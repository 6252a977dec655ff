/* Which of a screen's modes to try, and in what order. */
#pragma once

#include <glib.h>
#include <xf86drmMode.h>

#include "backend/backend.h"

struct mode_choice {
	drmModeModeInfo mode;
	int width, height; /* what we draw; smaller than the mode if the plane is to scale it */
	double merit;
};

/* The mode that the settings name, or NULL if they name none or the screen lacks it. */
const drmModeModeInfo *modes_find(const drmModeModeInfo *modes, int count,
				  const struct backend_config *config);
const drmModeModeInfo *modes_preferred(const drmModeModeInfo *modes, int count);
/* What is known of a screen, and of the GPU that must fill it. */
struct mode_wish {
	const drmModeModeInfo *named; /* by the settings, or NULL */
	const uint8_t *edid;          /* its first 128 bytes, or NULL */
	int width_mm, height_mm;      /* or 0 */
	int max_side;
	bool small_gpu; /* no more pixels than 1080p has, unless they are named */
};

/* Every way to fill the screen, the best first. */
GArray *modes_rank(const drmModeModeInfo *modes, int count, const struct mode_wish *wish);
/* The time between two frames. */
int64_t mode_period(const drmModeModeInfo *mode);
