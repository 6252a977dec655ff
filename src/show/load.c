/* From what the user named to a show: a folder with a show.ini, a bare folder, or one file. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "show/build.h"
#include "show/ini-file.h"

struct listed {
	char *name, *folded;
};

/* Its real path is looked up so that a link cannot bring in a file from outside. */
static const struct show *load_ini(const char *folder, const char *name,
				   const struct catalog *catalog)
{
	struct error error;
	g_autofree char *path = path_resolve(folder, folder, name, &error);
	g_autofree char *shown = g_utf8_make_valid(name, -1);
	g_autofree char *text = path ? text_read(path, shown, LARGEST_INI, &error) : NULL;
	if (text)
		return show_parse(text, folder, shown, catalog);
	struct show *show = show_create(folder, shown, catalog);
	problems_add(show->errors, NULL, 0, error.text);
	return show;
}

/* The scene is named after the file: without its extension, unless that name is taken. */
static bool add_file(struct show *show, const char *name)
{
	const struct layer_type *type = show->catalog->type_for_file(show->folder, name);
	if (!type)
		return false;
	struct error error;
	g_autofree char *short_name = g_strndup(name, strrchr(name, '.') - name);
	struct show_scene *scene = show_add_section(show, short_name, 0, NULL, &error);
	for (int twin = 1; !scene && show_length(show) < MAX_SCENES; twin++) {
		g_autofree char *longer = g_strdup_printf(twin > 1 ? "%s (%d)" : "%s", name, twin);
		scene = show_add_section(show, longer, 0, NULL, &error);
	}
	if (scene) {
		scene->type = type;
		scene->file = g_strdup(name);
	} else if (show->errors->len == 0) {
		problems_add(show->errors, NULL, 0, error.text);
	}
	return true;
}

/* "2" before "10", whatever the leading zeros. */
static int natural_order(const void *first, const void *second)
{
	const struct listed *left = first, *right = second;
	const char *a = left->folded, *b = right->folded;
	while (*a && *b) {
		if (!g_ascii_isdigit(*a) || !g_ascii_isdigit(*b)) {
			if (*a != *b)
				break;
			a++, b++;
			continue;
		}
		a += strspn(a, "0"), b += strspn(b, "0");
		size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
		int order = a_digits == b_digits  ? memcmp(a, b, a_digits)
			    : a_digits < b_digits ? -1
						  : 1;
		if (order)
			return order;
		a += a_digits, b += b_digits;
	}
	/* "photo.jpg" comes before "photo 2.jpg". */
	int order = (*a == '.' ? 1 : (unsigned char)*a) - (*b == '.' ? 1 : (unsigned char)*b);
	return order ? order : strcmp(left->name, right->name);
}

static void listed_finish(void *data)
{
	struct listed *listed = data;
	g_free(listed->name);
	g_free(listed->folded);
}

/* Notepad adds ".txt", and a user who cannot see extensions types ".ini" again. */
static const char *find_ini(const GArray *files)
{
	static const char *const names[] = {"show.ini", "show.ini.txt", "show.ini.ini"};
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		for (unsigned file = 0; file < files->len; file++)
			if (g_str_equal(g_array_index(files, struct listed, file).folded, names[i]))
				return g_array_index(files, struct listed, file).name;
	return NULL;
}

static const struct show *load_folder(const char *folder, const char *written,
				      const struct catalog *catalog)
{
	struct error error;
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
	if (!entries) {
		error_set(&error, "%s: %m", written);
		return show_refuse(folder, catalog, error.text);
	}
	g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct listed));
	g_array_set_clear_func(files, listed_finish);
	for (const char *name; (name = g_dir_read_name(entries));)
		if (!path_is_litter(name))
			g_array_append_val(files,
					   ((struct listed){g_strdup(name), text_fold(name)}));
	const char *ini = find_ini(files);
	if (ini)
		return load_ini(folder, ini, catalog);

	struct show *show = show_create(folder, NULL, catalog);
	g_array_sort(files, natural_order);
	for (unsigned i = 0; i < files->len && show->errors->len == 0; i++)
		add_file(show, g_array_index(files, struct listed, i).name);
	if (show_length(show) == 0) {
		error_set(&error,
			  "%s: no show.ini, and no pictures, videos, models, shaders or pages",
			  written);
		problems_add(show->errors, NULL, 0, error.text);
	}
	show_add_entry(show->head, "transition", "fade", 0);
	if (show_length(show) > 1)
		show_add_entry(show->head, "duration", "10s", 0);
	show_examine_head(show, show->errors);
	return show;
}

const struct show *show_load(const char *path, const struct catalog *catalog)
{
	struct error error;
	g_autofree char *real = realpath(path, NULL);
	if (!real) {
		error_set(&error, "%s: %m", path);
		return show_refuse(path, catalog, error.text);
	}
	if (g_file_test(real, G_FILE_TEST_IS_DIR))
		return load_folder(real, path, catalog);

	g_autofree char *folder = g_path_get_dirname(real), *name = g_path_get_basename(real);
	if (path_is_ini(name))
		return load_ini(folder, name, catalog);
	struct show *show = show_create(folder, NULL, catalog);
	if (!add_file(show, name)) {
		error_set(&error, "%s: not a show, picture, video, model, shader or page", path);
		problems_add(show->errors, NULL, 0, error.text);
	}
	return show;
}
