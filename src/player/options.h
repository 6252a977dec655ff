/* The command line. */
#pragma once

#include <glib.h>

#include "gfx/context.h"

enum command {
	COMMAND_PLAY,
	COMMAND_RENDER,
	COMMAND_CHECK,
	COMMAND_BENCH,
	COMMAND_HOURS,
	COMMAND_DEVICES,
	COMMAND_DOCTOR,
	COMMAND_KEYS,
	COMMAND_NEW,
	COMMAND_INI,
	COMMAND_BAKE,
	COMMAND_EDIT,
	COMMAND_FLEET,
};

enum backend_choice { BACKEND_AUTO, BACKEND_KMS, BACKEND_WINDOW, BACKEND_HEADLESS };

enum { EXIT_PROBLEM = 1, EXIT_USAGE = 2 };

/* Strings point into argv. */
struct options {
	enum command command;
	char **argv;
	const char *operand; /* SHOW, FOLDER or TYPE */
	const char *scene, *unit, *input, *record, *output, *socket, *since, *root, *facts;
	const char *template;
	const char *preview; /* the state folder of an editor's preview, or NULL */
	const char *time;    /* --from or --clock */
	GPtrArray *assignments;
	enum backend_choice backend;
	const struct gpu_profile *like;
	int width, height;
	double at, start, stats_from, seconds, fps, buffers, fingers, days;
	bool stats, full_redraw, quick, sought, json, supervised, bench;
	bool sized; /* `width` and `height` were given, and are no mere default */
	int longer; /* the one side that --size gave, or 0 */
	/* No flag: on the virtual clock, spread uploads and wait for nothing, as on a screen. */
	bool unwaiting;
};

/* Returns -1 to go on, or else the exit status, having printed the help or the mistake. */
int options_parse(struct options *options, int argc, char **argv);
void options_finish(struct options *options);
