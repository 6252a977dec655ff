/* The reference of keys, from the tables that parse them. It is also the manual's page. */
#include <stdio.h>

#include "base/log.h"
#include "base/spelling.h"
#include "cli/commands.h"
#include "layer/common.h"
#include "player/setup.h"
#include "show/unit.h"

/* Returns whether it was wanted. */
static bool print_table(const char *wanted, const char *name, const char *heading,
			const char *summary, const struct param *params, const struct param *end,
			bool prefixed)
{
	if (wanted && !spelling_same(wanted, name))
		return false;
	printf("\n## %s%s%s\n\n", heading, summary ? "\n\n" : "", summary ? summary : "");
	puts("| key | takes | default | meaning |\n|---|---|---|---|");
	for (const struct param *param = params; param != end && param->name; param++) {
		char takes[256];
		param_describe(param, takes, sizeof takes);
		const char *initial = param->flags & PARAM_REQUIRED ? "required" : param->initial;
		printf("| `%s%s%s` | %s | %s | %s%s%s |\n", prefixed ? name : "",
		       prefixed ? "." : "", param->name, takes, initial ? initial : "", param->help,
		       param->flags & PARAM_REPEATS ? " May be repeated." : "",
		       param->flags & PARAM_PANEL ? " On the panel." : "");
	}
	return true;
}

int keys_main(const struct options *options)
{
	const char *wanted = options->operand;
	char heading[128];
	if (!wanted)
		puts("# Every key\n\n`vitrine keys` prints this page, and `vitrine keys NAME` one part of it.");
	bool found =
		print_table(wanted, "show", "show.ini: [show]", NULL, show_params, NULL, false);
	found |= print_table(wanted, "scene", "show.ini: every [scene NAME]",
			     "Each also needs a `type`, unless it has zones.", common_params,
			     &common_params[COMMON_GO], false);
	found |= print_table(wanted, "zone", "show.ini: every [zone NAME]",
			     "These, and a scene's keys but for `duration` and `key`.",
			     &common_params[COMMON_GO], NULL, false);
	for (const struct layer_type *const *type = setup_catalog.scenes; *type; type++) {
		snprintf(heading, sizeof heading, "type = %s", (*type)->name);
		found |= print_table(wanted, (*type)->name, heading, (*type)->summary,
				     (*type)->params, NULL, false);
	}
	for (const struct layer_type *const *type = setup_catalog.effects; *type; type++) {
		snprintf(heading, sizeof heading, "effects = %s", (*type)->name);
		found |= print_table(wanted, (*type)->name, heading, (*type)->summary,
				     (*type)->params, NULL, true);
	}
	struct unit *unit = unit_load(NULL, NULL);
	for (const struct settings *section = unit->sections;
	     section < unit->sections + SECTION_COUNT; section++) {
		snprintf(heading, sizeof heading, "unit.ini: [%s]", section->name);
		found |= print_table(wanted, section->name, heading, NULL, section->params, NULL,
				     false);
	}
	unit_destroy(unit);
	if (!found)
		log_problem("no section, scene type or effect \"%s\"", wanted);
	return found ? 0 : EXIT_PROBLEM;
}
