#include "web/host.h"

#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "base/member.h"
#include "base/text.h"
#include "control/client.h"
#include "control/lines.h"
#include "control/verbs.h"

enum { ASK_SECONDS = 4, JOB_SECONDS = 3600 };

struct host host_read(int argc, char **argv, const char *about)
{
	bool started = argc == 1 && !isatty(STDIN_FILENO);
	struct host host = {.settings = started ? json_loadf(stdin, 0, NULL) : NULL};
	if (json_unpack(host.settings, "{s?s ss ss}", "socket", &host.socket, "name", &host.name,
			"folder", &host.folder)) {
		bool version = argc > 1 && g_str_equal(argv[1], "--version");
		puts(version ? "vitrine " VITRINE_VERSION : about);
		exit(version || (argc > 1 && g_str_equal(argv[1], "--help")) ? 0 : 2);
	}
	signal(SIGPIPE, SIG_IGN);
	return host;
}

const char *host_text(const struct host *host, int key)
{
	return member_text_or_null(host->settings, remote_params[key].name);
}

char *host_path(const struct host *host, int key)
{
	const char *written = host_text(host, key);
	g_autofree char *folder = g_canonicalize_filename(host->folder, NULL);
	return written ? g_canonicalize_filename(written, folder) : NULL;
}

char **host_list(const struct host *host, int key)
{
	g_autofree char *text = text_plain_spaces(host_text(host, key) ?: "");
	g_auto(GStrv) items = g_strsplit(text, ",", 0);
	g_autoptr(GStrvBuilder) list = g_strv_builder_new();
	for (char **item = items; *item; item++)
		if (*g_strstrip(*item))
			g_strv_builder_add(list, *item);
	return g_strv_builder_end(list);
}

struct follower {
	struct host *host;
	void (*changed)(void *data);
	void *data;
};

static GMutex taking; /* held from the reading of new settings until they are in force */
static atomic_bool following;

static bool has_news(int milliseconds)
{
	return TEMP_FAILURE_RETRY(poll(&(struct pollfd){STDOUT_FILENO, POLLIN}, 1, milliseconds)) >
	       0;
}

/* Other threads may still be reading the old settings, so those are never freed. */
static void *follow(void *data)
{
	const struct follower *follower = data;
	struct inbox inbox;
	inbox_init(&inbox);
	while (has_news(-1)) {
		G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&taking);
		if (inbox_fill(&inbox, STDOUT_FILENO) <= 0)
			break;
		for (json_t *settings; (settings = inbox_take(&inbox));) {
			g_atomic_pointer_set(&follower->host->settings, settings);
			g_atomic_pointer_set(&follower->host->name,
					     member_text_or_null(settings, "name"));
			follower->changed(follower->data);
		}
	}
	following = false;
	inbox_finish(&inbox);
	g_free(data);
	return NULL;
}

void host_follow(struct host *host, void (*changed)(void *data), void *data)
{
	if (sd_is_socket(STDOUT_FILENO, AF_UNIX, SOCK_STREAM, false) <= 0)
		return; /* no player is there to speak */
	following = true;
	struct follower follower = {host, changed, data};
	g_thread_unref(g_thread_new("host", follow, g_memdup2(&follower, sizeof follower)));
}

void host_catch_up(void)
{
	while (following && has_news(0))
		g_usleep(1000);
	g_mutex_lock(&taking);
	g_mutex_unlock(&taking);
}

static void tell(json_t *message)
{
	g_autofree char *line = json_dumps(message, 0);
	json_decref(message);
	puts(line);
	fflush(stdout);
}

void host_report(const char *part, const char *problem)
{
	g_autofree char *text = problem ? g_strdup_printf("%s: %s", part, problem) : NULL;
	tell(json_pack("{ss so*}", "part", part, "problem", text ? message_string(text) : NULL));
}

void host_contact(const char *way)
{
	tell(json_pack("{ss ss}", "part", "contact", "way", way));
}

json_t *host_ask(const struct host *host, const char *verb)
{
	json_auto_t *request = json_pack("{ss}", "verb", verb);
	return client_call(&(struct call){host->socket, request, .patience = ASK_SECONDS});
}

json_t *host_command(const struct host *host, const json_t *request)
{
	enum verb verb;
	struct error error;
	if (!verb_of_request(request, &verb, &error))
		return reply_failure(error.text);
	if (verbs[verb].carries_file)
		return reply_failure("that verb carries a file, and cannot be sent this way");
	return client_call(&(struct call){host->socket, request});
}

json_t *host_change(const struct host *host, json_t *request, const int *file, json_t *job)
{
	if (job)
		json_object_set(request, "job", job);
	return client_call(
		&(struct call){host->socket, request, file, .patience = job ? JOB_SECONDS : 0});
}
