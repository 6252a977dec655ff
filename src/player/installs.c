#include "player/installs.h"

#include "control/lines.h"
#include "control/verbs.h"

/* Where the named SHOW stands. It shares no history with the store's. */
struct place {
	bool in_reach;    /* an install has taken its place, and none has followed that */
	bool store_moved; /* and that switched the store, so a rollback must too */
};

struct installs {
	struct supply *supply;
	struct shelf *shelf;
	struct installer *installer;
	struct place place;

	/* The change under way, if the listener is set. */
	struct installer_listener listener;
	bool is_install, switched;
	struct place next_place;
	int64_t changes_before;
	int first_before;
	json_t *reply;
};

struct installs *installs_create(sd_event *loop, const struct rect *screen, struct supply *supply)
{
	struct installs installs = {supply, supply_shelf(supply), installer_create(loop, screen)};
	return g_memdup2(&installs, sizeof installs);
}

void installs_destroy(struct installs *installs)
{
	if (!installs)
		return;
	installer_destroy(installs->installer);
	json_decref(installs->reply);
	g_free(installs);
}

static void finish(void *data, json_t *last_word G_GNUC_UNUSED)
{
	struct installs *installs = data;
	struct installer_listener listener = installs->listener;
	json_auto_t *reply = g_steal_pointer(&installs->reply);
	installs->listener = (struct installer_listener){0};
	shelf_read(installs->shelf);
	if (!reply_is_ok(reply))
		shelf_verify(installs->shelf);
	listener.done(listener.data, reply);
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

static void play(struct installs *installs)
{
	bool from_named = supply_is_named(installs->supply);
	installs->next_place = installs->place;
	if (from_named)
		installs->next_place = (struct place){true, installs->switched};
	else if (installs->is_install && installs->switched)
		installs->next_place.in_reach = false;
	else if (!installs->is_install)
		installs->next_place.store_moved = installs->switched;
	supply_switch(installs->supply,
		      !from_named && !installs->is_install && installs->place.in_reach,
		      (struct completion){on_shown, installs});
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

bool installs_begin(struct installs *installs, int file, struct installer_listener listener,
		    struct error *error)
{
	if (installs->listener.done)
		return error_set(error, "another install or rollback is under way");
	if (file < 0 && !installs->place.in_reach && supply_is_named(installs->supply))
		return error_set(error,
				 "nothing has been installed, so there is nothing to roll back");
	shelf_read(installs->shelf);
	installs->listener = listener;
	installs->is_install = file >= 0;
	installs->changes_before = shelf_changes(installs->shelf);
	installs->first_before = shelf_first(installs->shelf);
	/* Where only the screen goes back, the store still counts that as a change. */
	bool in_place = installs->place.in_reach && !installs->place.store_moved;
	const char *trust =
		shelf_begin_change(installs->shelf, file_is_folder(file)) ? "--trust" : NULL;
	installer_run(installs->installer,
		      file >= 0 ? (const char *[]){"--on-trial", "install", "-", trust, NULL}
				: (const char *[]){in_place ? "touch" : "rollback", NULL},
		      file, (struct installer_listener){on_stored, on_progress, installs});
	return true;
}

void installs_describe(const struct installs *installs, json_t *status)
{
	bool can_roll_back = installs->place.in_reach || (!supply_is_named(installs->supply) &&
							  shelf_can_roll_back(installs->shelf));
	json_object_update_new(status,
			       json_pack("{sb sb}", "installing", installs->listener.done != NULL,
					 "can_roll_back", can_roll_back));
}
