#include "player/setup.h"

#include <unistd.h>

#include "base/log.h"
#include "base/path.h"
#include "base/problems.h"
#include "base/spelling.h"
#include "effects/registry.h"
#include "scenes/registry.h"
#include "show/assignment.h"
#include "show/configured.h"
#include "show/ini-file.h"
#include "show/size.h"

#define DEFAULT_UNIT "/etc/vitrine/unit.ini"
#define SERVICE_STATE "/var/lib/vitrine"

const struct catalog setup_catalog = {scene_types, effect_types, scene_type_for_file,
				      scene_examine_file};

char *setup_settings_folder(const struct options *options, const struct unit *unit)
{
	if (options->command == COMMAND_RENDER || !g_strcmp0(unit->path, "/dev/null"))
		return NULL;
	/* Whoever asks about the service's unit.ini is asking about the service. */
	bool is_services = options->command != COMMAND_PLAY &&
			   !g_strcmp0(unit->path, DEFAULT_UNIT) &&
			   access(SERVICE_STATE "/" CONFIGURED_RECORD, F_OK) == 0;
	return is_services ? g_strdup(SERVICE_STATE) : path_in_state("");
}

static void lay_configured(const struct options *options, struct unit *unit)
{
	g_autofree char *folder = setup_settings_folder(options, unit);
	struct error problem = {0};
	json_auto_t *record = folder ? configured_read(folder, &problem) : NULL;
	json_t *keys = json_object_get(record, "keys");
	if (json_object_size(keys))
		configured_lay(keys, unit, &problem);
	if (json_object_size(keys) && configured_is_allowed(unit))
		log_info("some settings come from `vitrine ctl configure`, which lists them");
	if (*problem.text)
		log_problem("%s", problem.text);
}

bool setup_overrides(const struct options *options, const char *key)
{
	bool found = false;
	for (unsigned i = 0; !found && i < options->assignments->len; i++) {
		auto_assignment struct assignment assignment;
		assignment_init(&assignment, options->assignments->pdata[i], NULL);
		g_autofree char *name = g_strconcat(assignment.name, ".", assignment.key, NULL);
		found = spelling_same(name, key);
	}
	return found;
}

struct unit *setup_unit(const struct options *options, GPtrArray *problems)
{
	bool use_default = options->command != COMMAND_RENDER && access(DEFAULT_UNIT, R_OK) == 0;
	struct unit *unit = unit_load(options->unit ? options->unit
				      : use_default ? DEFAULT_UNIT
						    : NULL,
				      problems);
	if (options->command != COMMAND_CHECK && options->command != COMMAND_DOCTOR)
		problems_log(problems);
	lay_configured(options, unit);
	for (unsigned i = 0; unit && i < options->assignments->len; i++) {
		auto_assignment struct assignment assignment;
		assignment_init(&assignment, options->assignments->pdata[i], NULL);
		struct settings *section = assignment_section(&assignment, unit);
		struct error error;
		/* A key that the section lacks may yet be a scene's of that name. */
		if (section &&
		    (settings_find(section, assignment.key) >= 0 ||
		     options->command == COMMAND_HOURS) &&
		    !ini_file_set(section, assignment.key, assignment.text, 0, &error)) {
			log_problem("--set %s.%s: %s", assignment.name, assignment.key, error.text);
			g_clear_pointer(&unit, unit_destroy);
		}
	}
	return unit;
}

bool setup_show(const struct options *options, struct unit *unit, const struct show **show,
		struct error *error)
{
	bool fine = true;
	for (unsigned i = 0; i < options->assignments->len && show_length(*show) > 0; i++) {
		auto_assignment struct assignment assignment;
		assignment_init(&assignment, options->assignments->pdata[i], *show);
		struct settings *section = assignment_section(&assignment, unit);
		if (section && settings_find(section, assignment.key) >= 0)
			continue;
		struct error cause;
		const struct show *next = NULL;
		if (section)
			ini_file_set(section, assignment.key, assignment.text, 0, &cause);
		else if ((next = assignment_apply(&assignment, *show, &cause)))
			show_replace(show, next);
		if (!next && fine)
			fine = error_set(error, "--set %s.%s: %s", assignment.name, assignment.key,
					 cause.text);
	}
	return fine;
}

struct options setup_size(struct options options, const struct unit *unit, const struct show *show)
{
	if (options.sized)
		return options;
	bool turned = unit_is_turned(unit);
	if (show)
		show_size(show, turned ? &options.height : &options.width,
			  turned ? &options.width : &options.height);
	if (options.longer)
		size_scale(&options.width, &options.height, options.longer);
	options.sized = true;
	return options;
}

static enum imitation imitation_of(const struct gpu_profile *like)
{
	enum gpu_family family = like ? like->family : GPU_OTHER;
	return family == GPU_VC4 ? IMITATE_PI3 : family == GPU_V3D ? IMITATE_PI4 : IMITATE_NONE;
}

struct backend_config setup_backend(const struct options *options, const struct unit *unit,
				    bool paced)
{
	const char *output = unit_value(unit, SECTION_DISPLAY, DISPLAY_OUTPUT)->text;
	struct backend_config config = {
		.width = options->width,
		.height = options->height,
		.max_side = options->like ? options->like->max_texture : 0,
		.output = spelling_same(output, "auto") ? NULL : output,
		.buffers = (int)options->buffers,
		.paced = paced,
		.gentle = options->preview != NULL,
		/* In that order a software renderer is faster, and rounds in more than one way. */
		.screen_order =
			options->command == COMMAND_PLAY || options->command == COMMAND_BENCH,
		.range = (enum rgb_range)unit_value(unit, SECTION_DISPLAY, DISPLAY_RANGE)->number,
		.imitation = imitation_of(options->like),
		.unit_name = unit_name(unit),
	};
	config.uses_cec =
		unit_uses_cec(unit, &config.cec_device) && options->command == COMMAND_PLAY;
	unit_parse_mode(unit_value(unit, SECTION_DISPLAY, DISPLAY_MODE)->text, &config.mode_width,
			&config.mode_height, &config.mode_hz, &(struct error){0});
	return config;
}
