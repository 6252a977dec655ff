/* What a file holds that is not drawn. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum omission {
	OMITS_BROKEN_FACES,
	OMITS_POINTS_AND_LINES,
	OMITS_CURVED_SURFACES,
	OMITS_ANIMATION,
	OMITS_JOINTS,
	OMITS_SHORT_ATTRIBUTE,
	OMITS_NORMAL_MAP,
	OMITS_BUMP_MAP,
	OMITS_OCCLUSION_MAP,
	OMITS_GLOSS_MAP,
	OMITS_CUTOUT_MAP,
	OMITS_STRAY_MAP,
	OMITS_UNPLACED_MAP,
	OMITS_SEAMS,
	OMITS_TEXTURES,
	OMITS_MATERIALS,
	OMISSION_COUNT
};

/* Zeroed means none. */
struct omissions {
	uint32_t kinds;     /* a bit for each */
	bool spares_finish; /* what only shades it is not missed */
	GPtrArray *others;  /* in words */
};

void omissions_finish(struct omissions *omissions);
/* Takes over `words`, which can follow "without". */
void omissions_add(struct omissions *omissions, char *words);
/* All of them in words, to follow "without"; those that do not fit are counted. */
void omissions_list(const struct omissions *omissions, char *list, size_t room);
