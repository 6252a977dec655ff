/* The reference of keys, from the tables that parse them. It is also the manual's page. */
#include <stdio.h>

#include "base/log.h"
#include "base/param-json.h"
#include "base/spelling.h"
#include "cli/commands.h"
#include "layer/common.h"
#include "player/setup.h"
#include "show/scene-settings.h"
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

static json_t *add_params(json_t *list, const struct param *params, const struct param *end)
{
	for (const struct param *param = params; param != end && param->name; param++)
		json_array_append_new(list, param_to_json(param));
	return list;
}

static json_t *list_types(const struct layer_type *const *types, bool take_files)
{
	json_t *list = json_array();
	for (; *types; types++) {
		json_t *type = json_pack("{ss ss so}", "name", (*types)->name, "summary",
					 (*types)->summary, "params",
					 add_params(json_array(), (*types)->params, NULL));
		const struct param *file = scene_file_param(*types);
		if (take_files)
			json_object_set_new(type, "file_key",
					    file ? json_string(file->name) : json_null());
		json_array_append_new(list, type);
	}
	return list;
}

static json_t *describe_keys(void)
{
	struct unit *unit = unit_load(NULL, NULL);
	json_t *sections = json_array();
	for (int i = 0; i < SECTION_COUNT; i++)
		json_array_append_new(
			sections,
			json_pack("{ss so}", "name", unit->sections[i].name, "params",
				  add_params(json_array(), unit->sections[i].params, NULL)));
	unit_destroy(unit);
	json_t *zone = add_params(json_array(), common_params, &common_params[COMMON_DURATION]);
	return json_pack("{so so so so so so}", "show", add_params(json_array(), show_params, NULL),
			 "scene",
			 add_params(json_array(), common_params, &common_params[COMMON_GO]), "zone",
			 add_params(zone, &common_params[COMMON_GO], NULL), "types",
			 list_types(setup_catalog.scenes, true), "effects",
			 list_types(setup_catalog.effects, false), "unit", sections);
}

int keys_main(const struct options *options)
{
	if (options->json) {
		print_json(describe_keys());
		return 0;
	}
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
			     "These, and a scene's keys but for `duration`, `key` and `sound`.",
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
