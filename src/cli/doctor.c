#include "base/log.h"
#include "base/member.h"
#include "base/problems.h"
#include "cli/commands.h"
#include "cli/trial-run.h"
#include "control/child.h"
#include "control/client.h"
#include "control/verbs.h"
#include "doctor/report.h"
#include "doctor/survey.h"

enum { EXIT_WARNING = 3, PATIENCE_SECONDS = 5 };

static json_t *read_facts(const char *path)
{
	json_error_t error;
	json_auto_t *report = json_load_file(path, 0, &error);
	if (json_is_object(json_object_get(report, "facts")))
		return json_incref(json_object_get(report, "facts"));
	if (report)
		log_problem("%s has no \"facts\"; save it with vitrine doctor --json", path);
	else if (error.line > 0)
		log_problem("%s:%d: %s", path, error.line, error.text);
	else
		log_problem("%s", error.text);
	return NULL;
}

/* Gives the path of the unit's file that the player has read, or NULL. */
static char *ask_player(json_t *facts, const struct options *options)
{
	if (json_object_get(facts, "player"))
		return NULL;
	g_autofree char *socket = g_strdup(options->socket) ?: client_find_socket();
	json_auto_t *request = json_pack("{ss}", "verb", verbs[VERB_STATUS].name);
	json_auto_t *reply =
		client_call(&(struct call){socket, request, .patience = PATIENCE_SECONDS});
	const json_t *status = json_object_get(reply, "result");
	json_object_set_new(facts, "player", survey_player(status, reply_cause(reply) ?: ""));
	return g_strdup(member_text_or_null(status, "unit"));
}

static bool gather(json_t *facts, const struct options *given)
{
	struct options options = *given;
	g_autofree char *players_unit = ask_player(facts, &options);
	options.unit = options.unit ?: players_unit;
	options.root = options.root ?: "/";
	g_autoptr(GPtrArray) problems = problems_create();
	struct unit *unit = setup_unit(&options, problems);
	if (!unit)
		return false;
	if (!json_object_get(facts, "unit")) {
		json_t *settings = survey_unit(unit);
		json_object_set_new(settings, "mistakes", json_integer(problems->len));
		json_object_set_new(facts, "unit", settings);
	}
	struct backend_config config = setup_backend(&options, unit, true);
	survey_gather(facts, &(struct survey){options.root, &config});
	if (options.bench)
		json_object_set_new(facts, "bench", trial_run(facts, &options));
	survey_renderer(facts);
	unit_destroy(unit);
	return true;
}

int doctor_main(const struct options *options)
{
	if (options->supervised)
		child_follow_parent();
	if (options->root && !g_file_test(options->root, G_FILE_TEST_IS_DIR)) {
		log_problem("--root: %s is not a folder", options->root);
		return EXIT_USAGE;
	}
	json_auto_t *facts = options->facts ? read_facts(options->facts) : json_object();
	if (!facts || !gather(facts, options))
		return EXIT_USAGE;
	json_auto_t *report = report_create(facts);
	if (options->json)
		print_json(json_incref(report));
	else
		report_print(report, stdout);
	enum verdict verdict = report_verdict(report);
	return verdict == VERDICT_FAULT     ? EXIT_PROBLEM
	       : verdict == VERDICT_WARNING ? EXIT_WARNING
					    : 0;
}
