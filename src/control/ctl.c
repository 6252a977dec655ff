#include "control/ctl.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/member.h"
#include "base/spawn.h"
#include "base/text.h"
#include "control/client.h"
#include "control/download.h"
#include "control/picture.h"
#include "control/verbs.h"

#define TOO_MANY_WORDS "too many words; put quotes round an argument with spaces"
enum { MOST_INPUT_BYTES = 64 << 10 }; /* the player refuses a longer request */

struct options {
	char *socket;
	gboolean json, saved, totals, help, version;
	int progress;
};

static void print_help(FILE *stream)
{
	fputs("usage: vitrine ctl [--socket PATH] [--json] VERB\n\n", stream);
	for (const struct verb_info *verb = verbs; verb < verbs + VERB_COUNT; verb++)
		if (verb->help)
			fprintf(stream, "  %s %-*s %s\n", verb->name, 22 - (int)strlen(verb->name),
				verb->argument ? verb->argument : "", verb->help);
	fputs("\nconfigure takes one SECTION.KEY=VALUE or more, `reset SECTION.KEY`, or `-` for standard input.\n",
	      stream);
	fputs("\n  --socket PATH           the player's; by default yours, else the service's\n"
	      "  --json                  print for programs\n"
	      "  --progress PERCENT      with notify: add a progress bar\n"
	      "  --saved                 with download: visitors' crops and drawings instead\n"
	      "  --totals                with visits: of the screen as a whole, by day\n",
	      stream);
}

static int wrong_usage(const char *cause)
{
	fprintf(stderr, "vitrine ctl: %s\n\n", cause);
	print_help(stderr);
	return 2;
}

/* A show's names must not be able to steer the terminal. */
static void print_text(FILE *stream, const char *text)
{
	for (; text && *text; text = g_utf8_next_char(text))
		if (g_unichar_iscntrl(g_utf8_get_char(text)))
			fprintf(stream, "\\x%02x", g_utf8_get_char(text));
		else
			fwrite(text, 1, g_utf8_next_char(text) - text, stream);
}

static void print_value(const json_t *value)
{
	if (json_is_string(value))
		print_text(stdout, json_string_value(value));
	else if (json_is_boolean(value))
		fputs(json_is_true(value) ? "yes" : "no", stdout);
	else if (json_is_null(value) || (json_is_array(value) && !json_array_size(value)))
		fputs("none", stdout);
	else
		json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
}

static void print_status(json_t *status)
{
	const char *key;
	json_t *value;
	json_object_foreach (status, key, value) {
		size_t items = json_array_size(value);
		for (size_t i = 0; i < MAX(items, 1); i++) {
			/* The crop is there to be pasted into show.ini. */
			printf(g_str_equal(key, "crop") ? "%s = " : "%-22s ", i ? "" : key);
			print_value(items ? json_array_get(value, i) : value);
			putchar('\n');
		}
	}
}

static void print_scenes(const json_t *scenes)
{
	size_t i, j;
	json_t *scene, *control;
	json_array_foreach (scenes, i, scene) {
		fputs(member_is_true(scene, "current") ? "* " : "  ", stdout);
		print_text(stdout, member_text_or_null(scene, "name"));
		printf(" (%s)\n", member_text_or_null(scene, "type"));
		json_array_foreach (json_object_get(scene, "controls"), j, control) {
			fputs("      ", stdout);
			print_text(stdout, member_text_or_null(control, "key"));
			fputs(" = ", stdout);
			print_value(json_object_get(control, "value"));
			putchar('\n');
		}
	}
}

static void print_setting(const json_t *key, const char *value)
{
	printf("%-10s %s = ", member_text_or_null(key, "source"), member_text_or_null(key, "key"));
	print_text(stdout, value);
	putchar('\n');
}

static void print_settings(const json_t *listing)
{
	size_t i;
	json_t *key;
	json_array_foreach (json_object_get(listing, "keys"), i, key) {
		const json_t *lines = json_object_get(key, "value");
		for (size_t line = 0; line < json_array_size(lines); line++)
			print_setting(key, json_string_value(json_array_get(lines, line)));
		if (!json_array_size(lines) && !json_object_get(key, "unavailable"))
			print_setting(key, member_is_true(key, "set")
						   ? "(secret)"
						   : member_text_or_null(key, "initial"));
	}
	if (member_text_or_null(listing, "locked"))
		puts(member_text_or_null(listing, "locked"));
}

static void print_problems(const json_t *reply, const char *kind, const char *prefix)
{
	size_t i;
	json_t *problem;
	json_array_foreach (json_object_get(reply, kind), i, problem) {
		fputs(prefix, stderr);
		print_text(stderr, json_string_value(problem));
		fputc('\n', stderr);
	}
}

static void print_reply(enum verb verb, json_t *reply, const struct options *options)
{
	json_t *result = json_object_get(reply, "result");
	print_problems(reply, "warnings", "warning: ");
	print_problems(reply, "errors", "");
	if (options->json) {
		bool is_question = result && (verb == VERB_STATUS || verb == VERB_SCENES);
		json_dumpf(is_question ? result : reply, stdout, JSON_REAL_PRECISION(15));
		putchar('\n');
	} else if (verb == VERB_STATUS) {
		print_status(result);
	} else if (verb == VERB_SCENES) {
		print_scenes(result);
	} else if (verb == VERB_VISITS) {
		fputs(member_text(reply, options->totals ? "totals" : "result"), stdout);
	} else if (verb == VERB_CONFIGURE && json_is_object(result)) {
		print_settings(result);
	} else if (json_is_string(result)) {
		puts(json_string_value(result));
	}
}

static json_t *take_screenshot(struct call call, const char *path)
{
	auto_close int pixels = -1;
	call.file_received = &pixels;
	json_auto_t *reply = client_call(&call);
	if (!reply_is_ok(reply))
		return json_incref(reply);
	struct image image;
	struct error error;
	if (!picture_map(reply, pixels, &image, &error))
		return reply_failure(error.text);
	bool written = image_write_png(&image, path, &error);
	picture_unmap(&image);
	return written ? reply_success(NULL) : reply_failure(error.text);
}

static void show_progress(int percent)
{
	if (percent && isatty(STDERR_FILENO))
		fprintf(stderr, "%3d%%\r", percent);
}

/* The files are read here, by the caller, because the player's user may not be allowed to. */
static json_t *install(struct call call, const char *path)
{
	struct error error;
	struct stat source;
	auto_close int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (file < 0 || fstat(file, &source)) {
		error_set(&error, "%s: %m", path);
		return reply_failure(error.text);
	}
	call.file_to_send = &file;
	call.progress = show_progress;
	if (S_ISREG(source.st_mode))
		return client_call(&call);

	int ends[2];
	if (!S_ISDIR(source.st_mode) || pipe2(ends, O_CLOEXEC)) {
		error_set(&error, "%s: not a folder or a zip", path);
		return reply_failure(error.text);
	}
	g_autofree char *folder = g_canonicalize_filename(path, NULL);
	pid_t packer = spawn_program((const char *[]){"vitrine-install", "pack", folder, NULL}, -1,
				     ends[1], -1, &error);
	close(ends[1]);
	call.file_to_send = &ends[0];
	json_t *reply = packer ? client_call(&call) : reply_failure(error.text);
	close(ends[0]);
	if (packer)
		waitpid(packer, NULL, 0);
	return reply;
}

static char *read_settings(struct error *error)
{
	g_autofree char *text = g_malloc0(MOST_INPUT_BYTES + 2);
	size_t size = fread(text, 1, MOST_INPUT_BYTES + 1, stdin);
	if (size > MOST_INPUT_BYTES) {
		error_set(error, "standard input: longer than %d KiB", MOST_INPUT_BYTES >> 10);
		return NULL;
	}
	text_from_utf16(&text, &size);
	int bad_line = text_unify(text, size);
	if (!bad_line)
		return g_steal_pointer(&text);
	error_set(error, "standard input:%d: " TEXT_NOT_UTF8, bad_line);
	return NULL;
}

/* `configure` takes several settings, "reset" and several keys, or "-" for standard input, which
 * keeps a password out of the list of processes. */
static char *join_settings(char **words, struct error *error)
{
	if (g_str_equal(words[0], "-") && !words[1])
		return read_settings(error);
	g_autoptr(GString) lines = g_string_new(NULL);
	bool resets = g_str_equal(words[0], "reset") && words[1];
	for (char **word = words + resets; *word; word++) {
		bool is_stray = word > words && !resets && !strchr(*word, '=');
		if (is_stray || !g_utf8_validate(*word, -1, NULL)) {
			error_set(error, "%s",
				  is_stray ? TOO_MANY_WORDS : "a setting is not UTF-8");
			return NULL;
		}
		g_string_append_printf(lines, "%s%s%s", lines->len ? "\n" : "",
				       resets ? "reset " : "", *word);
	}
	return g_strdup(lines->str);
}

static int run(const struct options *options, int count, char **words)
{
	struct error error;
	g_autofree char *settings = NULL;
	if (count > 1 && g_str_equal(words[0], verbs[VERB_CONFIGURE].name) &&
	    !(settings = join_settings(words + 1, &error)))
		return wrong_usage(error.text);
	if (count < 1 || (count > 2 && !settings))
		return wrong_usage(count ? TOO_MANY_WORDS : "which verb?");
	json_auto_t *request =
		json_pack("{so so* si}", "verb", message_string(words[0]), "argument",
			  count > 1 ? message_string(settings ?: words[1]) : NULL, "progress",
			  options->progress);
	enum verb verb;
	if (!verb_of_request(request, &verb, &error))
		return wrong_usage(error.text);
	if (!verbs[verb].help)
		return wrong_usage("that verb is the admin page's own");
	if (options->saved && verb != VERB_DOWNLOAD)
		return wrong_usage("--saved goes only with download");
	if (options->totals && verb != VERB_VISITS)
		return wrong_usage("--totals goes only with visits");

	g_autofree char *socket =
		options->socket ? g_strdup(options->socket) : client_find_socket();
	struct call call = {socket, request};
	json_auto_t *reply = verb == VERB_SCREENSHOT ? take_screenshot(call, words[1])
			     : verb == VERB_INSTALL  ? install(call, words[1])
			     : verb == VERB_DOWNLOAD
				     ? download_zip(socket, options->saved, words[1])
				     : client_call(&call);
	print_reply(verb, reply, options);
	/* A script must not take half a CSV for the whole. */
	bool printed = fflush(stdout) == 0 && !ferror(stdout);
	if (!printed)
		perror("vitrine ctl: standard output");
	return reply_is_ok(reply) && printed ? 0 : 1;
}

int ctl_main(int argc, char **argv)
{
	struct options options = {.progress = -1};
	g_autofree char *unit = NULL;
	g_auto(GStrv) settings = NULL, words = NULL;
	const GOptionEntry entries[] = {
		{"socket", 0, 0, G_OPTION_ARG_FILENAME, &options.socket},
		{"json", 0, 0, G_OPTION_ARG_NONE, &options.json},
		{"saved", 0, 0, G_OPTION_ARG_NONE, &options.saved},
		{"totals", 0, 0, G_OPTION_ARG_NONE, &options.totals},
		{"progress", 0, 0, G_OPTION_ARG_INT, &options.progress},
		{"help", 'h', 0, G_OPTION_ARG_NONE, &options.help},
		{"version", 0, 0, G_OPTION_ARG_NONE, &options.version},
		/* Every command takes these; the running player's own settings stand. */
		{"unit", 0, 0, G_OPTION_ARG_FILENAME, &unit},
		{"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings},
		{G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words},
		{0},
	};
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	g_option_context_set_help_enabled(context, false);
	g_option_context_add_main_entries(context, entries, NULL);
	g_autofree char **arguments = g_new0(char *, argc + 2);
	arguments[0] = "vitrine";
	memcpy(arguments + 1, argv, argc * sizeof *argv);
	char **rest = arguments;
	g_autoptr(GError) mistake = NULL;

	int status = 0;
	if (!g_option_context_parse(context, &(int){argc + 1}, &rest, &mistake))
		status = wrong_usage(mistake->message);
	else if (options.help)
		print_help(stdout);
	else if (options.version)
		puts("vitrine " VITRINE_VERSION);
	else if (settings)
		status = wrong_usage("a running player is changed with `ctl set NAME.KEY=VALUE`");
	else
		status = run(&options, words ? g_strv_length(words) : 0, words);
	g_free(options.socket);
	return status;
}
