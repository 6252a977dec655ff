/* What a screen shows: a few rectangles of pixels, which the display itself puts together. */
#pragma once

#include "base/buffer.h"
#include "base/geometry.h"

enum { MAX_PLANES = 4 };

/* Both rectangles are from the top left. */
struct plane {
	struct buffer *buffer; /* NULL for the surface that GL draws */
	struct box source;
	struct rect place; /* in the surface's pixels, as if that filled the panel */
	bool mirrored, upside_down;
};

/* The first is opaque, and stands on black. The others are blended over it, premultiplied, and do
 * not overlap each other. */
struct planes {
	int count;
	struct plane list[MAX_PLANES];
};

static inline struct planes planes_of_surface(int width, int height)
{
	return (struct planes){1, {{NULL, {0, 0, width, height}, {0, 0, width, height}}}};
}

/* On a panel that is so many times as large as the surface. */
static inline struct rect plane_place(const struct plane *plane, float across, float down)
{
	struct rect at = plane->place;
	return rect_nearest(
		(struct box){at.x * across, at.y * down, at.width * across, at.height * down});
}

/* Whether it is more than the whole surface, as it is. */
static inline bool planes_are_composed(const struct planes *planes)
{
	const struct plane *first = planes->list;
	return first->buffer || first->source.width != first->place.width ||
	       first->source.height != first->place.height;
}

/* For backends: from one of these to the other, the buffers stay as they are. */
static inline struct planes planes_hold(const struct planes *planes)
{
	for (int i = 0; i < planes->count; i++)
		if (planes->list[i].buffer)
			buffer_ref(planes->list[i].buffer)->scanned++;
	return *planes;
}

static inline void planes_release(struct planes *planes)
{
	for (int i = 0; i < planes->count; i++) {
		if (planes->list[i].buffer)
			planes->list[i].buffer->scanned--;
		buffer_unref(planes->list[i].buffer);
	}
	planes->count = 0;
}
