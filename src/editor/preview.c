#include "editor/preview.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/backoff.h"
#include "base/clock.h"
#include "base/descriptor.h"
#include "base/member.h"
#include "base/spawn.h"
#include "control/client.h"
#include "control/verbs.h"
#include "show/size.h"
#include "web/screen.h"
#include "wire/budget.h"

#define DESERTED_AFTER (60 * G_TIME_SPAN_SECOND)
#define LONGEST_WAIT (2 * G_TIME_SPAN_SECOND)
#define LONGEST_START (30 * SECOND)
/* A board of 1 GB has more, and one of 512 MB less. */
#define LEAST_LIVE_BUDGET ((size_t)450 << 20)
enum { LIVE_PATIENCE = 3, STILL_PATIENCE = 60 };
/* Down to this a screen is a true miniature. Below it, type and controls shrink less than the
 * screen does (ui/tap.h), so a preview would be laid out otherwise, and warn falsely. */
enum { SHORTER_SIDE = 720 };

struct preview {
	bool (*deserted)(void *data);
	void *data;
	bool is_live;
	char *socket;
	struct screen screen;

	GMutex mutex;
	GCond changed;
	json_t *wish; /* {folder, show, revision, width, height, view, timezone}, or NULL */
	json_t *view; /* {scene, language, zone, serial} */
	json_t *report;
	int64_t wanted, served;

	/* The thread's own */
	pid_t player;
	int folder;    /* the socket's, by which its path is short whatever the state folder's is */
	json_t *shown; /* the wish that was last met */
	json_t *seen;  /* the player's last report */
	struct backoff backoff;
	int64_t next_start;
};

static bool differs(const json_t *a, const json_t *b, const char *key)
{
	return !json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* Takes the reference to `request`. */
static json_t *call(const struct preview *preview, json_t *request)
{
	json_auto_t *sent = request;
	return client_call(
		&(struct call){preview->socket, sent,
			       .patience = preview->is_live ? LIVE_PATIENCE : STILL_PATIENCE});
}

/* What comes of it is in the next report. */
static void tell(const struct preview *preview, const char *verb, const char *key, const char *text)
{
	json_decref(call(preview, json_pack("{ss ss*}", "verb", verb, key, text)));
}

static void stop(struct preview *preview)
{
	if (preview->player) {
		kill(preview->player, SIGKILL);
		waitpid(preview->player, NULL, 0);
	}
	preview->player = 0;
}

static bool is_running(struct preview *preview)
{
	if (preview->player && waitpid(preview->player, NULL, WNOHANG))
		preview->player = 0;
	return preview->player;
}

static bool start(struct preview *preview, const json_t *wish, struct error *error)
{
	const char *folder, *show;
	int width, height;
	json_unpack((json_t *)wish, "{ss ss si si}", "folder", &folder, "show", &show, "width",
		    &width, "height", &height);
	auto_close int opened = open(folder, O_PATH | O_CLOEXEC);
	dup3(opened, preview->folder, O_CLOEXEC);
	g_autofree char *size = g_strdup_printf("%dx%d", width, height);
	const char *zone = member_text_or_null(wish, "timezone");
	g_autofree char *in_zone = zone ? g_strconcat("--set=hours.timezone=", zone, NULL) : NULL;
	screen_forget(&preview->screen);
	preview->player = spawn_program((const char *[]){"vitrine-player", show, "--preview",
							 folder, "--backend", "headless", "--size",
							 size, "--unit", "/dev/null", "--socket",
							 preview->socket, in_zone, NULL},
					-1, -1, -1, error);
	for (int64_t end = clock_now() + LONGEST_START; is_running(preview) && clock_now() < end;) {
		if (client_socket_is_live(preview->socket))
			return true;
		g_usleep(5000);
	}
	stop(preview);
	return false;
}

/* Where there is a new player, it goes to where the last one was. */
static void go_to(const struct preview *preview, const json_t *view)
{
	g_autofree char *language =
		g_strconcat("language:", member_text_or_null(view, "language"), NULL);
	if (member_text_or_null(view, "language"))
		tell(preview, "goto", "argument", language);
	if (member_text_or_null(view, "scene"))
		tell(preview, "goto", "argument", member_text_or_null(view, "scene"));
}

static bool bring_up_to_date(struct preview *preview, const json_t *wish, struct error *error)
{
	const json_t *view = json_object_get(wish, "view");
	bool moved = differs(wish, preview->shown, "view");
	bool edited = differs(wish, preview->shown, "revision");
	if (differs(wish, preview->shown, "width") || differs(wish, preview->shown, "height"))
		stop(preview);
	bool is_new = !is_running(preview);
	if (is_new && !moved && !edited && clock_now() < preview->next_start)
		return false;
	if (is_new) {
		preview->next_start = clock_now() + backoff_fail(&preview->backoff, clock_now());
		if (!start(preview, wish, error))
			return false;
	}
	if (edited && !is_new)
		tell(preview, "reload", "argument", NULL);
	if (moved || is_new)
		go_to(preview, moved ? view : preview->seen);
	if (moved || is_new || (edited && member_text_or_null(view, "zone")))
		tell(preview, "preview", "zone", member_text(view, "zone"));
	return true;
}

/* Gives the report. */
static json_t *meet(struct preview *preview, json_t *wish)
{
	if (!preview->is_live && json_equal(wish, preview->shown))
		return json_incref(preview->report);
	struct error error = {"the preview has stopped, perhaps for lack of memory"};
	json_auto_t *reply = bring_up_to_date(preview, wish, &error)
				     ? call(preview, json_pack("{ss}", "verb", "preview"))
				     : NULL;
	json_t *seen = json_object_get(reply, "result");
	if (seen) {
		json_decref(preview->seen);
		preview->seen = json_incref(seen);
		backoff_recover(&preview->backoff, clock_now());
	}
	if (!preview->is_live) {
		screen_refresh(&preview->screen, preview->socket);
		stop(preview);
	}
	json_decref(preview->shown);
	preview->shown = json_incref(wish);
	json_t *report = seen ? json_deep_copy(seen)
			      : json_pack("{so}", "failure",
					  message_string(is_running(preview) ? "the preview is busy"
									     : error.text));
	json_object_set(report, "revision", json_object_get(wish, "revision"));
	return report;
}

static void rest(struct preview *preview)
{
	int64_t served = preview->served;
	g_mutex_unlock(&preview->mutex);
	stop(preview);
	g_clear_pointer(&preview->shown, json_decref);
	bool closed = preview->deserted(preview->data);
	g_mutex_lock(&preview->mutex);
	if (closed && preview->wanted == served)
		g_clear_pointer(&preview->wish, json_decref);
}

static void *serve(void *data)
{
	struct preview *preview = data;
	g_mutex_lock(&preview->mutex);
	for (int64_t end = 0;;) {
		if (preview->served < preview->wanted) {
			int64_t ticket = preview->wanted;
			json_auto_t *wish = json_deep_copy(preview->wish);
			g_mutex_unlock(&preview->mutex);
			json_t *report = meet(preview, wish);
			g_mutex_lock(&preview->mutex);
			json_decref(preview->report);
			preview->report = report;
			preview->served = ticket;
			g_cond_broadcast(&preview->changed);
		} else if (!preview->wish) {
			g_cond_wait(&preview->changed, &preview->mutex);
			continue;
		} else if (g_cond_wait_until(&preview->changed, &preview->mutex, end)) {
			continue;
		} else {
			rest(preview);
		}
		end = g_get_monotonic_time() + DESERTED_AFTER;
	}
	return NULL;
}

struct preview *preview_create(bool (*deserted)(void *data), void *data)
{
	struct preview *preview = g_new(struct preview, 1);
	*preview = (struct preview){deserted,
				    data,
				    budget_size() >= LEAST_LIVE_BUDGET,
				    .view = json_object(),
				    .report = json_object(),
				    .folder = open("/", O_PATH | O_CLOEXEC),
				    .backoff = {SECOND, 30 * SECOND}};
	preview->socket = g_strdup_printf("/proc/%d/fd/%d/preview", getpid(), preview->folder);
	/* The player ends with the thread that started it, so that must be one which lasts. */
	g_thread_unref(g_thread_new("preview", serve, preview));
	return preview;
}

int64_t preview_want(struct preview *preview, const struct draft *draft, struct rect screen,
		     const char *time_zone)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&preview->mutex);
	int shorter = MIN(screen.width, screen.height), side = MIN(shorter, SHORTER_SIDE);
	json_decref(preview->wish);
	preview->wish = json_pack(
		"{ss ss sI si si sO ss*}", "folder", draft->folder, "show", draft->show, "revision",
		draft_revision(draft), "width", screen.width * side / shorter, "height",
		screen.height * side / shorter, "view", preview->view, "timezone", time_zone);
	g_cond_broadcast(&preview->changed);
	return ++preview->wanted;
}

void preview_look_at(struct preview *preview, const json_t *view)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&preview->mutex);
	json_decref(preview->view);
	/* A touch may have led elsewhere, so in a live one the same view again is news. */
	preview->view = json_pack("{ss* ss* ss* sI}", "scene", member_text_or_null(view, "scene"),
				  "language", member_text_or_null(view, "language"), "zone",
				  member_text_or_null(view, "zone"), "serial",
				  (json_int_t)(preview->is_live ? preview->wanted : 0));
}

json_t *preview_await(struct preview *preview, int64_t ticket)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&preview->mutex);
	int64_t end =
		g_get_monotonic_time() + (preview->is_live ? LONGEST_WAIT : LONGEST_WAIT / 20);
	while (preview->served < ticket &&
	       g_cond_wait_until(&preview->changed, &preview->mutex, end))
		;
	json_t *report = json_deep_copy(preview->report);
	json_object_update_new(
		report, json_pack("{ss ss? sO? sO? sb}", "mode",
				  preview->is_live ? "live" : "stills", "why",
				  preview->is_live
					  ? NULL
					  : "This board has too little memory for a second player.",
				  "width", json_object_get(preview->wish, "width"), "height",
				  json_object_get(preview->wish, "height"), "behind",
				  preview->served < ticket));
	return report;
}

struct answer preview_serve_picture(struct preview *preview, struct exchange *exchange)
{
	return screen_serve(&preview->screen, preview->is_live ? preview->socket : NULL, exchange);
}

json_t *preview_input(struct preview *preview, json_t *events)
{
	if (!preview->is_live)
		return reply_failure("a still cannot be touched");
	return call(preview, json_pack("{ss sO?}", "verb", "input", "events", events));
}
