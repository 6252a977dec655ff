#include "player/supply.h"

#include <stdlib.h>

#include "base/alarm.h"
#include "base/backoff.h"
#include "base/log.h"
#include "base/path.h"
#include "base/problems.h"
#include "control/verbs.h"
#include "player/keeper.h"
#include "player/uses.h"
#include "player/watch.h"
#include "store/store.h"

enum { MOST_RETRIES = 6 };

/* Why the show is to be read again, though nothing has changed. */
enum follow_up { NO_FOLLOW_UP, RETRY, SETTLE };

struct supply {
	struct supply_setup setup;
	char *named; /* absolute */
	struct shelf *shelf;
	struct keeper *keeper; /* these two only when live */
	struct watch *watch;

	bool is_named;
	char *path;
	char *copy;    /* the last good one, while that is what plays */
	bool with_ini; /* what plays has a show.ini */
	GPtrArray *refusals;
	const struct show *last_read; /* of the named one: it may lack a file that is yet to come */

	sd_event_source *later;
	enum follow_up follow_up;
	struct backoff backoff;
	enum { NOT_TRIED, RESCUING, TRIED } rescue;
};

/* The first three are someone's doing. */
enum reason { FOLLOW, DEMAND, SWITCH, AGAIN, RECONSIDER, RESCUE };

/* One reading. Where the named SHOW is refused, it goes on to look for the next best. */
struct attempt {
	struct supply *supply;
	enum reason reason;
	struct completion shown;
	bool named, settled;
	bool falling_back;
	bool proposed;
	enum follow_up follow_up;
	bool files_gone;  /* the show that plays has lost its own */
	bool ini_missing; /* and so a bare folder was refused */
	const struct show *refused;
	char *path, *copy;
	bool with_ini;
	GPtrArray *problems;
	struct retouch retouch;
};

static const struct show *load(const struct supply *supply, const char *path)
{
	return supply->setup.load(supply->setup.data, path);
}

static bool has_playable_scene(const struct show *show)
{
	for (int i = 0; i < show_length(show); i++)
		if (show_scene(show, i)->type)
			return true;
	return false;
}

static bool shares_files(const struct show *bare, const char *folder)
{
	for (int i = 0; i < show_length(bare); i++) {
		g_autofree char *path = g_build_filename(folder, show_scene(bare, i)->file, NULL);
		if (g_file_test(path, G_FILE_TEST_EXISTS))
			return true;
	}
	return false;
}

/* Without its show.ini a folder plays every file in it, and so also those that were held back. */
static bool lacks_ini(struct attempt *attempt, const struct show *bare, const struct show *playing)
{
	struct supply *supply = attempt->supply;
	struct error damage;
	g_autofree char *copy = keeper_copy(supply->keeper, &damage);
	const struct show *last = supply->is_named && playing && playing->file ? show_ref(playing)
				  : copy                                       ? load(supply, copy)
									       : NULL;
	bool held_back = last && last->file && show_holds_back(last);
	bool outdated = last == playing && !supply->copy && !keeper_is_current(supply->keeper);
	bool shares = last && last->file && (outdated || !copy || shares_files(bare, copy));
	bool never = last ? held_back && shares : damage.text[0] && !attempt->settled;
	show_unref(last);
	if (never)
		problems_note(attempt->problems,
			      "show.ini is missing, and it held scenes back; put it back");
	if (never || attempt->settled || (!held_back && !shares))
		return never;
	attempt->follow_up = SETTLE;
	problems_note(
		attempt->problems,
		"show.ini is missing; unless it is back in a minute, the files play as they are");
	return true;
}

static const struct show *read_named(struct attempt *attempt, const struct show *playing)
{
	struct supply *supply = attempt->supply;
	const struct show *show = load(supply, playing ? supply->named : supply->setup.named);
	if (!supply->keeper)
		return show;
	show_replace(&supply->last_read, show_ref(show));
	problems_append(attempt->problems, show->errors);
	attempt->files_gone = !show->file && show_length(show) == 0;
	attempt->ini_missing = !show->file && show_length(show) > 0 &&
			       g_file_test(supply->named, G_FILE_TEST_IS_DIR) &&
			       lacks_ini(attempt, show, playing);
	if (attempt->problems->len == 0)
		return show;
	attempt->refused = show;
	return NULL;
}

/* Whether the older show might play a scene that has been held back since. */
static bool would_reveal(const struct show *older, const struct show *playing)
{
	for (int i = 0; playing && i < show_section_count(playing); i++) {
		const struct show_scene *scene = show_scene(playing, i);
		int same = scene->when || scene->held_back
				   ? show_find_section(older, scene->name, NULL)
				   : -1;
		if (same >= 0 && !show_scene_equal(scene, show_scene(older, same)))
			return true;
	}
	return false;
}

static const struct show *read_copy(struct attempt *attempt, const struct show *playing)
{
	struct supply *supply = attempt->supply;
	struct error damage;
	g_autofree char *copy = keeper_copy(supply->keeper, &damage);
	if (damage.text[0])
		problems_note(attempt->problems, damage.text);
	bool on_files = playing && supply->is_named && !supply->copy && !playing->errors->len;
	const struct show *show = NULL;
	if (copy && on_files && keeper_is_current(supply->keeper)) {
		/* The same version, so the scene on screen goes on undisturbed. */
		g_autofree char *folder = g_file_test(copy, G_FILE_TEST_IS_REGULAR)
						  ? g_path_get_dirname(copy)
						  : g_strdup(copy);
		g_autofree char *real = realpath(folder, NULL);
		show = show_move(playing, real ? real : folder);
	} else if (copy && g_strcmp0(copy, supply->copy) != 0 &&
		   (!on_files || attempt->files_gone)) {
		/* An older version is only better than no files at all. */
		show = load(supply, copy);
		if (show->errors->len > 0 || (on_files && would_reveal(show, playing)))
			show_replace(&show, NULL);
	}
	if (show)
		attempt->copy = g_steal_pointer(&copy);
	return show;
}

/* With nothing better at hand, as much of the refused show as can play. */
static const struct show *make_do(const struct attempt *attempt, const struct show *playing)
{
	const struct show *refused = attempt->refused;
	if (!refused || attempt->reason == SWITCH || (playing && playing->errors->len == 0))
		return NULL;
	if (attempt->ini_missing)
		return playing ? NULL
			       : show_refuse(refused->folder, NULL, attempt->problems->pdata[0]);
	return !playing || has_playable_scene(refused) || !has_playable_scene(playing)
		       ? show_ref(refused)
		       : NULL;
}

static const struct show *read_installed(struct attempt *attempt)
{
	struct supply *supply = attempt->supply;
	if (supply->setup.demo)
		return load(supply, attempt->path = path_installed("assets/demo"));
	const struct show *show = shelf_choose(supply->shelf, &attempt->path, attempt->problems);
	if (attempt->reason == SWITCH && attempt->problems->len > 0)
		show_replace(&show, NULL);
	return show;
}

static bool build(void *data, const struct show *playing, struct proposal *proposal,
		  struct error *error)
{
	struct attempt *attempt = data;
	struct supply *supply = attempt->supply;
	if (attempt->reason != SWITCH)
		attempt->named = supply->is_named;
	if (!attempt->named && attempt->reason == RESCUE)
		return true;
	if (!attempt->named)
		proposal->show = read_installed(attempt);
	else if (!attempt->falling_back)
		proposal->show = read_named(attempt, playing);
	else if (!(proposal->show = read_copy(attempt, playing)))
		proposal->show = make_do(attempt, playing);
	if (!proposal->show)
		return error_set(error, "%s", (char *)attempt->problems->pdata[0]);
	if (attempt->retouch.apply && !attempt->falling_back)
		attempt->retouch.apply(attempt->retouch.data, playing, &proposal->show);
	attempt->with_ini = proposal->show->file != NULL;
	proposal->is_changed = attempt->reason <= SWITCH && !attempt->falling_back;
	if (attempt->reason == RECONSIDER && !attempt->named &&
	    g_str_equal(attempt->path, supply->path))
		show_replace(&proposal->show, NULL);
	attempt->proposed = proposal->show != NULL;
	return true;
}

static void set_refusals(struct supply *supply, const struct attempt *attempt, bool failed)
{
	g_autoptr(GPtrArray) before = supply->refusals;
	supply->refusals = problems_create();
	if (failed || attempt->copy || !attempt->named)
		problems_sample(supply->refusals, attempt->problems);
	if (failed || attempt->copy)
		problems_note(supply->refusals, "the last good show plays on");
	for (unsigned i = 0; i < supply->refusals->len; i++)
		if (!problems_has(before, supply->refusals->pdata[i]))
			log_problem("%s", (char *)supply->refusals->pdata[i]);
}

static void take(struct supply *supply, struct attempt *attempt)
{
	bool first = !supply->path;
	g_free(supply->path);
	g_free(supply->copy);
	supply->path =
		g_canonicalize_filename(attempt->named ? supply->named : attempt->path, NULL);
	supply->copy = g_strdup(attempt->copy);
	supply->is_named = attempt->named;
	supply->with_ini = attempt->with_ini;
	if (supply->watch)
		watch_follow(supply->watch, supply->path);
	if (supply->keeper && !attempt->copy)
		keeper_outdate(supply->keeper);
	if (!first && !attempt->falling_back)
		log_info("now playing %s", supply->path);
}

static void plan_follow_up(struct supply *supply, enum follow_up follow_up)
{
	int64_t now = clock_now();
	bool given_up = follow_up == RETRY && supply->backoff.failures >= MOST_RETRIES;
	supply->follow_up = supply->setup.live && !given_up ? follow_up : NO_FOLLOW_UP;
	alarm_set(supply->later, supply->follow_up == RETRY
					 ? now + backoff_fail(&supply->backoff, now)
				 : supply->follow_up == SETTLE ? now + SETTLING
							       : NEVER);
}

static bool on_swapped(void *data, const char *failure)
{
	struct attempt *attempt = data;
	struct supply *supply = attempt->supply;
	bool would_not_load = failure && attempt->proposed;
	if (would_not_load)
		problems_note(attempt->problems, failure);
	else if (attempt->proposed)
		take(supply, attempt);
	attempt->proposed = false;
	/* The cause may be a passing one, such as a decoder that was killed. */
	if (would_not_load || (attempt->reason == RESCUE && attempt->copy))
		attempt->follow_up = RETRY;
	if (failure && attempt->named && supply->keeper && !attempt->falling_back) {
		keeper_hold(supply->keeper);
		return attempt->falling_back = true;
	}
	if (attempt->reason == RESCUE)
		supply->rescue = TRIED;
	/* Whoever sent a show from elsewhere is told; nothing is wrong with the one that plays. */
	if (attempt->reason == SWITCH && failure)
		return false;
	if (attempt->reason != RECONSIDER || attempt->follow_up)
		plan_follow_up(supply, attempt->follow_up);
	if (attempt->reason == RESCUE && !attempt->copy)
		return false;
	set_refusals(supply, attempt, failure != NULL);
	return false;
}

/* Not before now, so that neither slows the show's coming. */
static void look_after_show(struct supply *supply, const struct attempt *attempt)
{
	if (!supply->setup.live || attempt->reason == RECONSIDER)
		return;
	if (!supply->is_named || attempt->reason == SWITCH)
		shelf_verify(supply->shelf);
	if (supply->is_named && !attempt->falling_back && supply->refusals->len == 0)
		keeper_keep(supply->keeper, attempt->settled, supply->with_ini);
}

static void on_shown(void *data, const char *failure)
{
	const struct attempt *attempt = data;
	look_after_show(attempt->supply, attempt);
	/* That something else could be played does not make a reload a success. */
	if (!failure && attempt->reason != SWITCH && attempt->problems->len > 0)
		failure = attempt->problems->pdata[0];
	complete(attempt->shown, failure);
}

static void attempt_destroy(void *data)
{
	struct attempt *attempt = data;
	show_unref(attempt->refused);
	g_ptr_array_unref(attempt->problems);
	g_free(attempt->path);
	g_free(attempt->copy);
	g_free(attempt);
}

static void submit(struct supply *supply, struct attempt attempt)
{
	attempt.supply = supply;
	if (!attempt.problems)
		attempt.problems = problems_create();
	if (attempt.reason <= SWITCH)
		supply->backoff.failures = 0;
	changes_submit(
		supply->setup.changes,
		(struct change){build, on_swapped, on_shown, attempt_destroy,
				g_memdup2(&attempt, sizeof attempt),
				.yields = attempt.reason == FOLLOW || attempt.reason == AGAIN,
				.must_play = attempt.reason == DEMAND});
}

static void on_files_changed(void *supply)
{
	submit(supply, (struct attempt){.reason = FOLLOW});
}

static bool is_used(void *data, const char *folder, const char *name)
{
	const struct supply *supply = data;
	const struct show *playing = playlist_show(supply->setup.playlist);
	return uses_by_name(playing, name) || (folder && uses_unnamed(playing, folder, name)) ||
	       (supply->last_read != playing && uses_by_name(supply->last_read, name));
}

static int on_later(sd_event_source *alarm G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED, void *data)
{
	struct supply *supply = data;
	if (supply->follow_up == SETTLE) {
		submit(supply, (struct attempt){.reason = FOLLOW, .settled = true});
	} else if (!supply->is_named) {
		submit(supply, (struct attempt){.reason = AGAIN});
	} else {
		/* The copy's check tries it out of sight, and on_copied() follows if it passes. */
		keeper_keep(supply->keeper, false, supply->with_ini);
		plan_follow_up(supply, RETRY);
	}
	return 0;
}

static void on_damage_changed(void *supply)
{
	if (!supply_is_named(supply))
		submit(supply, (struct attempt){.reason = RECONSIDER});
}

/* What was refused has passed after all, or broke just as a better copy was being finished. */
static void on_copied(void *data)
{
	struct supply *supply = data;
	if (supply->is_named && supply->refusals->len > 0)
		submit(supply, (struct attempt){.reason = AGAIN});
}

static void on_parts_found(void *data, json_t *parts, int64_t since)
{
	struct supply *supply = data;
	if (supply->is_named)
		watch_parts(supply->watch, parts, since);
}

static const struct show *load_for_shelf(void *supply, const char *path)
{
	return load(supply, path);
}

struct supply *supply_create(struct supply_setup setup)
{
	struct supply *supply = g_new(struct supply, 1);
	*supply = (struct supply){
		setup,
		setup.named ? g_canonicalize_filename(setup.named, NULL) : NULL,
		shelf_create(setup.loop, setup.screen,
			     (struct shelf_listener){load_for_shelf, on_damage_changed, supply}),
		.is_named = setup.named != NULL,
		.refusals = problems_create(),
		.later = alarm_create(setup.loop, on_later, supply),
		.backoff = {2 * SECOND, 600 * SECOND}};
	if (setup.live)
		supply->watch = watch_create(setup.loop, on_files_changed, is_used, supply);
	if (setup.live && setup.named) {
		supply->keeper =
			keeper_create(setup.loop, supply->named, setup.screen,
				      (struct keeper_listener){on_copied, on_parts_found, supply});
		watch_follow(supply->watch, supply->named);
		shelf_read(supply->shelf);
	}
	on_files_changed(supply);
	return supply;
}

void supply_destroy(struct supply *supply)
{
	if (!supply)
		return;
	watch_destroy(supply->watch);
	keeper_destroy(supply->keeper);
	shelf_destroy(supply->shelf);
	sd_event_source_disable_unref(supply->later);
	g_ptr_array_unref(supply->refusals);
	show_unref(supply->last_read);
	g_free(supply->named);
	g_free(supply->path);
	g_free(supply->copy);
	g_free(supply);
}

void supply_reload(struct supply *supply, struct completion shown)
{
	if (supply->watch)
		watch_catch_up(supply->watch);
	shelf_read(supply->shelf);
	submit(supply, (struct attempt){.reason = DEMAND, shown, .settled = true});
}

void supply_switch(struct supply *supply, bool to_named, struct retouch retouch,
		   struct completion shown)
{
	submit(supply, (struct attempt){.reason = SWITCH, shown, to_named, .retouch = retouch});
}

void supply_reread(struct supply *supply, struct retouch retouch, struct completion shown)
{
	watch_catch_up(supply->watch);
	submit(supply, (struct attempt){.reason = DEMAND, shown, .retouch = retouch});
}

bool supply_rescue(struct supply *supply, const char *cause)
{
	if (supply->rescue == NOT_TRIED && supply->keeper && supply->is_named && !supply->copy &&
	    supply->refusals->len == 0) {
		GPtrArray *problems = problems_create();
		problems_note(problems, cause);
		supply->rescue = RESCUING;
		submit(supply, (struct attempt){.reason = RESCUE,
						.falling_back = true,
						.files_gone = true,
						.problems = problems});
	}
	return supply->rescue == RESCUING;
}

const char *supply_path(const struct supply *supply)
{
	return supply->path;
}

const char *supply_files(const struct supply *supply)
{
	return supply->copy ?: supply->path;
}

bool supply_is_named(const struct supply *supply)
{
	return supply->is_named;
}

struct shelf *supply_shelf(const struct supply *supply)
{
	return supply->shelf;
}

const GPtrArray *supply_refusals(const struct supply *supply)
{
	return supply->refusals;
}

void supply_describe(const struct supply *supply, json_t *status, GPtrArray *problems)
{
	for (unsigned i = 0; i < supply->refusals->len; i++)
		problems_note(problems, supply->refusals->pdata[i]);
	if (!supply->setup.live)
		return;
	bool demo = shelf_first(supply->shelf) == DEMO_GENERATION;
	const char *spare = !supply->is_named ? NULL
			    : supply->copy    ? "playing"
					      : keeper_state(supply->keeper);
	json_object_update_new(status, json_pack("{ss ss? sb sI}", "source",
						 supply->is_named ? "named"
						 : demo           ? "demo"
								  : "installed",
						 "last_good_copy", spare, "verifying",
						 shelf_is_verifying(supply->shelf), "store_changes",
						 (json_int_t)shelf_changes(supply->shelf)));
	/* `make preview` throws its state away. */
	json_object_update_new(
		status, json_pack("{sb so?}", "installs_last",
				  !supply->named && !g_getenv("VITRINE_PREVIEW"), "named_show",
				  supply->named ? message_string(supply->named) : NULL));
	if (supply->is_named)
		keeper_list_problems(supply->keeper, problems);
	if (watch_problem(supply->watch))
		problems_note(problems, watch_problem(supply->watch));
	shelf_list_problems(supply->shelf, problems);
}
