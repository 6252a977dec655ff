#include "cli/cli.h"

#include <sys/prctl.h>

#include "backend/kms/devices.h"
#include "base/spawn.h"
#include "cli/commands.h"
#include "gfx/gpu.h"

static bool is_set(const char *variable)
{
	const char *value = g_getenv(variable);
	return value && *value;
}

static int run_on_screen(const struct options *options, const struct backend_type *window)
{
	enum backend_choice choice = options->backend;
	if (choice == BACKEND_AUTO)
		choice = is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") ? BACKEND_WINDOW
									: BACKEND_KMS;
	if (choice == BACKEND_WINDOW && !window)
		return spawn_instead("vitrine-window", options->argv);
	const struct backend_type *backend = choice == BACKEND_WINDOW ? window
					     : choice == BACKEND_KMS  ? &kms_backend
								      : &headless_backend;
	return (options->command == COMMAND_PLAY ? play_main : bench_main)(options, backend);
}

static int run(const struct options *options, const struct backend_type *window)
{
	switch (options->command) {
	case COMMAND_RENDER:
		return render_main(options);
	case COMMAND_CHECK:
		return check_main(options);
	case COMMAND_HOURS:
		return hours_main(options);
	case COMMAND_DEVICES:
		return devices_print(options->json);
	case COMMAND_DOCTOR:
		return doctor_main(options);
	case COMMAND_KEYS:
		return keys_main(options);
	case COMMAND_NEW:
		return new_main(options);
	case COMMAND_INI:
		return ini_main(options);
	case COMMAND_BAKE:
		return bake_main(options);
	case COMMAND_EDIT:
	case COMMAND_FLEET:
		return desk_command_main(options);
	default:
		return run_on_screen(options, window);
	}
}

int cli_main(int argc, char **argv, const struct backend_type *window)
{
	/* To ps, pkill and the journal it is the command that the user typed. */
	prctl(PR_SET_NAME, "vitrine");
	gpu_shun_full_cache();
	struct options options;
	int status = options_parse(&options, argc, argv);
	if (status < 0)
		status = run(&options, window);
	options_finish(&options);
	return status;
}
