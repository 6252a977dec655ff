#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/commands.h"
#include "control/child.h"
#include "remote/commands.h"

/* It must never cost the visitors' player its memory, or write among its files. */
static void become_preview(const char *state)
{
	child_follow_parent();
	g_file_set_contents_full("/proc/self/oom_score_adj", "1000", -1, G_FILE_SET_CONTENTS_NONE,
				 0, NULL);
	g_setenv("STATE_DIRECTORY", state, true);
	g_unsetenv("NOTIFY_SOCKET");
	g_unsetenv("WATCHDOG_USEC");
}

int play_main(const struct options *options, const struct backend_type *backend)
{
	if (options->preview)
		become_preview(options->preview);
	struct player *player = player_create(options, backend);
	if (!player)
		return EXIT_PROBLEM;
	struct error error;
	int status = EXIT_PROBLEM;
	struct commands *commands = commands_start(player, options->socket, &error);
	if (commands) {
		if (options->preview)
			log_silence(); /* a draft's faults are for its editor */
		/* An absent TV is no reason to hold up the boot. */
		sd_notify(false, "READY=1");
		status = sd_event_loop(player_loop(player));
	} else {
		log_problem("%s", error.text);
	}
	commands_stop(commands);
	player_destroy(player);
	/* As when the firmware's framebuffer gives way to the real driver. */
	if (status == PLAYER_CARD_LOST) {
		log_info("the graphics card has changed; starting again");
		execv("/proc/self/exe", options->argv);
	}
	return status == 0 ? 0 : EXIT_PROBLEM;
}
