#include "player/title.h"

#include "base/member.h"
#include "base/natural.h"
#include "base/path.h"
#include "base/text.h"
#include "show/ini-edit.h"
#include "show/ini-file.h"

static char *first_and_more(const char *first, int count, const char *noun)
{
	if (count <= 1)
		return g_strdup(first ?: "an untitled show");
	return g_strdup_printf("%s and %d more %s%s", first, count - 1, noun, count > 2 ? "s" : "");
}

static const char *title_among(const json_t *keys)
{
	const char *title = NULL;
	size_t i;
	const json_t *key;
	json_array_foreach (keys, i, key)
		if (g_str_equal(member_text(key, "key"), "title") &&
		    *member_text_or_null(key, "value") &&
		    (!title || !*member_text_or_null(key, "language")))
			title = member_text_or_null(key, "value");
	return title;
}

static char *title_in_ini(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *text = text_read(path, name, LARGEST_INI, &(struct error){0});
	g_autoptr(GString) file = g_string_new(text);
	json_auto_t *outline = ini_outline(file);
	const char *first = NULL, *title;
	int count = 0;
	size_t i;
	const json_t *section;
	json_array_foreach (outline, i, section) {
		const char *kind = member_text_or_null(section, "kind");
		if (g_str_equal(kind, "show") &&
		    (title = title_among(json_object_get(section, "keys"))))
			return g_strdup(title);
		if (g_str_equal(kind, "scene") && count++ == 0)
			first = member_text_or_null(section, "name");
	}
	return first_and_more(first, count, "scene");
}

char *title_of_folder(const char *folder)
{
	g_autofree char *ini = path_find_ini(folder), *first = NULL;
	if (ini)
		return title_in_ini(folder, ini);
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
	int count = 0;
	for (const char *name; listing && (name = g_dir_read_name(listing)); count++) {
		if (first && natural_order(name, first) >= 0)
			continue;
		g_free(first);
		first = g_strdup(name);
	}
	return first_and_more(first, count, "item");
}
