#include "base/templates.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/spelling.h"

const struct template templates[] = {
	{"starter", "A picture and a page",
	 "A picture that visitors paint with a finger, and a page that tells them more.",
	 "assets/templates/starter"},
	{"museum", "A museum exhibit",
	 "An X-ray, a deep zoom, an object, a film and a text, in two languages and within reach.",
	 "assets/templates/museum"},
	{"menu-board", "A menu board",
	 "An upright board with a clip, prices from a spreadsheet, and breakfast until lunch.",
	 "assets/templates/menu-board"},
	{"photo-frame", "A photo frame",
	 "A folder of pictures, shuffled and captioned, that ripple under a finger.",
	 "assets/templates/photo-frame"},
	{"colouring", "A colouring table",
	 "Three sheets of line art with a palette and Clear. Every drawing is saved.",
	 "assets/templates/colouring"},
	{"reception", "A reception screen",
	 "A PDF's slides and a clock, beside a directory in HTML and CSS.",
	 "assets/templates/reception"},
	{"shader-art", "Shader art",
	 "Ink on moving water that ten fingers can stir, from one short shader.",
	 "assets/templates/shader-art"},
	{"demo", "The whole demo",
	 "A menu of tiles that leads to every type of scene, in English and French.",
	 "assets/demo"},
	{0},
};

static void file_finish(void *data)
{
	struct template_file *file = data;
	g_free(file->name);
	free(file->source);
}

static bool add_folder(GArray *files, const char *top, const char *inner, struct error *error)
{
	g_autofree char *folder = g_build_filename(top, inner, NULL);
	g_autoptr(GError) failure = NULL;
	g_autoptr(GDir) entries = g_dir_open(folder, 0, &failure);
	if (!entries)
		return error_set(error, "%s", failure->message);
	for (const char *entry; (entry = g_dir_read_name(entries));) {
		g_autofree char *name = g_build_filename(inner, entry, NULL);
		g_autofree char *path = g_build_filename(folder, entry, NULL);
		if (path_is_litter(entry))
			continue;
		if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
			if (!add_folder(files, top, name, error))
				return false;
			continue;
		}
		struct template_file file = {.source = realpath(path, NULL)};
		if (!file.source)
			return error_set(error, "%s: %m", path);
		file.name = g_steal_pointer(&name);
		g_array_append_val(files, file);
	}
	return true;
}

static int ini_last(const void *a, const void *b)
{
	const struct template_file *first = a, *second = b;
	return path_is_ini(first->name) - path_is_ini(second->name)
		       ?: strcmp(first->name, second->name);
}

GArray *template_files(const char *name, struct error *error)
{
	g_autoptr(GString) all = g_string_new(NULL);
	const struct template *found = templates;
	for (; found->name && !spelling_same(name, found->name); found++)
		g_string_append_printf(all, "%s%s", all->len ? ", " : "", found->name);
	if (!found->name) {
		error_set(error, "no template \"%.80s\" (there are %s)", name, all->str);
		return NULL;
	}
	g_autofree char *folder = path_installed(found->folder);
	g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct template_file));
	g_array_set_clear_func(files, file_finish);
	if (!add_folder(files, folder, "", error))
		return NULL;
	g_array_sort(files, ini_last);
	return g_steal_pointer(&files);
}
