#include "player/options.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>

#include "base/param.h"
#include "base/spelling.h"
#include "base/templates.h"
#include "base/text.h"
#include "show/size.h"

enum { FIRST_OPTION = 256 };

static const struct {
	const char *name, *operand, *help;
} commands[] = {
	[COMMAND_PLAY] = {"play", "[SHOW]",
			  "the default; with no SHOW, the installed one or the demo"},
	[COMMAND_RENDER] = {"render", "[SHOW]",
			    "play off-screen on a virtual clock, and save the picture"},
	[COMMAND_CHECK] = {"check", "[SHOW]", "list every problem with its file, line and cause"},
	[COMMAND_BENCH] = {"bench", "[SHOW]", "time each scene on this device"},
	[COMMAND_HOURS] = {"hours", "", "list the coming on and off times"},
	[COMMAND_DEVICES] = {"devices", "", "list screens and input devices, and what each can do"},
	[COMMAND_DOCTOR] = {"doctor", "", "judge this unit, from its clocks to its network"},
	[COMMAND_KEYS] = {"keys", "[NAME]",
			  "list the keys of every section, scene and effect, or of one"},
	[COMMAND_NEW] = {"new", "FOLDER", "write a small commented show to start from"},
	[COMMAND_INI] = {"ini", "SHOW",
			 "print the show.ini that plays a bare folder or file as it plays now"},
	[COMMAND_BAKE] = {"bake", "SHOW", "lay out its styled HTML pages with a browser, once"},
	[COMMAND_EDIT] = {"edit", "FOLDER", "open the editor on it, in a browser"},
	[COMMAND_FLEET] = {"fleet", "", "serve the page of all screens, from the broker in --unit"},
};

#define PLAY (1u << COMMAND_PLAY)
#define RENDER (1u << COMMAND_RENDER)
#define CHECK (1u << COMMAND_CHECK)
#define BENCH (1u << COMMAND_BENCH)
#define HOURS (1u << COMMAND_HOURS)
#define DEVICES (1u << COMMAND_DEVICES)
#define DOCTOR (1u << COMMAND_DOCTOR)
#define KEYS (1u << COMMAND_KEYS)
#define NEW (1u << COMMAND_NEW)
#define BAKE (1u << COMMAND_BAKE)
#define EDIT (1u << COMMAND_EDIT)
#define FLEET (1u << COMMAND_FLEET)
#define ALL (PLAY | RENDER | CHECK | BENCH | HOURS | DEVICES)
#define FIELD(name) offsetof(struct options, name)

enum kind { TEXT, FLAG, NUMBER, WHOLE, ASSIGNMENT, BACKEND, SIZE, LIKE, HELP, VERSION };

static const struct flag {
	const char *name, *argument;
	unsigned commands;
	const char *help;
	enum kind kind;
	size_t field;
	double min, max;
} flags[] = {
	{"scene", "NAME", PLAY | RENDER | BENCH | DOCTOR, "start at this scene", TEXT,
	 FIELD(scene)},
	{"unit", "FILE", ALL | DOCTOR | BAKE | EDIT | FLEET,
	 "this screen's settings; default /etc/vitrine/unit.ini", TEXT, FIELD(unit)},
	{"set", "NAME.KEY=VALUE", ALL | DOCTOR | BAKE | EDIT | FLEET,
	 "override a key: display.rotate=90, car.fluid.hue=4.3", ASSIGNMENT},
	{"backend", "NAME", PLAY | BENCH, "auto, kms, window or headless", BACKEND},
	{"size", "WxH", ALL | DOCTOR | BAKE | EDIT | FLEET,
	 "the panel's pixels, or its longer side, except on KMS; default the show's, or 1920x1080",
	 SIZE},
	{"like", "GPU", ALL,
	 "keep to the limits of pi3, pi4 or mali400; check also models a Pi's speed", LIKE},
	{"input", "FILE", PLAY | RENDER | BENCH, "replay a gesture file", TEXT, FIELD(input)},
	{"record", "FILE", PLAY, "write a gesture file", TEXT, FIELD(record)},
	{"socket", "PATH", PLAY | DOCTOR, "the control socket", TEXT, FIELD(socket)},
	{"full-redraw", NULL, PLAY | RENDER | BENCH, "repaint everything on every frame", FLAG,
	 FIELD(full_redraw)},
	{"output", "FILE", RENDER, "(or -o) the PNG, in the panel's orientation", TEXT,
	 FIELD(output)},
	{"at", "SECONDS", RENDER, "when the picture is taken; default 0", NUMBER, FIELD(at), 0,
	 1e7},
	{"stats", NULL, RENDER, "print what was drawn, as JSON", FLAG, FIELD(stats)},
	{"stats-from", "SECONDS", RENDER, "count only from then on", NUMBER, FIELD(stats_from), 0,
	 1e7},
	{"fps", "N", RENDER, "frames a second; default 60", WHOLE, FIELD(fps), 1, 240},
	{"start", "SECONDS", RENDER, "as if the player had run this long already", NUMBER,
	 FIELD(start), 0, 1e9},
	{"clock", "TIME", RENDER, "the ISO 8601 time at second 0; default unknown", TEXT,
	 FIELD(time)},
	{"buffers", "N", PLAY | RENDER | BENCH, "how many off-screen buffers rotate; default 2",
	 WHOLE, FIELD(buffers), 1, 4},
	{"fingers", "N", BENCH, "how many roam each scene; default 1", WHOLE, FIELD(fingers), 0,
	 10},
	{"bench", NULL, DOCTOR, "also time the demo's scenes, beside this board's model", FLAG,
	 FIELD(bench)},
	{"facts", "FILE", DOCTOR, "take the facts that this report of --json has", TEXT,
	 FIELD(facts)},
	{"root", "FOLDER", DOCTOR, "read a copy of another machine's /sys and /proc", TEXT,
	 FIELD(root)},
	{"seconds", "N", BENCH | DOCTOR,
	 "for each scene; default 10 (doctor: 4), or the input's length", NUMBER, FIELD(seconds),
	 0.5, 3600},
	{"quick", NULL, CHECK, "only read the keys and find the files; load nothing", FLAG,
	 FIELD(quick)},
	{"sought", NULL, CHECK, "with --json: also list the files that were looked for", FLAG,
	 FIELD(sought)},
	{"since", "SHOW", CHECK, "load only what differs from this earlier copy", TEXT,
	 FIELD(since)},
	{"supervised", NULL, CHECK | DOCTOR, "end with the process that started it", FLAG,
	 FIELD(supervised)},
	{"preview", "FOLDER", PLAY, "be an editor's silent preview, with its state in this folder",
	 TEXT, FIELD(preview)},
	{"from", "TIME", HOURS, "the ISO 8601 start; default now", TEXT, FIELD(time)},
	{"days", "N", HOURS, "the span; default 7", WHOLE, FIELD(days), 1, 3660},
	{"template", "NAME", NEW, "the show to copy; left out, the first below", TEXT,
	 FIELD(template)},
	{"json", NULL, CHECK | BENCH | HOURS | DEVICES | DOCTOR | KEYS, "for programs", FLAG,
	 FIELD(json)},
	{"help", NULL, ~0u, "print this", HELP},
	{"version", NULL, ~0u, "print the version", VERSION},
};

static void print_help(enum command command)
{
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		if (command == COMMAND_PLAY || i == command)
			printf("%s vitrine %-7s %-9s %s\n", i == command ? "usage:" : "      ",
			       commands[i].name, commands[i].operand, commands[i].help);
	if (command == COMMAND_PLAY)
		puts("       vitrine ctl     VERB ...  talk to a running player; see vitrine ctl --help");
	printf("\nA SHOW is a folder, with or without a show.ini, or one file.\n\nOptions of %s:\n",
	       commands[command].name);
	for (const struct flag *flag = flags; flag < flags + G_N_ELEMENTS(flags); flag++) {
		g_autofree char *form = g_strjoin(" ", flag->name, flag->argument, NULL);
		if (flag->commands & 1u << command)
			printf("  --%-20s %s\n", form, flag->help);
	}
	if (command != COMMAND_NEW)
		return;
	puts("\nTemplates:");
	for (const struct template *each = templates; each->name; each++)
		printf("  %-12s %s\n", each->name, each->summary);
}

static bool read_size(struct options *options, const char *text, struct error *error)
{
	guint64 longer = 0;
	options->sized = size_parse(text, &options->width, &options->height);
	g_ascii_string_to_unsigned(text, 10, SMALLEST_SIDE, LARGEST_SIDE, &longer, NULL);
	options->longer = (int)longer;
	return options->sized || longer || spelling_same(text, "auto") ||
	       error_set(error,
			 "--size takes WxH, each from %d to %d, or the longer side alone, or auto",
			 SMALLEST_SIDE, LARGEST_SIDE);
}

static bool read_flag(struct options *options, const struct flag *flag, char *text,
		      struct error *error)
{
	void *field = (char *)options + flag->field;
	double *number = field;
	int choice;
	switch (flag->kind) {
	case TEXT:
		*(const char **)field = text;
		return true;
	case FLAG:
		*(bool *)field = true;
		return true;
	case ASSIGNMENT:
		g_ptr_array_add(options->assignments, text);
		return (strchr(text, '.') && strchr(strchr(text, '.'), '=')) ||
		       error_set(error, "--set takes NAME.KEY=VALUE, not \"%s\"", text);
	case BACKEND:
		choice = spelling_find(text, PARAM_CHOICES("auto", "kms", "window", "headless"));
		options->backend = MAX(choice, 0);
		return choice >= 0 || error_set(error, "--backend takes %s", flag->help);
	case LIKE:
		options->like = gpu_profile_find(text);
		return options->like || error_set(error, "--like takes pi3, pi4 or mali400");
	case SIZE:
		return read_size(options, text, error);
	default:
		return ((spelling_number(text, number) ||
			 (flag->kind == NUMBER && spelling_duration(text, number))) &&
			*number >= flag->min && *number <= flag->max &&
			(flag->kind == NUMBER || *number == floor(*number))) ||
		       error_set(error, "--%s takes a number from %.10g to %.10g, not \"%s\"",
				 flag->name, flag->min, flag->max, text);
	}
}

static int refuse(const struct options *options, const struct error *error)
{
	bool play = options->command == COMMAND_PLAY;
	fprintf(stderr, "vitrine: %s\nSee: vitrine %s%s--help\n", error->text,
		play ? "" : commands[options->command].name, play ? "" : " ");
	return EXIT_USAGE;
}

static bool refuse_option(const char *word, bool lacks_value, struct error *error)
{
	if (lacks_value)
		return error_set(error, "%s needs a value", word);
	struct suggestion suggestion = {.word = word + strspn(word, "-")};
	for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
		suggestion_offer(&suggestion, flags[i].name);
	error_set(error, "no option %s", word);
	return suggestion_append(&suggestion, error);
}

static bool take_word(struct options *options, const char *word, bool first, struct error *error)
{
	for (size_t i = 0; first && i < G_N_ELEMENTS(commands); i++) {
		if (g_str_equal(word, commands[i].name)) {
			options->command = i;
			return true;
		}
	}
	if (options->operand || !*commands[options->command].operand)
		return error_set(error, "\"%s\" is one argument too many", word);
	options->operand = word;
	return true;
}

int options_parse(struct options *options, int argc, char **argv)
{
	*options = (struct options){.argv = argv,
				    .assignments = g_ptr_array_new(),
				    .width = 1920,
				    .height = 1080,
				    .fps = 60,
				    .buffers = 2,
				    .fingers = 1,
				    .days = 7};
	struct option known[G_N_ELEMENTS(flags) + 1] = {0};
	bool given[G_N_ELEMENTS(flags)] = {0}, first_word = true;
	for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
		known[i] = (struct option){flags[i].name, flags[i].argument != NULL, NULL,
					   FIRST_OPTION + (int)i};

	struct error error;
	enum kind asked = TEXT;
	for (int code; (code = getopt_long(argc, argv, "-:o:h", known, NULL)) != -1;) {
		const struct flag *flag = code >= FIRST_OPTION ? &flags[code - FIRST_OPTION] : NULL;
		bool fine = true;
		if (code == 1) {
			fine = take_word(options, optarg, first_word, &error);
			first_word = false;
		} else if (code == 'h' || (flag && flag->kind >= HELP)) {
			asked = flag ? flag->kind : HELP;
		} else if (code == 'o') {
			options->output = optarg;
		} else if (flag) {
			given[flag - flags] = true;
			fine = read_flag(options, flag, optarg, &error);
		} else {
			fine = refuse_option(argv[optind - 1], code == ':', &error);
		}
		if (!fine)
			return refuse(options, &error);
	}
	if (asked == HELP)
		print_help(options->command);
	if (asked == VERSION)
		puts("vitrine " VITRINE_VERSION);
	if (asked != TEXT)
		return 0;

	bool fine = true;
	for (; fine && optind < argc; optind++)
		fine = take_word(options, argv[optind], false, &error);
	for (size_t i = 0; fine && i < G_N_ELEMENTS(flags); i++)
		if (given[i] && !(flags[i].commands & 1u << options->command))
			fine = error_set(&error, "--%s is not an option of %s", flags[i].name,
					 commands[options->command].name);
	if (fine && options->output && options->command != COMMAND_RENDER)
		fine = error_set(&error, "-o is an option of render");
	if (fine && options->command == COMMAND_RENDER && !options->output && !options->stats)
		fine = error_set(&error, "render needs -o FILE or --stats");
	if (fine && g_str_equal(commands[options->command].operand, "FOLDER") && !options->operand)
		fine = error_set(&error, "%s needs a folder's name",
				 commands[options->command].name);
	if (fine && options->command == COMMAND_KEYS && options->json && options->operand)
		fine = error_set(&error, "keys --json lists them all, and takes no name");
	if (fine && g_str_equal(commands[options->command].operand, "SHOW") && !options->operand)
		fine = error_set(&error, "%s needs a show", commands[options->command].name);
	return fine ? -1 : refuse(options, &error);
}

void options_finish(struct options *options)
{
	g_ptr_array_unref(options->assignments);
}
