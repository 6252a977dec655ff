/* What a player is made of: for player.c, which wires it, and the files that serve its commands. */
#pragma once

#include "player/banner.h"
#include "player/player.h"
#include "player/saves.h"
#include "player/service.h"
#include "player/status.h"

struct player {
	const struct options *options;
	sd_event *loop;
	struct unit *unit;
	GPtrArray *unit_problems;
	struct saved *saved;
	struct crash_guard *guard; /* only when playing, as is the next */
	struct installs *installs;
	struct saves *saves;

	struct frames *frames;
	const struct timebase *time;
	struct display *display; /* NULL in a quick check */
	struct rect bounds;
	struct media *media;
	struct sounding *sounding;
	struct hours *hours;
	struct stage *stage;
	struct playlist *playlist;
	struct idle *idle;
	struct census *census;
	struct visitors *visitors;
	struct changes *changes;
	struct supply *supply;
	struct service service;
	struct banner *banner;

	bool has_failed;
	void (*frame_watcher)(void *data, struct frame_report report);
	void *watcher_data;
};

static inline bool is_lit(const struct player *player)
{
	return display_output(player->display)->active;
}

/* The screen has changed, or the settings for it. */
void player_fit_output(void *data);
