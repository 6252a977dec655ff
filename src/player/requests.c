/* What the commands ask of a player, passed on to its parts. */
#include "base/log.h"
#include "base/path.h"
#include "control/verbs.h"
#include "player/overrides.h"
#include "player/parts.h"

json_t *player_status(const struct player *player)
{
	return status_describe(&(struct status_parts){
		player->unit, player->unit_problems, player->saved, player->frames, player->display,
		player->hours, player->stage, player->playlist, player->idle, player->visitors,
		player->changes, player->supply, player->sounding, player->installs,
		player->media});
}

json_t *player_scenes(const struct player *player)
{
	return status_scenes(player_show(player), stage_current(player->stage));
}

void player_go_to(struct player *player, const char *name, bool direction, struct completion shown)
{
	struct error error;
	census_overrule(player->census);
	if (!playlist_go_to(player->playlist,
			    (struct destination){name, direction ? ASKED_AS_STEP : ASKED_BY_NAME},
			    shown, &error)) {
		complete(shown, error.text);
		return;
	}
	idle_interrupt(player->idle);
}

static void on_unit_changed(void *data)
{
	struct player *player = data;
	hours_configure(player->hours, player->unit);
	playlist_recheck(player->playlist);
	tally_check_day(player_tally(player));
	player_fit_output(player);
}

void player_set(struct player *player, const char *assignment, struct completion shown)
{
	override_key(player->changes, assignment, player->unit,
		     (struct unit_listener){on_unit_changed, player}, shown);
}

void player_save(struct player *player, const char *assignment, struct installer_listener listener)
{
	saves_add(player->saves, assignment, listener);
}

bool player_take_key(struct player *player, const struct configurable *key, const json_t *lines)
{
	if (setup_overrides(player->options, key->name))
		return false;
	configurable_set(key, player->unit, lines, &(struct error){0});
	on_unit_changed(player);
	return true;
}

void player_take_hostname(struct player *player, const char *hostname)
{
	g_free(player->unit->hostname);
	player->unit->hostname = g_strdup(hostname);
	hours_configure(player->hours, player->unit);
	playlist_recheck(player->playlist);
}

void player_await(struct player *player, struct completion shown)
{
	playlist_await(player->playlist, shown);
}

void player_reload(struct player *player, struct completion shown)
{
	supply_reload(player->supply, shown);
}

void player_set_screen(struct player *player, bool on, struct completion shown)
{
	struct error error;
	if (!hours_force(player->hours, on, &error))
		log_problem("%s", error.text);
	playlist_await(player->playlist, shown);
}

void player_notify(struct player *player, const char *text, float progress, struct completion shown)
{
	banner_show(player->banner, text, progress);
	playlist_await(player->playlist, shown);
}

bool player_install(struct player *player, int file, struct installer_listener listener,
		    struct error *error)
{
	return installs_begin(player->installs, file, listener, error);
}

json_t *player_locate(const struct player *player, bool saved)
{
	const struct supply *supply = player->supply;
	g_autofree char *state = path_in_state("."),
			*absolute = g_canonicalize_filename(state, NULL);
	g_autofree char *escaped = g_strescape(saved ? absolute : supply_files(supply), NULL);
	json_t *reply = reply_success(json_string(escaped)), *warnings = json_array();
	for (unsigned i = 0; !saved && i < supply_refusals(supply)->len; i++)
		json_array_append_new(warnings, message_string(supply_refusals(supply)->pdata[i]));
	json_object_set_new(reply, "warnings", warnings);
	return reply;
}

void player_hold(struct player *player, int64_t length)
{
	idle_hold(player->idle, length);
}

void player_inject(struct player *player, struct event event)
{
	event.time = timebase_present(player->time);
	event.remote = true;
	visitors_deliver(player->visitors, &event, is_lit(player));
}

bool player_capture(struct player *player, int longest_side, struct image *image,
		    struct error *error)
{
	if (!stage_is_open(player->stage))
		return error_set(error, "there is no screen yet");
	frames_request(
		player->frames); /* it takes the layers' damage, which the screen must have too */
	return display_capture(player->display, stage_stack(player->stage),
			       !hours_why_dark(player->hours), longest_side, image, error);
}

void player_pin(struct player *player, int index)
{
	visitors_cancel(player->visitors, ROLE_CURSOR);
	playlist_pin(player->playlist, index);
}

struct scene *player_rehearse(struct player *player, const struct show *show, int index,
			      int zone_count)
{
	return stage_rehearse(player->stage, player->loop, show, index, zone_count,
			      player->options->since);
}

sd_event *player_loop(const struct player *player)
{
	return player->loop;
}

const struct options *player_options(const struct player *player)
{
	return player->options;
}

struct tally *player_tally(const struct player *player)
{
	return census_tally(player->census);
}

const struct unit *player_unit(const struct player *player)
{
	return player->unit;
}

const GPtrArray *player_unit_problems(const struct player *player)
{
	return player->unit_problems;
}

const struct show *player_show(const struct player *player)
{
	return playlist_show(player->playlist);
}

struct player_facts player_facts(const struct player *player)
{
	const struct scene *current = stage_current(player->stage);
	return (struct player_facts){player->time,
				     display_output(player->display),
				     display_gfx(player->display),
				     current ? current->index : -1,
				     playlist_position(player->playlist),
				     stage_incoming(player->stage) != NULL,
				     player->has_failed || playlist_has_lost_zone(player->playlist),
				     display_frames_drawn(player->display),
				     frames_presented(player->frames)};
}

void player_step(struct player *player, int64_t now)
{
	frames_step(player->frames, now);
}

void player_read_screen(struct player *player, struct image *image)
{
	display_read(player->display, image);
}

struct replay *player_replay(struct player *player, struct replay *replay)
{
	return visitors_replay(player->visitors, replay);
}

void player_watch_frames(struct player *player, void (*shown)(void *, struct frame_report),
			 void *data)
{
	player->frame_watcher = shown;
	player->watcher_data = data;
}
