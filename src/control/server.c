#include "control/server.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alarm.h"
#include "base/descriptor.h"
#include "base/member.h"
#include "control/client.h"
#include "control/lines.h"

#define FIRST_WORD (15 * SECOND) /* less than a client's patience */
enum { MOST_CONNECTIONS = 64, MOST_REQUEST_BYTES = 65536 };

struct server {
	sd_event_source *source;
	int listener;
	char *path;
	request_handler *handler;
	void *data;
	GQueue connections; /* oldest first */
};

struct connection {
	struct request request; /* first, so that one is the other */
	struct server *server;
	sd_event_source *source, *reminder;
	int socket;
	enum { READING, WORKING, ANSWERING } phase;
	struct inbox inbox;
	GString *outbox;
	size_t sent;
	int file_to_send;
};

static void connection_destroy(struct connection *connection)
{
	g_queue_remove(&connection->server->connections, connection);
	sd_event_source_disable_unref(connection->source);
	sd_event_source_disable_unref(connection->reminder);
	close_file(&connection->socket);
	close_file(&connection->request.file);
	close_file(&connection->file_to_send);
	json_decref(connection->request.message);
	inbox_finish(&connection->inbox);
	g_string_free(connection->outbox, true);
	g_free(connection);
}

static void send_answer(struct connection *connection)
{
	bool sent = lines_send(connection->socket, connection->outbox, &connection->sent,
			       connection->file_to_send);
	if (sent ? connection->sent == connection->outbox->len : errno != EAGAIN) {
		connection_destroy(connection);
		return;
	}
	if (sent)
		close_file(&connection->file_to_send);
	sd_event_source_set_io_events(connection->source, EPOLLOUT);
	sd_event_source_set_enabled(connection->source, SD_EVENT_ON);
}

void request_progress(struct request *request, int percent)
{
	struct connection *connection = (struct connection *)request;
	alarm_set(connection->reminder, NEVER);
	json_auto_t *message = json_pack("{si}", "progress", percent);
	if (!connection->outbox->len)
		lines_append(connection->outbox, message);
	lines_send(connection->socket, connection->outbox, &connection->sent, -1);
	g_string_erase(connection->outbox, 0, (gssize)connection->sent);
	connection->sent = 0;
}

void request_answer_with_line(struct request *request, GString *line)
{
	struct connection *connection = (struct connection *)request;
	connection->phase = ANSWERING;
	alarm_set(connection->reminder, NEVER);
	if (connection->outbox->len) /* the rest of a word on progress */
		g_string_prepend(line, connection->outbox->str);
	g_string_free(connection->outbox, true);
	connection->outbox = line;
	send_answer(connection);
}

void request_answer_with_file(struct request *request, json_t *reply, int file)
{
	GString *line = g_string_new(NULL);
	lines_append(line, reply);
	json_decref(reply);
	((struct connection *)request)->file_to_send = file;
	request_answer_with_line(request, line);
}

void request_answer(struct request *request, json_t *reply)
{
	request_answer_with_file(request, reply, -1);
}

static int on_reminder(sd_event_source *source, uint64_t usec, void *request)
{
	(void)source, (void)usec;
	request_progress(request, 0);
	return 0;
}

static bool is_own_user(int socket)
{
	struct ucred peer;
	return !getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) &&
	       (peer.uid == 0 || peer.uid == geteuid());
}

/* It has told someone that there was no answer, so the request must not be carried out late. */
static bool has_given_up(const struct connection *connection)
{
	struct pollfd end = {connection->socket};
	return json_object_get(connection->request.message, "waits") && poll(&end, 1, 0) > 0;
}

static void read_request(struct connection *connection)
{
	struct request *request = &connection->request;
	ssize_t size = inbox_fill(&connection->inbox, connection->socket);
	if (size == 0 || (size < 0 && errno != EAGAIN)) {
		connection_destroy(connection);
		return;
	}
	if (connection->inbox.bytes->len > MOST_REQUEST_BYTES) {
		request_answer(request, reply_failure("the request is longer than 64 KiB"));
		return;
	}
	if (!(request->message = inbox_take(&connection->inbox)))
		return;
	if (has_given_up(connection)) {
		connection_destroy(connection);
		return;
	}
	struct error error;
	if (!verb_of_request(request->message, &request->verb, &error)) {
		request_answer(request, reply_failure(error.text));
		return;
	}
	request->argument = member_text_or_null(request->message, "argument");
	request->file = g_steal_fd(&connection->inbox.file);
	request->is_own_user = is_own_user(connection->socket);
	connection->phase = WORKING;
	alarm_set(connection->reminder, clock_now() + FIRST_WORD);
	sd_event_source_set_enabled(connection->source, SD_EVENT_OFF);
	connection->server->handler(connection->server->data, request);
}

static int on_ready(sd_event_source *source, int fd, uint32_t events, void *data)
{
	(void)source, (void)fd, (void)events;
	struct connection *connection = data;
	if (connection->phase == READING)
		read_request(connection);
	else
		send_answer(connection);
	return 0;
}

/* Clients that neither speak nor listen must not lock the others out. */
static bool make_room(struct server *server)
{
	if (server->connections.length < MOST_CONNECTIONS)
		return true;
	for (GList *link = server->connections.head; link; link = link->next) {
		struct connection *connection = link->data;
		if (connection->phase != WORKING) {
			connection_destroy(connection);
			return true;
		}
	}
	return false;
}

static int on_client(sd_event_source *source, int fd, uint32_t events, void *data)
{
	(void)events;
	struct server *server = data;
	auto_close int client = accept4(fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
	if (client < 0 || !make_room(server))
		return 0;
	struct connection *connection = g_new(struct connection, 1);
	*connection = (struct connection){.request.file = -1,
					  .server = server,
					  .socket = g_steal_fd(&client),
					  .outbox = g_string_new(NULL),
					  .file_to_send = -1};
	connection->reminder =
		alarm_create(sd_event_source_get_event(source), on_reminder, connection);
	inbox_init(&connection->inbox);
	g_queue_push_tail(&server->connections, connection);
	if (sd_event_add_io(sd_event_source_get_event(source), &connection->source,
			    connection->socket, EPOLLIN, on_ready, connection) < 0)
		connection_destroy(connection);
	return 0;
}

static bool listen_at(struct server *server, const char *path, struct error *error)
{
	struct sockaddr_un address;
	if (!lines_address(path, &address, error))
		return false;
	if (client_socket_is_live(path))
		return error_set(error, "another player is listening at %s", path);
	struct stat left_behind;
	if (errno == ECONNREFUSED && !lstat(path, &left_behind) && S_ISSOCK(left_behind.st_mode))
		unlink(path);
	server->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (bind(server->listener, (struct sockaddr *)&address, sizeof address))
		return error_set(error, "cannot make the socket %s: %m", path);
	server->path = g_strdup(path);
	/* Nobody can connect before listen(), so the umask's mode is never of use to anyone. */
	if (chmod(path, 0660) || listen(server->listener, MOST_CONNECTIONS))
		return error_set(error, "cannot listen at %s: %m", path);
	return true;
}

struct server *server_create(sd_event *loop, const char *path, request_handler *handler, void *data,
			     struct error *error)
{
	struct server *server = g_new(struct server, 1);
	*server = (struct server){.listener = -1, .handler = handler, .data = data};
	if (listen_at(server, path, error)) {
		if (sd_event_add_io(loop, &server->source, server->listener, EPOLLIN, on_client,
				    server) >= 0)
			return server;
		error_set(error, "cannot watch %s", path);
	}
	server_destroy(server);
	return NULL;
}

void server_destroy(struct server *server)
{
	if (!server)
		return;
	while (server->connections.head)
		connection_destroy(server->connections.head->data);
	sd_event_source_disable_unref(server->source);
	if (server->path)
		unlink(server->path);
	close_file(&server->listener);
	g_free(server->path);
	g_free(server);
}
