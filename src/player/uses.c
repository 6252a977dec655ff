#include "player/uses.h"

#include "base/collection.h"
#include "base/path.h"
#include "base/text.h"
#include "media/shader/lone.h"

bool uses_by_name(const struct show *show, const char *name)
{
	g_autofree char *folded_name = text_fold(name);
	for (int i = 0; show && i < show_section_count(show); i++) {
		const GArray *entries = show_scene(show, i)->entries;
		for (guint j = 0; entries && j < entries->len; j++) {
			g_autofree char *text =
				text_fold(g_array_index(entries, struct entry, j).text);
			const char *slash = strrchr(g_strdelimit(text, "\\", '/'), '/');
			if (g_str_equal(slash ? slash + 1 : text, folded_name))
				return true;
		}
	}
	return false;
}

/* Whether the code that a key of a shader names includes a file of this name. */
static bool includes_file(const struct show *show, const char *written, const char *name)
{
	g_autofree char *path =
		path_resolve(show->folder, show->folder, written, &(struct error){0});
	g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
	if (path)
		lone_examine(show->folder, path, parts);
	for (unsigned i = 0; i < parts->len; i++)
		if (g_str_equal(strrchr(parts->pdata[i], '/') + 1, name))
			return true;
	return false;
}

static bool some_shader_includes(const struct show *show, const char *name)
{
	for (int i = 0; show && i < show_section_count(show); i++) {
		const struct show_scene *section = show_scene(show, i);
		if (!section->type || !g_str_equal(section->type->name, "shader"))
			continue;
		if (section->file && includes_file(show, section->file, name))
			return true;
		for (guint j = 0; section->entries && j < section->entries->len; j++)
			if (includes_file(show,
					  g_array_index(section->entries, struct entry, j).text,
					  name))
				return true;
	}
	return false;
}

static bool has_captions(const struct show *show)
{
	for (int i = 0; show && i < show_section_count(show); i++) {
		const struct show_scene *section = show_scene(show, i);
		if (section->file || (section->type && section->type->paged))
			return true;
	}
	return false;
}

bool uses_unnamed(const struct show *show, const char *folder, const char *name)
{
	return (has_captions(show) && collection_is_caption(folder, name)) ||
	       (path_has_extension(name, "txt") && some_shader_includes(show, name));
}
