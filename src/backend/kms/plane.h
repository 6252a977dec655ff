/* A card's planes, and the framebuffers that they show. */
#pragma once

#include "backend/kms/card.h"
#include "backend/planes.h"

enum plane_property {
	PLANE_FB_ID,
	PLANE_CRTC_ID,
	PLANE_SRC_X,
	PLANE_SRC_Y,
	PLANE_SRC_W,
	PLANE_SRC_H,
	PLANE_CRTC_X,
	PLANE_CRTC_Y,
	PLANE_CRTC_W,
	PLANE_CRTC_H,
	PLANE_ROTATION,
	PLANE_ALPHA,
	PLANE_BLEND,
	PLANE_ENCODING,
	PLANE_RANGE,
	PLANE_PROPERTIES,
};

struct card_plane {
	uint32_t id;
	uint32_t properties[PLANE_PROPERTIES]; /* 0 where it has none */
	/* The numbers of its enumerations' values; -1 where it has none. */
	int premultiplied, encodings[YUV_MATRICES], ranges[2];
};

/* The primary, and then overlays that lie above it. Gives how many; 0 with no primary. */
int card_planes_find(const struct card *card, int crtc_index, struct card_plane found[MAX_PLANES]);
bool card_plane_takes(const struct card *card, uint32_t id, uint32_t format);
/* False if the plane has no way to show it so. `place` is in the mode's pixels. */
bool card_plane_show(const struct card_plane *plane, drmModeAtomicReq *atomic, uint32_t crtc,
		     uint32_t framebuffer, const struct plane *shown, struct rect place);
void card_plane_hide(const struct card_plane *plane, drmModeAtomicReq *atomic);

/* Made once, and lasts as long as the buffer does, which the card must outlive. 0 if refused. */
uint32_t card_framebuffer(const struct card *card, struct buffer *buffer);
/* For a buffer_maker whose data is the card. */
int card_make_buffer(const void *data, uint32_t *pitch, uint32_t rows);
