/* A client's bytes at a real control socket. A whole line gets one reply, in JSON. */
#include <sys/socket.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "control/lines.h"
#include "control/server.h"
#include "fuzz.h"

static sd_event *loop;
static struct server *server;
static char *folder;
static struct sockaddr_un address;

static void echo(void *data, struct request *request)
{
	(void)data;
	assert(request->verb < VERB_COUNT);

	const char *takes = verbs[request->verb].argument;

	assert(takes ? request->argument || *takes == '[' : !request->argument);
	request_answer(request,
		       reply_success(request->argument ? message_string(request->argument) : NULL));
}

static void stop(void)
{
	server_destroy(server);
	rmdir(folder);
}

static void start(void)
{
	struct error error;

	folder = g_dir_make_tmp("vitrine-fuzz-XXXXXX", NULL);

	g_autofree char *path = g_build_filename(folder, "control", NULL);

	sd_event_new(&loop);
	server = server_create(loop, path, echo, NULL, &error);
	assert(server && lines_address(path, &address, &error));
	atexit(stop);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	auto_close int client = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
	struct inbox inbox;

	if (!server)
		start();
	if (connect(client, (struct sockaddr *)&address, sizeof(address)) ||
	    write(client, bytes, size) != (ssize_t)size)
		abort();
	shutdown(client, SHUT_WR);
	while (sd_event_run(loop, 0) > 0)
		continue;
	inbox_init(&inbox);
	while (inbox_fill(&inbox, client) > 0)
		continue;

	json_auto_t *reply = inbox_take(&inbox);

	assert(!reply == !memchr(bytes, '\n', size) && inbox.bytes->len == 0);
	assert(!reply || reply_is_ok(reply) || json_array_size(json_object_get(reply, "errors")));
	inbox_finish(&inbox);
	return 0;
}
