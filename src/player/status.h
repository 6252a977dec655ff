/* What a player says of itself: what each of its parts does, put together. */
#pragma once

#include "player/installs.h"
#include "player/saved.h"
#include "player/sounding.h"
#include "player/visitors.h"

struct status_parts {
	const struct unit *unit;
	const GPtrArray *unit_problems;
	const struct saved *saved;
	const struct frames *frames;
	const struct display *display;
	const struct hours *hours;
	const struct stage *stage;
	const struct playlist *playlist;
	const struct idle *idle;
	const struct visitors *visitors;
	const struct changes *changes;
	const struct supply *supply;
	struct sounding *sounding;
	const struct installs *installs; /* or NULL */
	const struct media *media;       /* likewise */
};

json_t *status_describe(const struct status_parts *parts);
/* As player_scenes(). `current` may be NULL. */
json_t *status_scenes(const struct show *show, const struct scene *current);
