/* One picture on its way to the screen, or on it, which keeps all that it shows from changing. */
#pragma once

#include "backend/kms/swapchain.h"
#include "backend/planes.h"

/* Zeroed means none. */
struct shot {
	struct planes planes;
	struct swap_image *surface; /* NULL unless a plane shows it */
};

static inline struct shot shot_hold(const struct planes *planes, struct swap_image *surface)
{
	bool seen = planes->count > 1 || !planes->list[0].buffer;
	return (struct shot){planes_hold(planes), seen ? swap_image_hold(surface) : NULL};
}

static inline void shot_release(struct shot *shot)
{
	planes_release(&shot->planes);
	g_clear_pointer(&shot->surface, swap_image_release);
}

static inline void shot_move(struct shot *to, struct shot *from)
{
	shot_release(to);
	*to = *from;
	*from = (struct shot){0};
}
