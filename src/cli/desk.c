/* `vitrine edit` and `vitrine fleet`: reads the unit, and hands over to the page's own program. */
#include <unistd.h>

#include "base/problems.h"
#include "base/spawn.h"
#include "cli/commands.h"
#include "control/verbs.h"
#include "player/setup.h"
#include "remote/handover.h"

/* As visitors will see it. One that is `assumed` gives way to a show's own `size`. */
static json_t *describe_screen(const struct options *options, const struct unit *unit)
{
	struct options sized = setup_size(*options, unit, NULL);
	struct backend_config config = setup_backend(&sized, unit, false);
	bool by_mode = !options->sized && config.mode_width > 0;
	int width = by_mode ? config.mode_width : config.width;
	int height = by_mode ? config.mode_height : config.height;
	bool turned = unit_is_turned(unit);
	return json_pack("{si si sb}", "width", turned ? height : width, "height",
			 turned ? width : height, "assumed", !options->sized && !by_mode);
}

int desk_command_main(const struct options *given)
{
	struct options options = *given;
	bool editing = options.command == COMMAND_EDIT;
	/* This machine's own unit.ini would name the port of its admin page. */
	if (editing && !options.unit)
		options.unit = "/dev/null";
	g_autoptr(GPtrArray) problems = problems_create();
	struct unit *unit = setup_unit(&options, problems);
	if (!unit)
		return EXIT_PROBLEM;
	json_auto_t *description = handover_describe(unit);
	json_object_update_new(description, describe_screen(&options, unit));
	if (editing)
		json_object_set_new(description, "show", message_string(options.operand));
	unit_destroy(unit);
	dup2(handover_file(description), STDIN_FILENO);
	char *program = editing ? "vitrine-edit" : "vitrine-fleet";
	return spawn_instead(program, (char *[]){program, NULL});
}
