/* A player, as the commands see it. Call between frames, from the event loop. */
#pragma once

#include "base/completion.h"
#include "compose/frame.h"
#include "gfx/warmth.h"
#include "input/gesture.h"
#include "player/installer.h"
#include "player/options.h"
#include "player/setup.h"
#include "show/configurable.h"
#include "visits/tally.h"

/* What its loop ends with when the graphics card has gone; after a signal, it is 0. */
enum { PLAYER_CARD_LOST = 75 };

struct player;

/* Reads the unit and the show, and opens the backend. Logs why it fails. On the real clock, SIGINT,
 * SIGTERM and SIGHUP end its loop, so that the console is given back. */
struct player *player_create(const struct options *options, const struct backend_type *backend);
/* Takes NULL. Nothing more is completed. */
void player_destroy(struct player *player);

sd_event *player_loop(const struct player *player);
const struct options *player_options(const struct player *player);
struct tally *player_tally(const struct player *player);
const struct unit *player_unit(const struct player *player);
const GPtrArray *player_unit_problems(const struct player *player);
const struct show *player_show(const struct player *player);
/* Both return a new reference. */
json_t *player_status(const struct player *player);
/* [{name, type, current, controls: [{key: "car.fluid.hue", label, help, type, value, min, max,
 * choices}]}]; only the current scene has controls. */
json_t *player_scenes(const struct player *player);

/* Takes a value that `configure` has saved. False if the command line overrides it. */
bool player_take_key(struct player *player, const struct configurable *key, const json_t *lines);
/* The system has a new name, and perhaps a new time zone. */
void player_take_hostname(struct player *player, const char *hostname);

/* Each of these is completed when the screen shows the change, or with why it will not. */

/* Changes nothing more. */
void player_await(struct player *player, struct completion shown);
/* A scene's name, or "next", "previous", "back" or "home"; as a `direction`, only the latter. */
void player_go_to(struct player *player, const char *name, bool direction, struct completion shown);
/* "NAME.KEY=VALUE" */
void player_set(struct player *player, const char *assignment, struct completion shown);
/* On failure the last good show plays on. */
void player_reload(struct player *player, struct completion shown);
/* Overrides the opening hours until they next switch. */
void player_set_screen(struct player *player, bool on, struct completion shown);
/* A banner over the show; NULL takes it away. `progress` is 0 to 1, or negative for none. */
void player_notify(struct player *player, const char *text, float progress,
		   struct completion shown);
/* As installs_begin(). */
bool player_install(struct player *player, int file, struct installer_listener listener,
		    struct error *error);
void player_save(struct player *player, const char *assignment, struct installer_listener listener);
/* A reply whose result is the path, escaped by g_strescape(), of the files that play; or with
 * `saved`, of the state folder. */
json_t *player_locate(const struct player *player, bool saved);

/* As idle_hold(). */
void player_hold(struct player *player, int64_t length);
/* Input from afar. `at` is in fractions of the view; the time is filled in. */
void player_inject(struct player *player, struct event event);
/* As display_capture(). */
bool player_capture(struct player *player, int longest_side, struct image *image,
		    struct error *error);

/* For an editor's preview. */

/* Shows this zone, whatever its `when`; "" for none. */
void player_favour(struct player *player, const char *zone, struct completion shown);
/* {scene, language, playing, loading, errors, warnings, picture, zones: [{name, box}]}, with places
 * in fractions of the screen. */
json_t *player_describe_preview(const struct player *player);

/* For rendering, checking and timing. */

struct player_facts {
	const struct timebase *time;
	const struct output *output;
	struct gfx *gfx; /* NULL until there is a card */
	/* Indices into the show: the scene on screen, or -1; and that or the one on its way. */
	int scene, position;
	bool loading;
	bool has_failed;       /* any scene, so far */
	uint64_t frames_drawn; /* by GL */
	uint64_t frames_shown; /* by any means */
};

struct player_facts player_facts(const struct player *player);
/* As frames_step(). */
void player_step(struct player *player, int64_t now);
/* As display_read(). */
void player_read_screen(struct player *player, struct image *image);
/* Goes to this scene, and stays. */
void player_pin(struct player *player, int index);
/* Plays these gestures, or none, from now. Hands back those that it had. */
struct replay *player_replay(struct player *player, struct replay *replay);
void player_watch_frames(struct player *player, void (*shown)(void *, struct frame_report),
			 void *data);
/* As stage_rehearse(). Blocks. */
struct scene *player_rehearse(struct player *player, const struct show *show, int index,
			      int zone_count);
