#include "cli/since.h"

#include <jansson.h>

#include "base/path.h"
#include "base/problems.h"
#include "player/setup.h"
#include "show/scene-settings.h"

enum { DEEPEST = 40 };

struct since {
	const struct show *show, *old;
	struct ways *ways, *old_ways;
	GHashTable *warned; /* of scenes' names, a set */
	bool same_files, same_style, same_font;
};

/* Whether all that lies under `name` in one folder, but show.ini, is the very same in the other. */
static bool is_within(const char *folder, const char *other, const char *name, int depth)
{
	if (depth > 0 && path_is_shared(name, folder, other))
		return true;
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autoptr(GDir) listing =
		g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
	if (!listing)
		return depth == 1 && path_is_ini(name);
	bool within = depth < DEEPEST;
	for (const char *child; within && (child = g_dir_read_name(listing));) {
		g_autofree char *inner = g_build_filename(name, child, NULL);
		within = path_is_litter(child) || is_within(folder, other, inner, depth + 1);
	}
	return within;
}

static bool have_same_files(const char *folder, const char *other)
{
	return g_str_equal(folder, other) ||
	       (is_within(folder, other, "", 0) && is_within(other, folder, "", 0));
}

/* The keys of [show] that bear on what a scene's check finds. */
static bool has_same_style(const struct show *show, const struct show *old)
{
	static const int keys[] = {SHOW_DURATION, SHOW_FONT,      SHOW_FIT,
				   SHOW_REACH,    SHOW_LANGUAGES, SHOW_LANGUAGE};
	bool same = true;
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		same &= value_equal(&show->settings.values[keys[i]],
				    &old->settings.values[keys[i]]);
	return same;
}

/* It is found wanting only by a scene with words, and that may be any. */
static bool has_same_font(const struct show *show, const struct show *old)
{
	bool same = true;
	for (const char *const *language = show->languages; same && *language; language++) {
		const struct show *now = show_in_language(show, *language);
		const struct show *then = show_in_language(old, *language);
		same = value_equal(&now->settings.values[SHOW_FONT],
				   &then->settings.values[SHOW_FONT]);
		show_unref(now);
		show_unref(then);
	}
	return same &&
	       value_equal(&show->settings.values[SHOW_FONT], &old->settings.values[SHOW_FONT]);
}

static GHashTable *read_warned(const char *earlier)
{
	GHashTable *warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *path = g_strconcat(earlier, ".checked", NULL);
	json_auto_t *report = json_load_file(path, 0, NULL);
	size_t i;
	json_t *name;
	json_array_foreach (json_object_get(report, "warned"), i, name)
		g_hash_table_add(warned, g_strdup(json_string_value(name) ?: ""));
	return warned;
}

struct since *since_create(const struct show *show, const char *earlier)
{
	if (!earlier)
		return NULL;
	const struct show *old = show_load(earlier, &setup_catalog);
	struct since since = {show,
			      old,
			      ways_find(show),
			      ways_find(old),
			      read_warned(earlier),
			      have_same_files(show->folder, old->folder),
			      has_same_style(show, old),
			      has_same_font(show, old)};
	return g_memdup2(&since, sizeof since);
}

void since_destroy(struct since *since)
{
	if (!since)
		return;
	show_unref(since->old);
	g_free(since->ways);
	g_free(since->old_ways);
	g_hash_table_unref(since->warned);
	g_free(since);
}

/* A drawing may be the same file, and link to pictures that are not. */
static bool is_same_file(const struct since *since, const char *name)
{
	return !path_has_extension(name, "svg svgz") &&
	       path_is_shared(name, since->show->folder, since->old->folder);
}

static bool names_same_files(const struct since *since, const char *language, int index)
{
	const struct show *show = show_in_language(since->show, language);
	const struct show_scene *section = show_scene(show, index);
	struct scene_settings settings;
	g_autoptr(GPtrArray) errors = problems_create();
	bool same = scene_settings_init(&settings, show, section, errors, NULL) && section->type &&
		    section->type->self_contained;
	for (const struct settings *group = settings.groups;
	     group < settings.groups + settings.count; group++)
		for (const struct value *value = group->values;
		     value < group->values + group->count; value++)
			same &= !value->path ||
				is_same_file(since, value->path + strlen(show->folder));
	scene_settings_finish(&settings);
	show_unref(show);
	return same;
}

static bool is_same_section(const struct since *since, int index, int old_index)
{
	const struct show_scene *section = show_scene(since->show, index);
	if (!show_scene_equal(section, show_scene(since->old, old_index)))
		return false;
	if (since->same_files)
		return true;
	if (section->file)
		return section->type->self_contained && is_same_file(since, section->file);
	bool same = names_same_files(since, since->show->chosen, index);
	for (const char *const *language = since->show->languages;
	     same && section->translated && *language; language++)
		same = names_same_files(since, *language, index);
	return same;
}

/* Those of the two scenes themselves, or those that lie over every scene. */
static bool are_same_zones(const struct since *since, int scene, int old_scene, bool shared)
{
	const struct show *show = since->show, *old = since->old;
	int own = show_scene(show, scene)->zone_count;
	int old_own = show_scene(old, old_scene)->zone_count;
	int count = shared ? show->head->zone_count : own;
	bool same = count == (shared ? old->head->zone_count : old_own);
	for (int i = 0; same && i < count; i++)
		same = is_same_section(since, show_zone(show, scene, shared ? own + i : i),
				       show_zone(old, old_scene, shared ? old_own + i : i));
	return same;
}

static bool may_trap(const struct ways *ways)
{
	return ways->in && !ways->out;
}

bool since_scene_is_new(const struct since *since, int index)
{
	int old_index = since ? show_same_scene(since->old, since->show, index) : -1;
	if (old_index < 0 || !since->same_font)
		return true;
	const struct show_scene *scene = show_scene(since->show, index);
	bool traps = may_trap(&since->ways[index]);
	bool plain = scene->type->self_contained && !scene->zone_count && !scene->translated;
	return g_hash_table_contains(since->warned, scene->name) ||
	       (traps && !may_trap(&since->old_ways[old_index])) ||
	       (!since->same_style && (traps || !plain)) ||
	       !is_same_section(since, index, old_index) ||
	       !are_same_zones(since, index, old_index, false);
}

bool since_head_is_new(const struct since *since)
{
	return !since || !since->same_style || !show_length(since->show) ||
	       !show_length(since->old) || !are_same_zones(since, 0, 0, true);
}
