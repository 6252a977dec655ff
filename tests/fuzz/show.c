/* A show.ini, down to each scene's and zone's values in each language. */
#include "effects/registry.h"
#include "fuzz.h"
#include "scenes/registry.h"
#include "show/scene-settings.h"

static void read_sections(const struct show *show)
{
	for (int i = 0; i < show_section_count(show); i++) {
		const struct show_scene *section = show_scene(show, i);
		g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
		struct scene_settings settings;

		assert(show_find_section(show, section->name, NULL) == i);
		assert(section->is_zone == (i >= show_length(show)));
		if (!scene_settings_init(&settings, show, section, problems, NULL))
			assert(problems->len > 0 && show->errors->len > 0);
		else if (!section->is_zone)
			scene_settings_add_buttons(&settings, show, i, 0);
		scene_settings_finish(&settings);
		for (int zone = 0; !section->is_zone && zone < show_zone_count(show, i); zone++)
			assert(show_scene(show, show_zone(show, i, zone))->owner ==
			       (zone < section->zone_count ? i : -1));
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const struct catalog catalog = {scene_types, effect_types, scene_type_for_file};
	g_autofree char *text = fuzz_text(bytes, size);
	struct show *show = show_parse(text, fuzz_folder(), "show.ini", &catalog);

	assert(show_length(show) > 0 || show->errors->len > 0);
	read_sections(show);
	for (const char *const *language = show->languages; *language; language++) {
		const struct show *translated = show_in_language(show, *language);
		assert(translated->language == *language);
		read_sections(translated);
		show_unref(translated);
	}
	show_unref(show);
	return 0;
}
