#include "web/desk.h"

#include <netinet/in.h>
#include <signal.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/log.h"
#include "base/text.h"
#include "web/access.h"

static sigset_t endings(void)
{
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGHUP);
	return signals;
}

static int free_port(void)
{
	auto_close int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
	socklen_t size = sizeof address;
	bool found = !bind(probe, (struct sockaddr *)&address, size) &&
		     !getsockname(probe, (struct sockaddr *)&address, &size);
	return found ? ntohs(address.sin_port) : 0;
}

static json_t *make_password(void)
{
	g_autofree char *secret = access_make_secret();
	return json_string(secret);
}

struct host desk_read(int argc, char **argv, const char *about)
{
	struct host host = host_read(argc, argv, about);
	sigset_t signals = endings();
	sigprocmask(SIG_BLOCK, &signals, NULL);
	if (!host_text(&host, REMOTE_LISTEN))
		json_object_set_new(host.settings, "listen", json_sprintf("%d", free_port()));
	if (!host_text(&host, REMOTE_PASSWORD))
		json_object_update_new(host.settings, json_pack("{so sb}", "password",
								make_password(), "passing", true));
	return host;
}

/* A password of the user's own is never printed. */
static char *make_link(const struct host *host)
{
	struct endpoint at;
	remote_parse_listen(host_text(host, REMOTE_LISTEN), &at, &(struct error){0});
	bool everywhere = g_str_equal(at.host, "0.0.0.0") || g_str_equal(at.host, "::");
	g_autofree char *password =
		g_strconcat("password=", host_text(host, REMOTE_PASSWORD), NULL);
	return g_uri_join(G_URI_FLAGS_NONE,
			  at.secure || host_text(host, REMOTE_CERTIFICATE) ? "https" : "http", NULL,
			  everywhere ? "localhost" : at.host, at.port, "/", NULL,
			  json_object_get(host->settings, "passing") ? password : NULL);
}

static void unblock_signals(void *data G_GNUC_UNUSED)
{
	sigset_t signals = endings();
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	setsid(); /* Ctrl+C must not close the browser */
}

/* By way of a private file, since other users can read a program's arguments. Gives its path. */
static char *open_browser(const char *link)
{
	if (!*(g_getenv("DISPLAY") ?: "") && !*(g_getenv("WAYLAND_DISPLAY") ?: ""))
		return NULL;
	char *path = g_strdup_printf("%s/vitrine-%d.html", g_get_user_runtime_dir(), getpid());
	g_autofree char *page = g_markup_printf_escaped(
		"<!doctype html><meta http-equiv='refresh' content='0;url=%s'>", link);
	if (text_write(path, page, strlen(page), 0600, &(struct error){0}))
		g_spawn_async(NULL, (char *[]){"xdg-open", path, NULL}, NULL,
			      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL |
				      G_SPAWN_STDERR_TO_DEV_NULL,
			      unblock_signals, NULL, NULL, NULL);
	return path;
}

int desk_main(const struct host *host, struct site site)
{
	struct error error;
	if (!http_start(host, site, &error)) {
		log_problem("%s: %s", site.title, error.text);
		return 1;
	}
	g_autofree char *link = make_link(host), *opened = open_browser(link);
	printf("Open %s\nCtrl+C stops it.\n", link);
	fflush(stdout);
	sigset_t signals = endings();
	sigwait(&signals, &(int){0});
	if (opened)
		unlink(opened);
	return 0;
}
