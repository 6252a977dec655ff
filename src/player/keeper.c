#include "player/keeper.h"

#include "base/alarm.h"
#include "base/backoff.h"
#include "base/path.h"
#include "base/problems.h"
#include "control/verbs.h"
#include "store/manifest.h"
#include "store/store.h"

/* A folder that keeps losing files for so long is in use, and not being emptied. */
#define LONGEST_UNSETTLED (10 * SETTLING)

struct keeper {
	char *named;
	struct installer *installer;
	struct keeper_listener listener;
	int64_t began; /* the wall time of the latest run */
	sd_event_source *later;
	struct backoff backoff;
	bool current;
	bool settled, with_ini;  /* the terms of the run that is under way, or is due */
	bool outdated;           /* that run's findings are of an earlier version */
	bool again;              /* and another follows it */
	int64_t unsettled_since; /* or 0 */
	GPtrArray *problems;
};

static void run(struct keeper *keeper);

/* The copy's check is the only one that loads every scene, so its findings are worth telling. A
 * single file is on the screen anyway. */
static void note_findings(struct keeper *keeper, const json_t *reply)
{
	const json_t *errors = json_object_get(reply, "errors");
	bool whole_folder =
		path_is_ini(keeper->named) || g_file_test(keeper->named, G_FILE_TEST_IS_DIR);
	g_ptr_array_set_size(keeper->problems, 0);
	if (json_object_get(reply, "unsettled")) {
		alarm_set(keeper->later, keeper->settled ? NEVER : clock_now() + SETTLING);
		keeper->settled = true;
		if (!keeper->unsettled_since)
			keeper->unsettled_since = clock_now();
	} else if (json_object_get(reply, "failed_check")) {
		for (size_t i = 0; whole_folder && i < json_array_size(errors); i++)
			problems_note(keeper->problems,
				      json_string_value(json_array_get(errors, i)));
	} else if (!reply_is_ok(reply)) {
		/* One run that was killed is no news. */
		bool stopped = json_object_get(reply, "stopped") && keeper->backoff.failures < 3;
		if (!stopped && !json_object_get(reply, "overtaken"))
			g_ptr_array_add(keeper->problems,
					g_strdup_printf("no spare copy of the show was made: %s",
							reply_cause(reply)));
		alarm_set(keeper->later, clock_now() + backoff_fail(&keeper->backoff, clock_now()));
	}
	problems_log(keeper->problems);
}

static void on_done(void *data, json_t *reply)
{
	struct keeper *keeper = data;
	if (keeper->again) {
		run(keeper);
		return;
	}
	json_t *parts = json_object_get(reply, "parts");
	if (parts)
		keeper->listener.parts_found(keeper->listener.data, parts, keeper->began);
	if (!keeper->outdated)
		note_findings(keeper, reply);
	keeper->current = reply_is_ok(reply) && !keeper->outdated;
	if (!reply_is_ok(reply))
		return;
	keeper->unsettled_since = 0;
	backoff_recover(&keeper->backoff, clock_now());
	keeper->listener.copied(keeper->listener.data);
}

static void run(struct keeper *keeper)
{
	const char *words[5] = {"keep", keeper->named}, **option = words + 2;
	if (!keeper->settled)
		*option++ = "--unsettled";
	if (keeper->with_ini)
		*option = "--with-ini";
	keeper->again = keeper->outdated = false;
	keeper->began = clock_read(CLOCK_REALTIME_COARSE); /* as files are dated */
	installer_run(keeper->installer, words, -1,
		      (struct installer_listener){on_done, NULL, keeper});
}

static int on_later(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED,
		    void *keeper)
{
	run(keeper);
	return 0;
}

struct keeper *keeper_create(sd_event *loop, const char *named, const struct rect *screen,
			     struct keeper_listener listener)
{
	struct keeper *keeper = g_new(struct keeper, 1);
	*keeper = (struct keeper){g_strdup(named),
				  installer_create(loop, screen),
				  listener,
				  .later = alarm_create(loop, on_later, keeper),
				  .backoff = {2 * SECOND, 3600 * SECOND},
				  .problems = problems_create()};
	return keeper;
}

void keeper_destroy(struct keeper *keeper)
{
	if (!keeper)
		return;
	installer_destroy(keeper->installer);
	sd_event_source_disable_unref(keeper->later);
	g_ptr_array_unref(keeper->problems);
	g_free(keeper->named);
	g_free(keeper);
}

static void call_off(struct keeper *keeper)
{
	keeper->again = false;
	keeper->outdated = true;
	alarm_set(keeper->later, NEVER);
	g_ptr_array_set_size(keeper->problems, 0);
}

void keeper_hold(struct keeper *keeper)
{
	call_off(keeper);
	keeper->unsettled_since = 0;
}

void keeper_outdate(struct keeper *keeper)
{
	call_off(keeper);
	keeper->current = false;
}

void keeper_keep(struct keeper *keeper, bool settled, bool with_ini)
{
	keeper_outdate(keeper);
	keeper->settled = settled || (keeper->unsettled_since &&
				      clock_now() > keeper->unsettled_since + LONGEST_UNSETTLED);
	keeper->with_ini = with_ini;
	keeper->again = true;
	if (!installer_is_running(keeper->installer))
		run(keeper);
}

char *keeper_copy(const struct keeper *keeper, struct error *damage)
{
	g_autofree char *line = store_line(keeper->named),
			*name = g_path_get_basename(keeper->named);
	g_autoptr(GPtrArray) list = store_list(line, damage);
	if (!list || list->len == 0)
		return NULL;
	const char *folder = generation_at(list, 0)->folder;
	if (!manifest_verify_settings(folder, damage)) {
		error_prefix(damage, "the last good copy is damaged: ");
		return NULL;
	}
	/* An earlier release noted no origin. */
	g_autofree char *origin = store_origin(generation_at(list, 0));
	g_autofree char *file = g_build_filename(folder,
						 origin
							 ?: path_is_ini(name) ? name
									      : NULL,
						 NULL);
	return g_file_test(file, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&file)
							 : g_strdup(folder);
}

bool keeper_is_current(const struct keeper *keeper)
{
	return keeper->current;
}

const char *keeper_state(const struct keeper *keeper)
{
	return installer_is_running(keeper->installer) ? "copying"
	       : keeper->current                       ? "current"
						       : "behind";
}

void keeper_list_problems(const struct keeper *keeper, GPtrArray *problems)
{
	problems_sample(problems, keeper->problems);
}
