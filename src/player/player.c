/* Makes the parts, and carries each one's news to the others. */
#include "player/parts.h"

#include <signal.h>

#include "base/log.h"
#include "base/problems.h"
#include "media/media.h"
#include "stage/transition.h"
#include "ui/overlays.h"

/* Until then the screen keeps what it had, even a console, unless the wait is known to be long. */
#define LONGEST_FIRST_LOAD (2 * SECOND)
#define UNDISTURBED (3 * SECOND)

static bool is_live(const struct player *player)
{
	return player->options->command == COMMAND_PLAY && !player->options->preview;
}

static void wake(void *data)
{
	frames_request(((struct player *)data)->frames);
}

static void begin(struct player *player)
{
	frames_begin(player->frames);
	visitors_begin(player->visitors);
	/* A technician with no laptop at hand reads the screen. */
	const GPtrArray *lists[] = {player->unit_problems, supply_refusals(player->supply),
				    player_show(player)->errors};
	for (int i = playlist_is_empty(player->playlist) ? 0 : 2; i >= 0 && is_live(player); i--)
		if (lists[i]->len > 0)
			banner_show_problem(player->banner, lists[i]->pdata[0]);
}

/* The frame loop's steps. */

static void read_input(void *data)
{
	struct player *player = data;
	display_read_input(player->display);
	visitors_play(player->visitors, is_lit(player));
}

static int64_t plan(void *data)
{
	struct player *player = data;
	int64_t wake_at = hours_update(player->hours);
	if (!stage_is_open(player->stage))
		return wake_at;
	bool at_once = (player->time->virtual && !player->options->unwaiting) ||
		       !scene_is_drawable(stage_current(player->stage));
	if (at_once)
		stage_warm_at_once(player->stage);
	if (media_upload(player->media, at_once))
		wake_at = player->time->now;
	int64_t idle_wake = idle_update(player->idle, is_lit(player));
	int64_t playlist_wake = playlist_update(player->playlist, is_lit(player));
	return MIN(wake_at, MIN(idle_wake, playlist_wake));
}

static int64_t update(void *data, bool *waiting)
{
	struct player *player = data;
	const struct timebase *time = player->time;
	if (!stage_is_open(player->stage))
		return NEVER;
	int64_t wake_at = stage_advance(player->stage, playlist_holds(player->playlist), waiting);
	*waiting &= !player->options->unwaiting;
	census_update(player->census, is_lit(player));
	bool opened = stage_current(player->stage) &&
		      !transition_is_running(stage_overlay(player->stage, ROLE_TRANSITION));
	if (!time->begun && (opened || playlist_is_empty(player->playlist)))
		begin(player);
	if (!time->begun && time->now < time->began + LONGEST_FIRST_LOAD)
		wake_at = MIN(wake_at, time->began + LONGEST_FIRST_LOAD);
	if (player->options->full_redraw && is_lit(player))
		return time->now;
	return MIN(wake_at, visitors_wake(player->visitors));
}

/* While the scene on screen reloads or is replaced, its last picture stays. */
static bool has_picture(const struct player *player)
{
	const struct scene *current = stage_current(player->stage);
	if (current || playlist_is_empty(player->playlist))
		return current ? scene_is_drawable(current)
			       : notice_is_ready(stage_overlay(player->stage, ROLE_NOTICE));
	return !player->time->virtual &&
	       (player->time->now >= player->time->began + LONGEST_FIRST_LOAD ||
		scene_is_slow_to_come(stage_incoming(player->stage)));
}

static bool draw(void *data)
{
	struct player *player = data;
	bool drawn = false;
	if (stage_is_open(player->stage) && is_lit(player) && has_picture(player)) {
		struct stack stack = stage_stack(player->stage);
		for (int i = 0; player->options->full_redraw && i < stack.count; i++)
			damage_add_all(&stack.layers[i]->damage);
		drawn = display_present(player->display, stack);
	}
	if (stage_is_open(player->stage))
		stage_warm(player->stage, drawn);
	playlist_answer(player->playlist);
	return drawn;
}

static void on_shown(void *data, struct frame_report report)
{
	struct player *player = data;
	if (player->frame_watcher)
		player->frame_watcher(player->watcher_data, report);
	if (report.follows_on)
		stage_judge_frame(player->stage, report.cost,
				  player->time->now - idle_audience(player->idle).last_visit >
					  UNDISTURBED);
}

/* The backend's news. */

static void on_asset(void *data)
{
	stage_nudge(((struct player *)data)->stage);
	wake(data);
}

void player_fit_output(void *data)
{
	struct player *player = data;
	int turns = (int)unit_value(player->unit, SECTION_DISPLAY, DISPLAY_ROTATE)->number;
	const struct output *output = display_output(player->display);
	frames_set_screen(player->frames, output->refresh, output->queues);
	if (!player->options->preview)
		sounding_configure(player->sounding, output);
	if (display_fit(player->display, turns)) {
		if (!player->media) {
			player->media = media_create(player->loop, display_gfx(player->display),
						     on_asset, player);
			media_set_scanout(player->media, output->scanout);
			media_set_speaker(player->media, sounding_speaker(player->sounding));
			stage_open(player->stage, player->display, player->media,
				   playlist_zone_listener(player->playlist));
			service_attach(&player->service);
		}
		player->bounds = display_bounds(player->display);
		stage_configure(player->stage, player->unit);
	}
	visitors_configure(player->visitors, player->unit, player->bounds);
	wake(player);
}

static void on_frame_done(void *data, int64_t shown_at, bool next_ready)
{
	frames_shown(((struct player *)data)->frames, shown_at, next_ready);
}

static void on_input(void *data, const struct device_event *device)
{
	visitors_report(((struct player *)data)->visitors, device, is_lit(data));
}

static void on_closed(void *player)
{
	sd_event_exit(player_loop(player), 0);
}

static void on_lost(void *player)
{
	sd_event_exit(player_loop(player), PLAYER_CARD_LOST);
}

/* The hours', the stage's, the playlist's and the idle's. */

static void on_power(void *data, bool on)
{
	display_set_power(((struct player *)data)->display, on);
}

static void on_clock_changed(void *data)
{
	struct player *player = data;
	playlist_recheck(player->playlist);
	tally_check_day(census_tally(player->census));
}

static void on_leaving(void *data)
{
	visitors_cancel(((struct player *)data)->visitors, ROLE_WIDGET);
}

static void on_arrived(void *data, const struct scene *scene)
{
	struct player *player = data;
	playlist_arrived(player->playlist, scene);
	census_scene_arrived(player->census, scene);
	idle_scene_arrived(player->idle);
}

static void on_failed(void *data, const struct scene *scene)
{
	struct player *player = data;
	player->has_failed = true;
	playlist_failed(player->playlist, scene);
}

static struct audience audience(void *data)
{
	return idle_audience(((struct player *)data)->idle);
}

static void on_adopted(void *data, const struct show *before)
{
	struct player *player = data;
	const struct show *show = player_show(player);
	sounding_meet_show(player->sounding, show);
	if (before)
		idle_meet_show(player->idle, before);
	census_overrule(player->census);
	if (!player->unit_problems->len && !show->errors->len)
		banner_drop_problem(player->banner);
	if (player->options->command != COMMAND_CHECK && !player->options->preview) {
		problems_log(show->errors);
		problems_log(show->warnings);
	}
}

static bool on_stranded(void *data, const char *cause)
{
	struct player *player = data;
	/* Later on, the scenes are tried again, and an older show is no better than waiting. */
	return player->has_failed && !player->time->begun && supply_rescue(player->supply, cause);
}

static void on_notice(void *data, const char *cause)
{
	struct player *player = data;
	notice_set_cause(stage_overlay(player->stage, ROLE_NOTICE), unit_name(player->unit), cause);
}

static void on_phantom(void *data, const struct event *event)
{
	visitors_deliver(((struct player *)data)->visitors, event, true);
}

static void on_phantom_ended(void *data)
{
	visitors_cancel(((struct player *)data)->visitors, ROLE_PHANTOM);
}

static const struct show *load_show(void *data, const char *path)
{
	struct player *player = data;
	const struct show *show = show_load(path, &setup_catalog);
	saved_apply(player->saved, &show);
	setup_show(player->options, player->unit, &show, &(struct error){0});
	return show;
}

static json_t *status_for_service(void *player)
{
	return player_status(player);
}

static bool make_parts(struct player *player, struct error *error)
{
	const struct options *options = player->options;
	struct hours_setup hours = {
		is_live(player), options->command == COMMAND_BENCH, 0, on_power, on_clock_changed,
		player};
	g_autoptr(GTimeZone) zone = options->time ? unit_time_zone(player->unit) : NULL;
	if (zone && !hours_parse_time(options->time, zone, &hours.virtual_start, error))
		return false;
	player->hours = hours_create(player->loop, player->time, hours);
	hours_configure(player->hours, player->unit);
	if (is_live(player)) {
		g_autofree char *show =
			options->operand ? g_canonicalize_filename(options->operand, NULL) : NULL;
		player->guard = crash_guard_open(show ? show : "");
	}
	player->saved = saved_create(!player->time->virtual);
	player->stage = stage_create(
		player->time, player->hours, player->guard,
		(struct stage_listener){on_leaving, on_arrived, on_failed, wake, player});
	player->sounding = sounding_create(player->loop, player->unit, player->stage);
	player->banner = banner_create(player->loop, player->stage, player->frames);
	player->playlist =
		playlist_create(player->time, player->stage, player->hours, player->guard,
				(struct playlist_listener){audience, on_adopted, on_stranded,
							   on_notice, wake, player});
	if (options->preview) {
		hours_preview(player->hours, NULL);
		playlist_preview(player->playlist);
	}
	player->idle = idle_create(player->time, player->stage, player->playlist,
				   (struct idle_listener){on_phantom, on_phantom_ended, player});
	player->census = census_create((struct census_setup){is_live(player) ? player->loop : NULL,
							     player->time, player->hours,
							     player->stage, player->playlist});
	player->changes = changes_create(player->loop, player->playlist);
	player->supply = supply_create((struct supply_setup){
		player->loop, player->changes, options->operand, options->command == COMMAND_RENDER,
		is_live(player), &player->bounds, load_show, player, player->playlist});
	if (is_live(player)) {
		player->installs = installs_create(player->loop, &player->bounds, player->supply,
						   player->playlist, player->hours);
		player->saves = saves_create(player->installs, player->playlist, player->unit);
	}
	changes_run(player->changes);
	/* A --set is not to blame if another show has to stand in for the one that it was for. */
	const struct show *show = show_ref(player_show(player));
	bool fine = setup_show(options, player->unit, &show, error) ||
		    supply_refusals(player->supply)->len > 0;
	show_unref(show);
	if (!fine || !options->scene || show_length(player_show(player)) == 0)
		return fine;
	int first = show_find(player_show(player), options->scene, error);
	playlist_set_home(player->playlist, first);
	return first >= 0;
}

static bool open_screen(struct player *player, const struct backend_type *backend,
			struct error *error)
{
	const struct options *options = player->options;
	struct replay *replay = options->input ? replay_load(options->input, error) : NULL;
	struct recorder *recorder =
		options->record ? recorder_create(options->record, error) : NULL;
	player->visitors = visitors_create((struct visitors_setup){player->frames, player->hours,
								   player->stage, player->playlist,
								   player->idle, player->census},
					   recorder, replay);
	if ((options->input && !replay) || (options->record && !recorder))
		return false;
	player->service = (struct service){player->unit,     player->saved,   player->stage,
					   player->visitors, player->changes, status_for_service,
					   player,           player->loop};
	struct options sized = setup_size(*options, player->unit, player_show(player));
	struct backend_config config = setup_backend(&sized, player->unit, !player->time->virtual);
	struct backend_listener listener = {player_fit_output, on_frame_done, on_input,
					    on_closed,         on_lost,       player};
	player->display =
		display_create(player->loop, backend, &config, options->like, &listener, error);
	/* On the virtual clock the loop turns only when something loads: take the first output
	 * here. */
	while (player->display && player->time->virtual && !display_gfx(player->display))
		sd_event_run(player->loop, UINT64_MAX);
	return player->display != NULL;
}

/* Before Mesa starts its threads, for they inherit the mask. */
static void exit_on_signals(sd_event *loop)
{
	static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
	sigset_t signals;
	sigemptyset(&signals);
	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
		sigaddset(&signals, numbers[i]);
		sigprocmask(SIG_BLOCK, &signals, NULL);
		sd_event_add_signal(loop, NULL, numbers[i], NULL, NULL);
	}
}

struct player *player_create(const struct options *options, const struct backend_type *backend)
{
	sd_event *loop;
	int result = sd_event_new(&loop);
	if (result < 0) {
		log_problem("no event loop: %s", g_strerror(-result));
		return NULL;
	}
	bool virtual = backend == &headless_backend && options->command != COMMAND_PLAY;
	signal(SIGPIPE, SIG_IGN);
	if (!virtual)
		exit_on_signals(loop);
	struct player *player = g_new(struct player, 1);
	*player = (struct player){options, loop, .unit_problems = problems_create()};
	player->frames = frames_create(
		loop, virtual ? clock_from_seconds(options->start) : NEVER,
		(struct frame_listener){read_input, plan, update, draw, on_shown, player});
	player->time = frames_time(player->frames);
	player->unit = setup_unit(options, player->unit_problems);
	struct error error;
	if (player->unit && make_parts(player, &error) &&
	    (options->quick || open_screen(player, backend, &error)))
		return player;
	if (player->unit)
		log_problem("%s", error.text);
	player_destroy(player);
	return NULL;
}

void player_destroy(struct player *player)
{
	if (!player)
		return;
	changes_destroy(player->changes);
	installs_destroy(player->installs);
	saves_destroy(player->saves);
	supply_destroy(player->supply);
	visitors_destroy(player->visitors);
	census_destroy(player->census);
	idle_destroy(player->idle);
	crash_guard_close(player->guard);
	stage_destroy(player->stage);
	playlist_destroy(player->playlist);
	media_destroy(player->media);
	sounding_destroy(player->sounding);
	display_destroy(player->display);
	hours_destroy(player->hours);
	frames_destroy(player->frames);
	saved_destroy(player->saved);
	unit_destroy(player->unit);
	g_ptr_array_unref(player->unit_problems);
	banner_destroy(player->banner);
	sd_event_unref(player->loop);
	g_free(player);
}
