/* Owns the sound device, and plays the mix of the player's streams through it, or silence. It is a
 * process apart so that decoders need no devices, and a card that blocks holds up no picture. */
#include <glib.h>

#include "base/clock.h"
#include "programs/vitrine-sound/device.h"
#include "sound/choice.h"
#include "sound/mixer.h"
#include "wire/serve.h"

#define CHOOSE_EVERY SECOND
enum { NAP_MS = 15, WATCHDOG_SECONDS = 10 };

struct server {
	struct mixer *mixer;
	struct device device;
	struct sound_route route;
	struct sink sink;
	struct sound_choice choice;
	int64_t choose_at;
	struct error told;
};

static void keep_quiet(const char *file G_GNUC_UNUSED, int line G_GNUC_UNUSED,
		       const char *function G_GNUC_UNUSED, int cause G_GNUC_UNUSED,
		       const char *format G_GNUC_UNUSED, ...)
{
}

static void tell(struct server *server, const char *problem)
{
	if (!g_str_equal(problem, server->told.text))
		wire_send(WIRE_SOCKET, SOUND_STATE, problem, strlen(problem), NULL, 0);
	error_set(&server->told, "%s", problem);
}

static void tell_error(struct server *server, int result)
{
	if (result >= 0)
		return;
	struct error problem = {"there is no sound card"};
	if (*server->choice.card)
		error_set(&problem, "the card %s says \"%s\"", server->choice.card,
			  snd_strerror(result));
	tell(server, problem.text);
}

/* Cards come and go, and a PC learns of a screen's sound some time after its picture. */
static void choose(struct server *server)
{
	struct sound_choice choice = sound_choose_for(server->route.wanted, &server->sink);
	if (!g_str_equal(choice.device, server->choice.device))
		device_close(&server->device);
	server->choice = choice;
	if (!*choice.device)
		tell(server, choice.problem.text);
	else if (!server->device.pcm)
		tell_error(server, device_open(&server->device, choice.device));
	if (server->device.pcm)
		tell(server, "");
	server->choose_at = clock_now() + CHOOSE_EVERY;
}

static void play(struct server *server)
{
	int chunks;
	tell_error(server, device_poll(&server->device, &chunks));
	while (chunks-- > 0) {
		struct sound_chunk chunk = {server->device.due};
		mixer_fill(server->mixer, &chunk);
		tell_error(server, device_write(&server->device, &chunk));
	}
}

static void obey(struct server *server)
{
	struct wire_message message;
	if (!wire_receive(WIRE_SOCKET, &message))
		_exit(0);
	const struct sound_order *order = (const void *)message.bytes;
	if (message.type == SOUND_ROUTE) {
		memcpy(&server->route, message.bytes, sizeof server->route);
		server->sink = sink_find(server->route.connector);
		choose(server);
	} else if (message.type == SOUND_OPEN && message.fd_count == 1) {
		mixer_add(server->mixer, order, message.fds[0]);
	} else if (message.type == SOUND_CLOCK) {
		mixer_set_clock(server->mixer, order);
	} else if (message.type == SOUND_CLOSE) {
		mixer_remove(server->mixer, order->stream);
	}
}

int main(int argc, char **argv)
{
	serve_begin(argc, argv);
	snd_lib_error_set_handler(keep_quiet);
	struct server server = {mixer_create(), .choose_at = NEVER, .told = {"nothing yet"}};
	for (;;) {
		/* The player looks for a hang only while a clip plays. */
		alarm(WATCHDOG_SECONDS);
		for (int nap = NAP_MS; poll(&(struct pollfd){WIRE_SOCKET, POLLIN}, 1, nap) > 0;
		     nap = 0)
			obey(&server);
		play(&server);
		if (clock_now() >= server.choose_at)
			choose(&server);
	}
}
