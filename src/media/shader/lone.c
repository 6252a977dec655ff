#include "media/shader/lone.h"

#include "base/path.h"
#include "base/text.h"
#include "media/picture.h"
#include "media/shader/export.h"
#include "media/shader/keys.h"
#include "media/video.h"

static bool has_word(const char *text, const char *spaced_words)
{
	g_autoptr(GStringChunk) words = g_string_chunk_new(4096);
	struct glsl_lexer lexer = {text, .words = words};
	for (struct glsl_token token; glsl_lex(&lexer, false, &token);)
		if (is_among(token.text, spaced_words))
			return true;
	return false;
}

/* "a.jpg.json" and "a.jpg.metadata.json", of which there may be thousands. */
static bool is_about_a_photo(const char *path)
{
	g_autofree char *name = g_path_get_basename(path);
	for (char *dot; (dot = strrchr(name, '.')); *dot = '\0')
		if (path_has_extension(name, PICTURE_EXTENSIONS " " VIDEO_EXTENSIONS))
			return true;
	return false;
}

bool lone_is_shader(const char *path)
{
	bool code = path_has_extension(path, "glsl fs fsh");
	if (!code && (!path_has_extension(path, "json") || is_about_a_photo(path)))
		return path_has_extension(path, "frag");
	g_autofree char *text = text_read_code(path, path, LARGEST_EXPORT, &(struct error){0});
	return text && (code ? has_word(text, " mainImage gl_FragColor gl_FragCoord ") &&
					has_word(text, " mainImage main ")
			     : strstr(text, "\"renderpass\"") != NULL);
}

static bool has_entry(const struct shader_files *files)
{
	const struct glsl_file *file;
	for (unsigned i = 0; (file = shader_files_at(files, i)); i++)
		if (has_word(file->text, " main mainImage "))
			return true;
	return false;
}

const char *lone_examine(const char *folder, const char *path, GPtrArray *parts)
{
	auto_recipe struct recipe recipe;
	/* What is wrong with one that cannot be read is said when it plays. */
	if (!keys_read(&recipe, folder, (struct recipe_value[RECIPE_KEYS]){{path, path, ""}},
		       &(struct error){0}))
		return NULL;
	shader_files_list_included(recipe.files, parts);
	for (unsigned i = 0; i < recipe.media->len; i++)
		g_ptr_array_add(parts, g_strdup(((struct medium *)recipe.media->pdata[i])->path));
	if (path_has_extension(path, "json"))
		return NULL;
	if (!has_entry(recipe.files))
		return "it has no main() or mainImage() function; if it is Shadertoy's Common, give it"
		       " as common in a show.ini";
	g_autofree char *name = g_path_get_basename(path);
	return g_regex_match_simple("(^|[-_. ])buf(fer)?[-_ ]?[a-d]\\.", name,
				    G_REGEX_CASELESS | G_REGEX_RAW, 0)
		       ? "its name marks it as a shader's buffer, so give it as buffer-a to buffer-d"
			 " in a show.ini"
		       : NULL;
}

GPtrArray *lone_list_parts(const char *path)
{
	GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *folder = g_path_get_dirname(path);
	if (lone_is_shader(path))
		lone_examine(folder, path, parts);
	return parts;
}
