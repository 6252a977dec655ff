/* vitrine-install works on the store ($STATE_DIRECTORY, else XDG's) with or without a player. A
 * running player takes up the change at `vitrine ctl reload`. Exit status: 0 done, 1 refused with
 * nothing changed, 2 wrong usage. */
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

#include "base/descriptor.h"
#include "control/child.h"
#include "programs/vitrine-install/amend.h"
#include "programs/vitrine-install/install.h"
#include "programs/vitrine-install/keep.h"
#include "programs/vitrine-install/pack.h"
#include "store/manifest.h"

#define USAGE \
	"usage: vitrine-install [--json] [--size WxH] VERB\n" \
	"\n" \
	"  install FOLDER_OR_ZIP  copy, check, and switch; - is standard input\n" \
	"  rollback               change places with the show installed before\n" \
	"  verify                 read the installed shows, and name any damage\n" \
	"  keep SHOW              bring the last good copy of a folder or file up to date\n" \
	"  pack FOLDER            write a folder to a pipe, for `install -`\n" \
	"\n" \
	"  --size WxH             the screen that the show is checked for\n" \
	"\n" \
	"For the player:\n" \
	"  discard, touch         undo an install on trial; count as a change, and make none\n" \
	"  amend SHOW             make the --edit in its own show.ini\n" \
	"  zip SHOW               write an object, and then the show as a zip\n" \
	"  zip-saved STATE        the same for the crops and drawings in that folder\n" \
	"  --json                 one object a line\n" \
	"  --edit JSON            with install or amend: a change to show.ini\n" \
	"  --state FOLDER         in place of the state folder\n" \
	"  --on-trial             with install: remove nothing yet\n" \
	"  --trust                with install or verify: read only media that look changed\n" \
	"  --unsettled            with keep: not if files have been lost\n" \
	"  --with-ini             with keep: not without its show.ini\n" \
	"\n" \
	"Prints lines of \"progress PERCENT\", \"warning TEXT\" and \"error TEXT\", and last, if all\n" \
	"went well, \"done\". Installing what is already installed changes nothing, and ends with\n" \
	"\"unchanged\".\n"

static int run(struct job *job, const char *verb, const char *path, bool on_trial,
	       struct keep_terms terms)
{
	bool done;
	if (g_str_equal(verb, "pack") && path)
		return pack_folder(path) ? 0 : 1;
	if (g_str_equal(verb, "zip") && path)
		return pack_show(path) ? 0 : 1;
	if (g_str_equal(verb, "zip-saved") && path)
		return pack_saved(path) ? 0 : 1;
	if (g_str_equal(verb, "install") && path)
		done = install_show(job, path, on_trial);
	else if (g_str_equal(verb, "amend") && path && job->edit)
		done = amend_named(job, path);
	else if (g_str_equal(verb, "keep") && path)
		done = keep_show(job, path, terms);
	else if (g_str_equal(verb, "rollback") && !path)
		done = roll_back(job);
	else if (g_str_equal(verb, "discard") && !path)
		done = discard_show(job);
	else if (g_str_equal(verb, "touch") && !path)
		done = touch_show(job);
	else if (g_str_equal(verb, "verify") && !path)
		done = verify_shows(job);
	else
		return 2;
	if (done && job->makes_ini)
		job_warn(job,
			 "the show now has a show.ini, and plays only the files that it names");
	job_report(job, done);
	return done ? 0 : 1;
}

int main(int argc, char **argv)
{
	/* libarchive gives names in the locale's encoding. */
	setlocale(LC_CTYPE, "C.UTF-8");
	/* Whoever reads the report may leave; the work must not stop half done for that. */
	signal(SIGPIPE, SIG_IGN);
	setlinebuf(stdout);

	gboolean json = false, help = false, version = false, on_trial = false, trust = false;
	struct keep_terms terms = {0};
	g_autofree char *size = NULL, *edit = NULL, *state = NULL;
	g_auto(GStrv) words = NULL;
	const GOptionEntry entries[] = {
		{"json", 0, 0, G_OPTION_ARG_NONE, &json},
		{"on-trial", 0, 0, G_OPTION_ARG_NONE, &on_trial},
		{"trust", 0, 0, G_OPTION_ARG_NONE, &trust},
		{"unsettled", 0, 0, G_OPTION_ARG_NONE, &terms.unsettled},
		{"with-ini", 0, 0, G_OPTION_ARG_NONE, &terms.with_ini},
		{"state", 0, 0, G_OPTION_ARG_FILENAME, &state},
		{"size", 0, 0, G_OPTION_ARG_STRING, &size},
		{"edit", 0, 0, G_OPTION_ARG_FILENAME, &edit},
		{"help", 'h', 0, G_OPTION_ARG_NONE, &help},
		{"version", 0, 0, G_OPTION_ARG_NONE, &version},
		{G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words},
		{0},
	};
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	g_option_context_set_help_enabled(context, false);
	g_option_context_add_main_entries(context, entries, NULL);
	bool understood = g_option_context_parse(context, &argc, &argv, NULL);
	if (help || version) {
		fputs(help ? USAGE : "vitrine " VITRINE_VERSION "\n", stdout);
		return 0;
	}
	if (state)
		g_setenv("STATE_DIRECTORY", state, true);
	if (json) {
		child_follow_parent();
		setpriority(PRIO_PROCESS, 0, 5); /* the show plays on meanwhile */
	}

	int status = 2;
	json_auto_t *parsed = edit ? json_loads(edit, 0, NULL) : NULL;
	if (understood && !edit == !parsed && words && g_strv_length(words) <= 2) {
		g_autoptr(GHashTable) sums = manifest_create();
		struct job job = {.as_json = json,
				  .size = size ?: "auto",
				  .trusts = trust,
				  .edit = parsed,
				  .sums = sums,
				  .reply = json_object(),
				  .lock = -1};
		status = run(&job, words[0], words[1], on_trial, terms);
		json_decref(job.reply);
		json_decref(job.skipped);
		json_decref(job.warned);
		close_file(&job.lock);
	}
	if (status == 2)
		fputs(USAGE, stderr);
	return status;
}
