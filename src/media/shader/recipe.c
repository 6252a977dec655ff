#include "media/shader/recipe.h"

#include "base/file-kind.h"
#include "base/problems.h"

void recipe_init(struct recipe *recipe, const char *folder, const char *name)
{
	*recipe = (struct recipe){
		.files = shader_files_create(folder),
		.passes = g_ptr_array_new_with_free_func(g_free),
		.media = g_ptr_array_new_with_free_func(g_free),
		.sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
		.warnings = problems_create(),
		.texts = g_string_chunk_new(1024)};
	recipe->folder = recipe_text(recipe, "%s", folder);
	recipe->image = recipe_add_pass(recipe, RANK_IMAGE, name);
}

void recipe_finish(struct recipe *recipe)
{
	shader_files_destroy(recipe->files);
	g_ptr_array_unref(recipe->passes);
	g_ptr_array_unref(recipe->media);
	g_hash_table_unref(recipe->sources);
	g_ptr_array_unref(recipe->warnings);
	g_string_chunk_free(recipe->texts);
}

const char *recipe_text(struct recipe *recipe, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return g_string_chunk_insert(recipe->texts, text);
}

struct recipe_pass *recipe_add_pass(struct recipe *recipe, int rank, const char *name)
{
	struct recipe_pass *pass = g_new(struct recipe_pass, 1);
	*pass = (struct recipe_pass){recipe->passes->len, rank, recipe_text(recipe, "%s", name),
				     .share = 1};
	g_ptr_array_add(recipe->passes, pass);
	return pass;
}

const struct medium *recipe_add_medium(struct recipe *recipe, const char *path, const char *place,
				       bool flipped)
{
	for (unsigned i = 0; i < recipe->media->len; i++) {
		const struct medium *known = recipe->media->pdata[i];
		if (known->flipped == flipped && g_str_equal(known->path, path))
			return known;
	}
	enum file_kind kind = file_facts_at(path).kind;
	struct medium *medium = g_new(struct medium, 1);
	*medium = (struct medium){recipe->media->len, recipe_text(recipe, "%s", path),
				  recipe_text(recipe, "%s", place), flipped,
				  kind == FILE_CLIP || kind == FILE_ANIMATION};
	g_ptr_array_add(recipe->media, medium);
	return medium;
}

struct source recipe_picture_source(struct recipe *recipe, const char *path, const char *place)
{
	return (struct source){.medium = path ? recipe_add_medium(recipe, path, place, true) : NULL,
			       READ_LINEAR,
			       .any_filter = true,
			       WRAP_REPEAT};
}

void recipe_name_source(struct recipe *recipe, const char *sampler, struct source source)
{
	g_hash_table_insert(recipe->sources, g_strdup(sampler), g_memdup2(&source, sizeof source));
}

int number_after(const char *text, const char *prefix)
{
	guint64 number;
	return g_str_has_prefix(text, prefix) &&
			       g_ascii_string_to_unsigned(text + strlen(prefix), 10, 0, 99, &number,
							  NULL)
		       ? (int)number
		       : -1;
}

const struct source *recipe_source(const struct recipe *recipe, const struct recipe_pass *pass,
				   const char *sampler)
{
	const struct source *named = g_hash_table_lookup(recipe->sources, sampler);
	int channel = MAX(number_after(sampler, "iChannel"), number_after(sampler, "u_tex"));
	if (channel < 0 || channel >= CHANNELS)
		return named;
	const struct source *source = &pass->channels[channel];
	return source->buffer || source->medium || !named ? source : named;
}

struct rect recipe_size(const struct recipe_pass *pass, int width, int height)
{
	return (struct rect){0, 0, pass->width ?: MAX(1, (int)(width * pass->share)),
			     pass->height ?: MAX(1, (int)(height * pass->share))};
}
