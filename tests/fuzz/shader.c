/* Any text as a user's shader, or with a leading bracket as Shadertoy's JSON: each pass is refused
 * with a cause or translated, and a driver's complaint about any line is put down to a file. The
 * parts of the text after each form feed are the files "1" to "9", for it to include. */
#include <glib/gstdio.h>

#include "fuzz.h"
#include "media/shader/keys.h"
#include "media/shader/lone.h"
#include "media/shader/viewer.h"
#include "scenes/shader/translation.h"

enum { MOST_FILES = 10 };

static void translate(struct recipe *recipe, const struct recipe_pass *pass, int version)
{
	const struct gfx_caps caps = {.glsl = version, .software = true};
	struct translation translation;
	struct error error = {""};
	if (translation_init(&translation, recipe, pass, &caps, version, &error)) {
		unsigned lines = 0;
		for (const char *at = translation.text->str; (at = strchr(at, '\n')); at++)
			lines++;
		assert(lines == translation.origins->len);
		for (unsigned line = 0; line <= lines + 1; line += 1 + line / 8) {
			error_set(&error, "0:%u(1): error: syntax error", line);
			assert(translation_explain(&translation, &caps, &error) <= 1);
		}
		g_autoptr(GList) asked = g_hash_table_get_keys(translation.unit.asked);
		for (const GList *macro = asked; macro && version == 100 && pass->index == 0;
		     macro = macro->next)
			viewer_add_branch(recipe, macro->data);
	}
	fuzz_expect_cause(&error);
	translation_finish(&translation);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	g_autofree char *text = fuzz_text(bytes, size);
	g_autofree char *made = g_dir_make_tmp("vitrine-fuzz-XXXXXX", NULL);
	g_autofree char *folder = realpath(made, NULL);
	g_auto(GStrv) parts = g_strsplit(*text ? text : " ", "\f", MOST_FILES);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	for (int i = 0; parts[i]; i++) {
		const char *ending = i > 0 ? "" : strchr("[{", *text) ? ".json" : ".frag";
		g_ptr_array_add(paths, g_strdup_printf("%s/%d%s", folder, i, ending));
		g_file_set_contents_full(paths->pdata[i], parts[i], -1, 0, 0600, NULL);
	}

	auto_recipe struct recipe recipe;
	struct error error = {""};
	if (keys_read(&recipe, folder,
		      (struct recipe_value[RECIPE_KEYS]){{"0", paths->pdata[0], ""}}, &error)) {
		for (unsigned i = 0; i < MIN(recipe.passes->len, 6); i++)
			translate(&recipe, recipe.passes->pdata[i], i % 2 ? 300 : 100);
		translate(&recipe, recipe.image, 310);
	} else {
		fuzz_expect_cause(&error);
	}
	g_autoptr(GPtrArray) needed = lone_list_parts(paths->pdata[0]);
	for (unsigned i = 0; i < needed->len; i++)
		assert(g_str_has_prefix(needed->pdata[i], folder));

	for (unsigned i = 0; i < paths->len; i++)
		g_remove(paths->pdata[i]);
	g_rmdir(folder);
	return 0;
}
