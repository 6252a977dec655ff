#include "remote/commands.h"

#include <glib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/member.h"
#include "control/client.h"
#include "control/lines.h"
#include "control/picture.h"
#include "control/server.h"
#include "remote/admin.h"
#include "remote/view.h"

#define MOST_NOTICE_BYTES 500
#define HOLD_LASTS (6 * SECOND) /* the page asks again and again, so one that vanishes lets go */

struct commands {
	struct player *player;
	struct server *server;
	char *private_folder; /* holds the socket, where the default could not be had */
	struct live_view *view;
	struct admin *admin;
	struct configure *configure;
	struct request *install; /* or rollback, that is under way */
	json_t *job; /* the last that came as a job (web/jobs.h), in case vitrine-admin restarts */
};

static void answer(void *request, const char *failure)
{
	request_answer(request, failure ? reply_failure(failure) : reply_success(NULL));
}

static void on_installed(void *data, json_t *reply)
{
	struct commands *commands = data;
	json_t *job = json_object_get(commands->install->message, "job");
	json_object_set(job, "reply", reply);
	json_object_set_new(job, "ended", json_integer(clock_now()));
	request_answer(g_steal_pointer(&commands->install), json_incref(reply));
}

static void on_saved(void *request, json_t *reply)
{
	request_answer(request, json_incref(reply));
}

static void on_reported(void *request, GString *line)
{
	request_answer_with_line(request, line);
}

static void on_progress(void *data, int percent)
{
	request_progress(((struct commands *)data)->install, percent);
}

static void note_install(struct commands *commands, struct request *request)
{
	json_t *job = json_object_get(request->message, "job");
	if (job) {
		json_decref(commands->job);
		commands->job = json_incref(job);
	}
	commands->install = request;
	request_progress(request, 0);
}

static void install(struct commands *commands, struct request *request)
{
	struct error error = {"no show came with the request"};
	int file = request->verb == VERB_INSTALL ? request->file : -1;
	/* The player would read what is in it, which the client may not be allowed to. */
	if (file_is_folder(file) && !request->is_own_user)
		answer(request,
		       "only the player's own user may send a folder unpacked; use `vitrine ctl install`");
	else if ((request->verb == VERB_ROLLBACK || file >= 0) &&
		 player_install(commands->player, file,
				(struct installer_listener){on_installed, on_progress, commands},
				&error))
		note_install(commands, request);
	else
		answer(request, error.text);
}

static json_t *status_of(const struct commands *commands)
{
	json_t *status = player_status(commands->player);
	admin_describe(commands->admin, status);
	configure_describe(commands->configure, status);
	return status;
}

static void send_screenshot(struct player *player, struct request *request)
{
	struct image image;
	struct error error;
	int file = -1;
	json_t *reply;
	if (player_capture(player, 0, &image, &error)) {
		reply = picture_reply(&image, &file);
		g_free(image.rgba);
	} else {
		reply = reply_failure(error.text);
	}
	request_answer_with_file(request, reply, file);
}

static void switch_screen(struct player *player, const char *position, struct completion shown)
{
	bool on = g_str_equal(position, "on");
	if (on || g_str_equal(position, "off"))
		player_set_screen(player, on, shown);
	else
		complete(shown, "the screen can be \"on\" or \"off\"");
}

static void notify(struct player *player, const struct request *request, struct completion shown)
{
	const json_t *percent = json_object_get(request->message, "progress");
	if (strlen(request->argument) > MOST_NOTICE_BYTES)
		complete(shown, "a banner holds " G_STRINGIFY(MOST_NOTICE_BYTES) " bytes at most");
	else
		player_notify(player, *request->argument ? request->argument : NULL,
			      percent ? CLAMP(json_number_value(percent) / 100, -1, 1) : -1, shown);
}

static void on_request(void *data, struct request *request)
{
	struct commands *commands = data;
	struct player *player = commands->player;
	struct completion shown = {answer, request};
	switch (request->verb) {
	case VERB_STATUS:
		request_answer(request, reply_success(status_of(commands)));
		break;
	case VERB_SCENES:
		request_answer(request, reply_success(player_scenes(commands->player)));
		break;
	case VERB_SCREENSHOT:
		send_screenshot(commands->player, request);
		break;
	case VERB_INSTALL:
	case VERB_ROLLBACK:
		install(commands, request);
		break;
	case VERB_JOB:
		request_answer(request, reply_success(json_incref(commands->job)));
		break;
	case VERB_HOLD:
		player_hold(player, HOLD_LASTS);
		answer(request, NULL);
		break;
	case VERB_DOWNLOAD:
		request_answer(request,
			       player_locate(player, member_is_true(request->message, "saved")));
		break;
	case VERB_VISITS:
		if (!tally_report(player_tally(player), request->argument,
				  (struct tally_asker){on_reported, request}))
			answer(request, "this player keeps no visits");
		break;
	case VERB_TALLY:
		request_answer(request, reply_success(tally_running_totals(player_tally(player))));
		break;
	case VERB_WATCH:
		live_view_watch(commands->view, request);
		break;
	case VERB_INPUT:
		live_view_input(commands->view, request);
		break;
	case VERB_PREVIEW:
		if (!player_options(player)->preview)
			answer(request, "this player is no editor's preview");
		else if (member_text_or_null(request->message, "zone"))
			player_favour(player, member_text_or_null(request->message, "zone"), shown);
		else
			request_answer(request, reply_success(player_describe_preview(player)));
		break;
	case VERB_SET:
		player_set(player, request->argument, shown);
		break;
	case VERB_SAVE:
		player_save(player, request->argument,
			    (struct installer_listener){on_saved, NULL, request});
		break;
	case VERB_CONFIGURE:
		configure_serve(commands->configure, request);
		break;
	case VERB_RELOAD:
		player_reload(player, shown);
		break;
	case VERB_SCREEN:
		switch_screen(player, request->argument, shown);
		break;
	case VERB_NOTIFY:
		notify(player, request, shown);
		break;
	case VERB_GOTO:
		player_go_to(player, request->argument, false, shown);
		break;
	default:
		player_go_to(player, verbs[request->verb].name, true, shown);
	}
}

static bool listen_at(struct commands *commands, const char *path, struct error *error)
{
	commands->server =
		server_create(player_loop(commands->player), path, on_request, commands, error);
	return commands->server;
}

/* The socket's path, or NULL: a player without one still plays. */
static char *listen_by_default(struct commands *commands)
{
	struct error error;
	g_autofree char *path = client_own_socket();
	g_autofree char *folder = g_path_get_dirname(path);
	g_mkdir_with_parents(folder, 0750);
	if (listen_at(commands, path, &error))
		return g_steal_pointer(&path);
	log_problem("%s; `vitrine ctl` will not find this player", error.text);
	if (!admin_is_wanted(player_unit(commands->player)) ||
	    !(commands->private_folder = g_dir_make_tmp("vitrine-XXXXXX", NULL)))
		return NULL;
	g_autofree char *private = g_build_filename(commands->private_folder, "control", NULL);
	return listen_at(commands, private, &error) ? g_steal_pointer(&private) : NULL;
}

static void on_configured(void *data)
{
	admin_follow_unit(((struct commands *)data)->admin);
}

struct commands *commands_start(struct player *player, const char *socket, struct error *error)
{
	struct commands *commands = g_new0(struct commands, 1);
	commands->player = player;
	if (socket && !listen_at(commands, socket, error)) {
		g_free(commands);
		return NULL;
	}
	g_autofree char *path = socket ? g_strdup(socket) : listen_by_default(commands);
	commands->view = live_view_create(player);
	commands->configure = configure_create(player, on_configured, commands);
	if (path && admin_is_wanted(player_unit(player)))
		commands->admin = admin_start(player, commands->configure, path);
	return commands;
}

void commands_stop(struct commands *commands)
{
	if (!commands)
		return;
	admin_stop(commands->admin);
	configure_destroy(commands->configure);
	live_view_destroy(commands->view);
	server_destroy(commands->server);
	if (commands->private_folder)
		rmdir(commands->private_folder);
	g_free(commands->private_folder);
	json_decref(commands->job);
	g_free(commands);
}
