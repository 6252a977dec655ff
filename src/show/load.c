/* From what the user named to a show: a folder with a show.ini, a bare folder, or one file. */
#include <stdlib.h>
#include <string.h>

#include "base/collection.h"
#include "base/path.h"
#include "base/problems.h"
#include "base/text.h"
#include "show/build.h"
#include "show/ini-file.h"

#define KINDS "picture, video, PDF, model, shader or page"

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

/* The scene is named after the file: without its extension, unless that name is taken. NULL past
 * the limit. */
static struct show_scene *add_file(struct show *show, const char *name,
				   const struct layer_type *type)
{
	struct error error;
	g_autofree char *short_name = path_stem(name);
	struct show_scene *scene = show_add_section(show, short_name, 0, NULL, &error);
	for (int twin = 1; !scene && show_length(show) < MAX_SCENES; twin++) {
		g_autofree char *longer = g_strdup_printf(twin > 1 ? "%s (%d)" : "%s", name, twin);
		scene = show_add_section(show, longer, 0, NULL, &error);
	}
	if (!scene) {
		problems_add(show->errors, NULL, 0, error.text);
		return NULL;
	}
	scene->type = type;
	scene->file = g_strdup(name);
	return scene;
}

static void add_caption(struct show *show, struct show_scene *scene, const char *name)
{
	struct error error;
	g_autofree char *text = collection_read_caption(show->folder, name, &error);
	if (!text)
		g_ptr_array_add(show->warnings, g_strdup(error.text));
	else if (*text)
		show_add_entry(scene, "caption", text, 0);
}

static const void *type_of(const void *data, const char *name, enum file_kind kind)
{
	const struct show *show = data;
	return show->catalog->type_for_file(show->folder, name, kind);
}

static bool takes_subtitles(const void *kind)
{
	const struct param *param = ((const struct layer_type *)kind)->params;
	while (param->name && !g_str_equal(param->name, "subtitles"))
		param++;
	return param->name != NULL;
}

/* Takes out the files that others are made of, unremarked, and those that cannot play alone. */
static void sift(const struct show *show, struct collection *collection)
{
	g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	size_t top = g_str_equal(show->folder, "/") ? 1 : strlen(show->folder) + 1;
	GArray *files = collection->files;
	for (unsigned i = 0; i < files->len; i++) {
		struct collected *file = &g_array_index(files, struct collected, i);
		g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);
		const char *cause = g_hash_table_contains(parts, file->name)
					    ? NULL
					    : show->catalog->examine_file(show->folder, file->name,
									  file->kind, own);
		for (unsigned j = 0; !cause && j < own->len; j++)
			g_hash_table_add(parts, g_strdup((char *)own->pdata[j] + top));
		if (cause) {
			collection_leave_out(collection, file->name, cause);
			file->kind = NULL;
		}
	}
	unsigned kept = 0;
	for (unsigned i = 0; i < files->len; i++) {
		struct collected file = g_array_index(files, struct collected, i);
		if (file.kind && !g_hash_table_contains(parts, file.name))
			g_array_index(files, struct collected, kept++) = file;
	}
	g_array_set_size(files, kept);
	for (unsigned i = collection->left_out->len; i-- > 0;) {
		const char *quoted = (char *)collection->left_out->pdata[i] + 1;
		g_autofree char *name = g_strndup(quoted, strcspn(quoted, "\""));
		if (g_hash_table_contains(parts, name))
			g_ptr_array_remove_index(collection->left_out, i);
	}
}

static void add_files(struct show *show, const struct collection *collection)
{
	problems_append(show->warnings, collection->left_out);
	for (unsigned i = 0; i < collection->files->len && show->errors->len == 0; i++) {
		struct collected file = g_array_index(collection->files, struct collected, i);
		struct show_scene *scene = add_file(show, file.name, file.kind);
		const char *caption = collection_caption(collection, file.name, NULL);
		if (scene && caption)
			add_caption(show, scene, caption);
		if (scene && file.subtitles)
			show_add_entry(scene, "subtitles", file.subtitles, 0);
	}
	show_add_entry(show->head, "transition", "fade", 0);
	/* It is leafed through, and its ripples are only an ornament. */
	show_add_entry(show->head, "swipe", "over-effects", 0);
	if (show_length(show) > 1)
		show_add_entry(show->head, "duration", "10s", 0);
	show_examine_head(show, show->errors);
}

const struct show *show_load_folder(const char *folder, const char *written,
				    const struct catalog *catalog, bool despite_ini)
{
	struct error error;
	struct show *bare = show_create(folder, NULL, catalog);
	const struct show *show = bare;
	struct collection *collection = collection_list(
		&(struct collection_spec){folder, folder, type_of, bare, KINDS, .bare = true,
					  takes_subtitles, .despite_ini = despite_ini});
	if (!collection) {
		error_set(&error, "%s: %m", written);
		problems_add(bare->errors, NULL, 0, error.text);
	} else if (collection->ini) {
		show_replace(&show, load_ini(folder, collection->ini, catalog));
	} else {
		if (catalog->examine_file)
			sift(bare, collection);
		add_files(bare, collection);
		error_set(
			&error,
			"%s: no show.ini, and no pictures, videos, PDFs, models, shaders or pages",
			written);
		if (show_length(bare) == 0)
			problems_add(bare->errors, NULL, 0, error.text);
	}
	collection_destroy(collection);
	return show;
}

static void add_lone_file(struct show *show, const char *name, const struct layer_type *type)
{
	struct show_scene *scene = add_file(show, name, type);
	if (!scene || !takes_subtitles(type))
		return;
	struct collection *beside = collection_list(
		&(struct collection_spec){show->folder, show->folder, type_of, show, KINDS,
					  .bare = true, takes_subtitles, name});
	if (beside && beside->files->len > 0) {
		const char *subtitles = g_array_index(beside->files, struct collected, 0).subtitles;
		problems_append(show->warnings, beside->left_out);
		if (subtitles)
			show_add_entry(scene, "subtitles", subtitles, 0);
	}
	collection_destroy(beside);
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
		return show_load_folder(real, path, catalog, false);

	g_autofree char *folder = g_path_get_dirname(real), *name = g_path_get_basename(real);
	if (path_is_ini(name))
		return load_ini(folder, name, catalog);
	struct show *show = show_create(folder, NULL, catalog);
	struct file_facts facts = file_facts_at(real);
	const struct layer_type *type = type_of(show, name, facts.kind);
	if (type) {
		add_lone_file(show, name, type);
	} else {
		g_autofree char *cause = collection_explain(facts, "show, " KINDS);
		error_set(&error, "%s: %s", path, cause);
		problems_add(show->errors, NULL, 0, error.text);
	}
	return show;
}
