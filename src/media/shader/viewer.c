#include "media/shader/viewer.h"

#include "base/path.h"
#include "media/picture.h"
#include "media/video.h"

enum { MOST_NOTES = 64 };

/* The samplers that have a comment after them; the groups are the name and the comment. */
static GMatchInfo *find_notes(const struct glsl_file *file)
{
	g_autoptr(GRegex) pattern = g_regex_new(
		"\\bsampler2D[ \t]++(\\w++)[ \t]*+;[ \t]*+//++[ \t]*+(.*)", G_REGEX_RAW, 0, NULL);
	GMatchInfo *match;
	g_regex_match(pattern, file->text, 0, &match);
	return match;
}

void viewer_name_pictures(struct recipe *recipe, const char *place)
{
	const struct glsl_file *file = recipe->image->file;
	g_autoptr(GMatchInfo) match = find_notes(file);
	for (int i = 0; i < MOST_NOTES && g_match_info_matches(match);
	     i++, g_match_info_next(match, NULL)) {
		g_autofree char *sampler = g_match_info_fetch(match, 1);
		g_autofree char *note = g_strchomp(g_match_info_fetch(match, 2));
		if (!path_has_extension(note, PICTURE_EXTENSIONS " " VIDEO_EXTENSIONS))
			continue;
		struct error error;
		g_autofree char *path = shader_files_find(recipe->files, file->path, note, &error);
		struct source source = recipe_picture_source(recipe, path, place);
		if (!path)
			source.lack = recipe_text(
				recipe, "has a comment that names a picture, but %s%s",
				g_str_has_prefix(error.text, "no ") ? "there is " : "", error.text);
		recipe_name_source(recipe, sampler, source);
	}
}

/* `uniform sampler2D u_buffer0; // 256x256`, or `// 0.5` */
static void read_noted_size(struct recipe_pass *pass, const char *sampler)
{
	g_autoptr(GMatchInfo) match = find_notes(pass->file);
	for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		g_autofree char *name = g_match_info_fetch(match, 1);
		g_autofree char *note = g_match_info_fetch(match, 2);
		size_t digits = strspn(note, "0123456789");
		bool is_size = digits && note[digits] == 'x' && g_ascii_isdigit(note[digits + 1]);
		double first = is_size ? (double)g_ascii_strtoull(note, NULL, 10)
				       : g_ascii_strtod(note, NULL);
		if (!g_str_equal(name, sampler) || !(first > 0 && first <= G_MAXUINT16))
			continue;
		if (is_size) {
			pass->width = (int)first;
			pass->height = CLAMP(g_ascii_strtoull(note + digits + 1, NULL, 10), 1,
					     G_MAXUINT16);
		} else {
			pass->share = first;
		}
	}
}

static struct recipe_pass *add_branch(struct recipe *recipe, int rank, const char *macro)
{
	const struct recipe_pass *image = recipe->image;
	struct recipe_pass *pass = recipe_add_pass(
		recipe, rank, recipe_text(recipe, "%s (%s)", image->file->name, macro));
	pass->file = image->file;
	pass->macro = recipe_text(recipe, "%s", macro);
	memcpy(pass->channels, image->channels, sizeof pass->channels);
	return pass;
}

static void make_buffer(struct recipe *recipe, struct recipe_pass *pass, const char *sampler)
{
	pass->cleared = true;
	read_noted_size(pass, sampler);
	recipe_name_source(recipe, sampler, source_of_buffer(pass, WRAP_REPEAT));
}

void viewer_add_branch(struct recipe *recipe, const char *macro)
{
	int single = number_after(macro, "BUFFER_"), twin = number_after(macro, "DOUBLE_BUFFER_");
	if (single >= 0) {
		make_buffer(recipe, add_branch(recipe, RANK_BUFFER + single, macro),
			    recipe_text(recipe, "u_buffer%d", single));
	} else if (twin >= 0) {
		make_buffer(recipe, add_branch(recipe, RANK_DOUBLE_BUFFER + twin, macro),
			    recipe_text(recipe, "u_doubleBuffer%d", twin));
	} else if (g_str_equal(macro, "POSTPROCESSING") &&
		   strstr(recipe->image->file->text, "u_scene")) {
		recipe->image->rank = RANK_SCENE;
		make_buffer(recipe, recipe->image, "u_scene");
		recipe->image = add_branch(recipe, RANK_IMAGE, macro);
	}
}
