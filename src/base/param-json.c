#include "base/param-json.h"

#include <glib.h>

#include "base/spelling.h"

static const char *const TYPES[] = {
	[PARAM_NUMBER] = "number", [PARAM_INTEGER] = "integer", [PARAM_DURATION] = "duration",
	[PARAM_RATIO] = "ratio",   [PARAM_FLAG] = "flag",       [PARAM_CHOICE] = "choice",
	[PARAM_COLOR] = "color",   [PARAM_BOX] = "box",         [PARAM_SPOT] = "spot",
	[PARAM_TEXT] = "text",     [PARAM_FILE] = "file",
};

static const struct {
	const char *name;
	unsigned any_of;
} FLAGS[] = {
	{"required", PARAM_REQUIRED},   {"repeats", PARAM_REPEATS},
	{"secret", PARAM_SECRET},       {"words", PARAM_WORDS},
	{"target", PARAM_TARGET},       {"folder", PARAM_OR_FOLDER},
	{"inherited", PARAM_INHERITED}, {"live", PARAM_LIVE | PARAM_PANEL},
	{"universal", PARAM_UNIVERSAL},
};

json_t *param_to_json(const struct param *param)
{
	char label[64], takes[256];
	spelling_as_words(param->name, label, sizeof label);
	param_describe(param, takes, sizeof takes);
	json_t *choices = json_array();
	for (const char *const *choice = param->choices; choice && *choice; choice++)
		json_array_append_new(choices, json_string(*choice));
	json_t *described = json_pack("{ss ss ss ss ss ss? sf sf so}", "name", param->name, "label",
				      param->label ?: label, "help", param->help, "type",
				      TYPES[param->type], "takes", takes, "initial", param->initial,
				      "min", param->min, "max", param->max, "choices", choices);
	for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++)
		json_object_set_new(described, FLAGS[i].name,
				    json_boolean(param->flags & FLAGS[i].any_of));
	return described;
}
