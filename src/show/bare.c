#include "show/bare.h"

#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/problems.h"
#include "base/text.h"
#include "layer/common.h"
#include "show/build.h"
#include "show/ini-write.h"
#include "show/language.h"
#include "show/scene-settings.h"

struct writer {
	const struct show *show;
	GString *ini;
	GPtrArray *lost;
};

static char *one_line(const char *text)
{
	char *line = g_utf8_make_valid(text, -1);
	for (char *at = line; *at; at++)
		if (g_ascii_iscntrl(*at))
			*at = '?';
	return line;
}

static void lose(const struct writer *writer, const struct show_scene *scene, const char *what,
		 const char *cause)
{
	g_autofree char *message = g_strdup_printf("\"%s\": %s: %s", scene->file, what, cause);
	char *line = one_line(message);
	g_string_append_printf(writer->ini, "; %s\n", line);
	g_ptr_array_add(writer->lost, line);
}

static bool add_key(GString *ini, const char *key, const char *value, struct error *error)
{
	g_autofree char *line = ini_write_key(key, value, NULL, NULL, error);
	if (line)
		g_string_append_printf(ini, "%s\n", line);
	return line != NULL;
}

/* A name that is not UTF-8 is found by its valid form, unless another file has that too. */
static bool add_file(const struct show *show, GString *ini, const char *key, const char *name,
		     struct error *error)
{
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	g_autofree char *meant = path_resolve(show->folder, show->folder, name, error);
	g_autofree char *found = path_resolve(show->folder, show->folder, valid, error);
	if (strpbrk(name, "\r\n"))
		return error_set(error, "its name has a line break; rename it");
	if (g_strcmp0(meant, found) != 0)
		return error_set(error, "its name is not UTF-8; rename it");
	return add_key(ini, key, valid, error);
}

/* With what a section's line cannot hold changed, and a number if it is then another's. */
static char *write_heading(const struct show *show, const struct show_scene *scene, int index)
{
	struct error ignored;
	char *heading = ini_write_heading("[scene x]", scene->name, false, &ignored);
	g_autofree char *stem =
		g_strdelimit(g_strdelimit(one_line(scene->name), "[", '('), "]", ')');
	if (strlen(stem) > MAX_SCENE_NAME - 20)
		*g_utf8_find_prev_char(stem, stem + MAX_SCENE_NAME - 20) = '\0';
	for (int round = 0; !heading; round++) {
		g_autofree char *name =
			g_strdup_printf("%s-%d", stem, round * MAX_SCENES + index + 1);
		if (show_find(show, name, NULL) < 0)
			heading = ini_write_heading("[scene x]", name, false, &ignored);
	}
	return heading;
}

static void add_entries(const struct writer *writer, const struct show_scene *scene)
{
	const struct entry *entry;
	struct error error;
	for (unsigned i = 0; (entry = entry_at(scene, i)); i++) {
		/* A paragraph separator breaks a caption's line, and not the file's. */
		g_autoptr(GString) text = g_string_new(entry->text);
		g_string_replace(text, "\n", "\u2029", 0);
		if (g_str_equal(entry->key, "subtitles")
			    ? add_file(writer->show, writer->ini, entry->key, entry->text, &error)
			    : add_key(writer->ini, entry->key, text->str, &error))
			continue;
		g_autofree char *what = g_strdup_printf("it has lost its %s", entry->key);
		lose(writer, scene, what, error.text);
	}
}

/* What the player chose for the file, where a scene of a show.ini would have something else. */
static void add_choices(const struct writer *writer, const struct scene_settings *settings)
{
	char text[256];
	for (int i = GROUP_EFFECTS; i < settings->count; i++)
		g_string_append_printf(
			writer->ini, "%s%s%s", i == GROUP_EFFECTS ? "effects = " : ", ",
			settings->types[i]->name, i + 1 == settings->count ? "\n" : "");
	const struct settings *own = &settings->groups[GROUP_SCENE],
			      *common = &settings->groups[GROUP_COMMON];
	struct settings usual;
	settings_init(&usual, NULL, own->params);
	for (int i = 0; i < own->count; i++) {
		if (own->params[i].type == PARAM_FILE ||
		    own->values[i].number == usual.values[i].number)
			continue;
		settings_format(own, i, text, sizeof text);
		g_string_append_printf(writer->ini, "%s = %s\n", own->params[i].name, text);
	}
	settings_finish(&usual);
	settings_format(common, COMMON_DURATION, text, sizeof text);
	if (common->values[COMMON_DURATION].number !=
	    writer->show->settings.values[SHOW_DURATION].number)
		g_string_append_printf(writer->ini, "duration = %s\n", text);
}

static bool add_scene(const struct writer *writer, int index)
{
	const struct show_scene *scene = show_scene(writer->show, index);
	g_autoptr(GPtrArray) errors = problems_create();
	g_autoptr(GString) file = g_string_new(NULL);
	struct scene_settings settings;
	struct error error;
	bool plays = scene_settings_init(&settings, writer->show, scene, errors, NULL);
	const struct layer_type *type = plays ? settings.types[GROUP_SCENE] : NULL;
	plays = plays &&
		add_file(writer->show, file, scene_file_param(type)->name, scene->file, &error);
	g_string_append_c(writer->ini, '\n');
	if (plays) {
		g_autofree char *heading = write_heading(writer->show, scene, index);
		g_string_append_printf(writer->ini, "%s\ntype = %s\n%s", heading, type->name,
				       file->str);
		add_choices(writer, &settings);
		add_entries(writer, scene);
	} else {
		lose(writer, scene, "left out", errors->len ? errors->pdata[0] : error.text);
	}
	scene_settings_finish(&settings);
	return plays;
}

static char *write_show(const struct show *show, GPtrArray *lost, struct error *error)
{
	g_autoptr(GString) ini = g_string_new("[show]\n");
	const struct entry *entry;
	for (unsigned i = 0; (entry = entry_at(show->head, i)); i++)
		add_key(ini, entry->key, entry->text, error);
	bool any = false;
	for (int i = 0; i < show_length(show) && ini->len <= LARGEST_INI; i++)
		any |= add_scene(&(struct writer){show, ini, lost}, i);
	if (!any)
		error_set(error, "no file is left for a show.ini to play");
	else if (ini->len > LARGEST_INI)
		error_set(
			error,
			"%d files need a show.ini of over %d KiB, which is its limit; " BARE_TOO_MANY,
			show_length(show), LARGEST_INI / 1024);
	return any && ini->len <= LARGEST_INI ? g_strdup(ini->str) : NULL;
}

/* As it is once the shell has read "> show.ini". */
static bool has_empty_ini(const struct show *show, const char *path)
{
	g_autofree char *ini = g_build_filename(path, show->file, NULL);
	struct stat file;
	return show->file && stat(ini, &file) == 0 && file.st_size == 0;
}

char *bare_to_ini(const char *path, const struct catalog *catalog, GPtrArray *lost,
		  struct error *error)
{
	const struct show *show = show_load(path, catalog);
	if (has_empty_ini(show, path))
		show_replace(&show, show_load_folder(show->folder, path, catalog, true));
	char *ini = NULL;
	if (show->file)
		error_set(error, "%s: it plays from %s already", path, show->file);
	else if (show->errors->len > 0)
		error_set(error, "%s", (char *)show->errors->pdata[0]);
	else
		ini = write_show(show, lost, error);
	show_unref(show);
	return ini;
}
