#include "player/installs.h"

#include "control/lines.h"
#include "control/verbs.h"
#include "player/outlook.h"

/* Where the named SHOW stands. It shares no history with the store's. */
struct place {
	bool in_reach;    /* an install has taken its place, and none has followed that */
	bool store_moved; /* and that switched the store, so a rollback must too */
};

struct installs {
	struct supply *supply;
	struct shelf *shelf;
	struct installer *installer;
	const struct playlist *playlist;
	const struct hours *hours;
	struct place place;
	char *named_title; /* as it was when it last played */

	/* The change under way, if the listener is set. */
	struct installer_listener listener;
	bool is_install, switched;
	struct retouch retouch;
	struct place next_place;
	int64_t changes_before;
	int first_before;
	json_t *reply;
};

struct installs *installs_create(sd_event *loop, const struct rect *screen, struct supply *supply,
				 const struct playlist *playlist, const struct hours *hours)
{
	struct installs installs = {supply, supply_shelf(supply), installer_create(loop, screen),
				    playlist, hours};
	return g_memdup2(&installs, sizeof installs);
}

void installs_destroy(struct installs *installs)
{
	if (!installs)
		return;
	installer_destroy(installs->installer);
	json_decref(installs->reply);
	g_free(installs->named_title);
	g_free(installs);
}

static void warn(json_t *reply, const char *warning)
{
	if (!json_object_get(reply, "warnings"))
		json_object_set_new(reply, "warnings", json_array());
	json_array_insert_new(json_object_get(reply, "warnings"), 0, message_string(warning));
}

static void answer(struct installs *installs)
{
	struct installer_listener listener = installs->listener;
	json_auto_t *reply = g_steal_pointer(&installs->reply);
	g_autofree char *outlook =
		reply_is_ok(reply)
			? outlook_for_now(playlist_show(installs->playlist), installs->hours)
			: NULL;
	if (outlook)
		warn(reply, outlook);
	installs->listener = (struct installer_listener){0};
	installs->retouch = (struct retouch){0};
	listener.done(listener.data, reply);
}

static void finish(void *data, json_t *last_word G_GNUC_UNUSED)
{
	struct installs *installs = data;
	shelf_read(installs->shelf);
	if (!reply_is_ok(installs->reply))
		shelf_verify(installs->shelf);
	answer(installs);
}

static void on_shown(void *data, const char *failure)
{
	struct installs *installs = data;
	if (failure) {
		json_decref(installs->reply);
		installs->reply = reply_failure(failure);
	} else {
		installs->place = installs->next_place;
	}
	if (!failure || !installs->switched) {
		finish(installs, NULL);
		return;
	}
	/* It passed the check and still does not play: the next start must not try it. */
	shelf_begin_change(installs->shelf, false);
	installer_run(installs->installer,
		      (const char *[]){installs->is_install ? "discard" : "rollback", NULL}, -1,
		      (struct installer_listener){finish, NULL, installs});
}

static void note_named_title(struct installs *installs)
{
	const char *title = playlist_show(installs->playlist)->settings.values[SHOW_TITLE].text;
	g_free(installs->named_title);
	installs->named_title =
		title && *title ? g_strdup(title) : g_strdup(supply_path(installs->supply));
}

static void play(struct installs *installs)
{
	bool from_named = supply_is_named(installs->supply);
	if (from_named)
		note_named_title(installs);
	installs->next_place = installs->place;
	if (from_named)
		installs->next_place = (struct place){true, installs->switched};
	else if (installs->is_install && installs->switched)
		installs->next_place.in_reach = false;
	else if (!installs->is_install)
		installs->next_place.store_moved = installs->switched;
	supply_switch(installs->supply,
		      !from_named && !installs->is_install && installs->place.in_reach,
		      installs->retouch, (struct completion){on_shown, installs});
}

static void on_stored(void *data, json_t *reply)
{
	struct installs *installs = data;
	shelf_read(installs->shelf);
	/* One that was stopped may have got as far as the switch, and the screen must follow. */
	bool late = json_object_get(reply, "stopped") &&
		    shelf_changes(installs->shelf) != installs->changes_before;
	installs->reply = late ? reply_success(NULL) : json_incref(reply);
	/* The way back to the named SHOW does not hang on the store's being whole. */
	bool needless = !installs->is_install && installs->place.in_reach &&
			(!installs->place.store_moved || !supply_is_named(installs->supply));
	if (needless && !reply_is_ok(installs->reply)) {
		json_decref(installs->reply);
		installs->reply = reply_success(NULL);
		json_object_set(installs->reply, "warnings", json_object_get(reply, "errors"));
	}
	if (!reply_is_ok(installs->reply)) {
		finish(installs, NULL);
		return;
	}
	installs->switched = shelf_first(installs->shelf) != installs->first_before;
	play(installs);
}

static void on_progress(void *data, int percent)
{
	const struct installs *installs = data;
	installs->listener.progress(installs->listener.data, percent);
}

static bool is_busy(const struct installs *installs, struct error *error)
{
	return installs->listener.done &&
	       !error_set(error, "another install or rollback is under way");
}

/* Gives the option, or NULL, that lets the installer take the installed files on trust. */
static const char *prepare(struct installs *installs, bool is_install, bool shares,
			   struct installer_listener listener)
{
	shelf_read(installs->shelf);
	installs->listener = listener;
	installs->is_install = is_install;
	installs->changes_before = shelf_changes(installs->shelf);
	installs->first_before = shelf_first(installs->shelf);
	return shelf_begin_change(installs->shelf, shares) ? "--trust" : NULL;
}

bool installs_begin(struct installs *installs, int file, struct installer_listener listener,
		    struct error *error)
{
	if (is_busy(installs, error))
		return false;
	if (file < 0 && !installs->place.in_reach && supply_is_named(installs->supply))
		return error_set(error,
				 "nothing has been installed, so there is nothing to roll back");
	const char *trust = prepare(installs, file >= 0, file_is_folder(file), listener);
	/* Where only the screen goes back, the store still counts that as a change. */
	bool in_place = installs->place.in_reach && !installs->place.store_moved;
	installer_run(installs->installer,
		      file >= 0 ? (const char *[]){"--on-trial", "install", "-", trust, NULL}
				: (const char *[]){in_place ? "touch" : "rollback", NULL},
		      file, (struct installer_listener){on_stored, on_progress, installs});
	return true;
}

static void on_reread(void *data, const char *failure)
{
	struct installs *installs = data;
	if (failure) {
		g_autofree char *warning =
			g_strconcat("it is saved, but does not play: ", failure, NULL);
		warn(installs->reply, warning);
	}
	answer(installs);
}

static void on_amended(void *data, json_t *reply)
{
	struct installs *installs = data;
	installs->reply = json_incref(reply);
	if (reply_is_ok(reply))
		supply_reread(installs->supply, installs->retouch,
			      (struct completion){on_reread, installs});
	else
		answer(installs);
}

bool installs_amend(struct installs *installs, const json_t *edit, struct retouch retouch,
		    struct installer_listener listener, struct error *error)
{
	if (is_busy(installs, error))
		return false;
	g_autofree char *text = json_dumps(edit, JSON_COMPACT);
	g_autofree char *option = g_strconcat("--edit=", text, NULL);
	const char *path = supply_path(installs->supply);
	installs->retouch = retouch;
	if (supply_is_named(installs->supply)) {
		installs->listener = listener;
		installer_run(installs->installer, (const char *[]){option, "amend", path, NULL},
			      -1, (struct installer_listener){on_amended, NULL, installs});
		return true;
	}
	const char *trust = prepare(installs, true, true, listener);
	installer_run(installs->installer,
		      (const char *[]){"--on-trial", option, "install", path, trust, NULL}, -1,
		      (struct installer_listener){on_stored, NULL, installs});
	return true;
}

/* Of the show that a rollback leads to, or NULL if there is none. */
static const char *previous_title(const struct installs *installs)
{
	bool is_named = supply_is_named(installs->supply);
	if (!installs->place.in_reach)
		return !is_named && shelf_can_roll_back(installs->shelf)
			       ? shelf_title(installs->shelf, 1)
			       : NULL;
	if (!is_named)
		return installs->named_title;
	bool store_moves = installs->place.store_moved && shelf_can_roll_back(installs->shelf);
	return shelf_title(installs->shelf, store_moves) ?: "the demo";
}

void installs_describe(const struct installs *installs, json_t *status)
{
	const char *previous = previous_title(installs);
	json_object_update_new(
		status, json_pack("{sb sb so}", "installing", installs->listener.done != NULL,
				  "can_roll_back", previous != NULL, "previous_title",
				  previous ? message_string(previous) : json_null()));
}
