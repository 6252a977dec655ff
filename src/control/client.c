#include "control/client.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/member.h"
#include "control/lines.h"
#include "control/verbs.h"

#define SERVICE_SOCKET "/run/vitrine/control"

/* A player that takes a request says so at once, and may then need minutes to carry it out. */
enum { FIRST_WORD_SECONDS = 20, WORK_SECONDS = 3600 };

static void set_patience(int connection, int seconds)
{
	struct timeval limit = {.tv_sec = seconds};
	setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
	setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

static bool explain(const char *socket, struct error *error)
{
	if (errno == ENOENT || errno == ECONNREFUSED)
		return error_set(error, "no player is running at %s", socket);
	if (errno == EACCES)
		return error_set(error, "%s is open only to the player's user and group", socket);
	if (errno == EAGAIN)
		return error_set(error, "the player at %s does not answer", socket);
	return error_set(error, "the player at %s: %m", socket);
}

static bool send_request(int connection, const struct call *call, struct error *error)
{
	struct sockaddr_un address;
	if (!lines_address(call->socket, &address, error))
		return false;
	set_patience(connection, call->patience ? call->patience : FIRST_WORD_SECONDS);
	if (connect(connection, (struct sockaddr *)&address, sizeof address))
		return explain(call->socket, error);
	g_autoptr(GString) outbox = g_string_new(NULL);
	json_auto_t *request = json_copy((json_t *)call->request);
	json_object_set_new(request, "waits", json_true());
	lines_append(outbox, request);
	int file = call->file_to_send ? *call->file_to_send : -1;
	for (size_t sent = 0; sent < outbox->len; file = -1)
		if (!lines_send(connection, outbox, &sent, file))
			return explain(call->socket, error);
	return true;
}

static json_t *await_reply(int connection, const struct call *call, struct inbox *inbox,
			   struct error *error)
{
	for (;;) {
		json_auto_t *message = inbox_take(inbox);
		if (json_object_get(message, "ok"))
			return json_incref(message);
		if (message) {
			set_patience(connection, WORK_SECONDS);
			if (call->progress)
				call->progress(member_whole(message, "progress"));
			continue;
		}
		ssize_t size = inbox_fill(inbox, connection);
		if (size == 0)
			error_set(error, "the player stopped before it had answered");
		else if (size < 0)
			explain(call->socket, error);
		if (size <= 0)
			return NULL;
	}
}

json_t *client_call(const struct call *call)
{
	auto_close int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct error error;
	struct inbox inbox;
	inbox_init(&inbox);
	json_t *reply = NULL;
	if (send_request(connection, call, &error))
		reply = await_reply(connection, call, &inbox, &error);
	if (call->file_received)
		*call->file_received = g_steal_fd(&inbox.file);
	inbox_finish(&inbox);
	if (!reply) {
		reply = reply_failure(error.text);
		reply_flag(reply, "unreachable");
	}
	return reply;
}

char *client_own_socket(void)
{
	const char *service = g_getenv("RUNTIME_DIRECTORY");
	if (service && *service)
		return g_strdup_printf("%.*s/control", (int)strcspn(service, ":"), service);
	return g_build_filename(g_get_user_runtime_dir(), "vitrine", "control", NULL);
}

char *client_find_socket(void)
{
	g_autofree char *own = client_own_socket();
	g_autofree char *folder = g_path_get_dirname(SERVICE_SOCKET);
	if (!access(folder, F_OK) && !client_socket_is_live(own))
		return g_strdup(SERVICE_SOCKET);
	return g_steal_pointer(&own);
}

bool client_socket_is_live(const char *path)
{
	auto_close int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	struct sockaddr_un address;
	return lines_address(path, &address, &(struct error){0}) &&
	       (!connect(probe, (struct sockaddr *)&address, sizeof address) || errno == EAGAIN);
}
