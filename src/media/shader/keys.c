#include "media/shader/keys.h"

#include "base/path.h"
#include "base/spelling.h"
#include "base/text.h"
#include "media/shader/export.h"
#include "media/shader/viewer.h"

static const char *const buffer_names[] = {"buffer-a", "buffer-b", "buffer-c", "buffer-d", NULL};

/* With one picture, both keys mean it. */
static const struct recipe_value *picture_value(const struct recipe_value *values, int key)
{
	return values[key].path ? &values[key] : &values[KEY_IMAGE + KEY_BASE - key];
}

/* Cuts the last word off `entry` if it is one of those, and gives its index; else -1. */
static int take_option(char *entry, const char *const *words)
{
	char *space = strrchr(entry, ' ');
	int index = space ? spelling_find(space + 1, words) : -1;
	if (index >= 0)
		*space = '\0';
	g_strchomp(entry);
	return index;
}

static bool read_source(struct recipe *recipe, const struct recipe_value *values, const char *place,
			const char *name, struct source *source, struct error *error)
{
	int letter = spelling_find(name, buffer_names);
	int picture = spelling_find(name, (const char *[]){"image", "base", NULL});
	if (letter >= 0) {
		*source = source_of_buffer(recipe->lettered[letter], WRAP_CLAMP);
	} else if (picture >= 0) {
		const struct recipe_value *value = &values[KEY_IMAGE + picture];
		*source = recipe_picture_source(recipe, value->path, value->place);
	} else {
		g_autofree char *path = path_resolve(recipe->folder, recipe->folder, name, error);
		*source = recipe_picture_source(recipe, path, place);
		if (!path && !strchr(name, '.'))
			error_set(
				error,
				"a channel is buffer-a to buffer-d, image, base, none or a file, not \"%.80s\"",
				name);
		return path;
	}
	return source->buffer || source->medium ||
	       error_set(error, "a channel reads %s, but the scene has no such key", name);
}

static bool read_channel(struct recipe *recipe, const struct recipe_value *values,
			 const char *place, char *entry, struct source *source, struct error *error)
{
	static const char *const options[] = {"nearest", "linear", "mipmap", "clamp",
					      "repeat",  "mirror", "noflip", NULL};
	enum { FIRST_WRAP = 3, NO_FLIP = 6 };
	int filter = -1, wrap = -1;
	bool upright = false;
	for (int option; (option = take_option(entry, options)) >= 0;) {
		upright |= option == NO_FLIP;
		filter = option < FIRST_WRAP ? option : filter;
		wrap = option >= FIRST_WRAP && option < NO_FLIP ? option - FIRST_WRAP : wrap;
	}
	/* An empty entry leaves an export's own input. */
	if (spelling_same(entry, "none"))
		*source = (struct source){0};
	else if (*entry && !read_source(recipe, values, place, entry, source, error))
		return false;
	if (upright && source->medium)
		source->medium = recipe_add_medium(recipe, source->medium->path, place, false);
	source->any_filter &= filter < 0;
	source->filter = filter < 0 ? source->filter : (enum texture_filter)filter;
	source->wrap = wrap < 0 ? source->wrap : (enum texture_wrap)wrap;
	return true;
}

static bool read_channels(struct recipe *recipe, const struct recipe_value *values, int key,
			  struct recipe_pass *pass, struct error *error)
{
	const char *place = values[key].place;
	g_autofree char *plain = g_strdelimit(text_plain_spaces(values[key].text), "\t", ' ');
	g_auto(GStrv) entries = g_strsplit(plain, ",", -1);
	for (int i = 0; entries[i]; i++) {
		if (i >= CHANNELS && *g_strstrip(entries[i]))
			return error_set(error, "%sa pass has at most %d channels", place,
					 CHANNELS);
		if (i < CHANNELS && !read_channel(recipe, values, place, g_strstrip(entries[i]),
						  &pass->channels[i], error))
			return error_prefix(error, "%s", place);
	}
	return true;
}

/* The buffers in their order, and then the pictures. */
static void give_usual_channels(struct recipe *recipe, const struct recipe_value *values,
				struct recipe_pass *pass)
{
	int count = 0;
	for (int letter = 0; letter < LETTERED_BUFFERS; letter++)
		if (recipe->lettered[letter])
			pass->channels[count++] =
				source_of_buffer(recipe->lettered[letter], WRAP_CLAMP);
	for (int key = KEY_IMAGE; key <= KEY_BASE && count < CHANNELS; key++) {
		const struct recipe_value *value = picture_value(values, key);
		pass->channels[count++] = recipe_picture_source(recipe, value->path, value->place);
	}
}

static bool give_channels(struct recipe *recipe, const struct recipe_value *values, bool exported,
			  struct error *error)
{
	for (int letter = -1; letter < LETTERED_BUFFERS; letter++) {
		struct recipe_pass *pass = letter < 0 ? recipe->image : recipe->lettered[letter];
		int key = KEY_BUFFER_A_CHANNELS + letter;
		if (!pass && values[key].text)
			return error_set(error, "%s%s has channels, but the scene has no such key",
					 values[key].place, buffer_names[letter]);
		if (!values[key].text && !exported)
			key = KEY_CHANNELS;
		if (pass && values[key].text && !read_channels(recipe, values, key, pass, error))
			return false;
		if (pass && !values[key].text && !exported)
			give_usual_channels(recipe, values, pass);
	}
	return true;
}

static void name_plain_pictures(struct recipe *recipe, const struct recipe_value *values)
{
	for (int key = KEY_IMAGE; key <= KEY_BASE; key++) {
		const struct recipe_value *value = picture_value(values, key);
		if (value->path)
			recipe_name_source(recipe, key == KEY_IMAGE ? "uRevealImage" : "uBaseImage",
					   (struct source){NULL,
							   recipe_add_medium(recipe, value->path,
									     value->place, false),
							   READ_LINEAR});
	}
}

static bool read_file(struct recipe *recipe, const struct recipe_value *value,
		      const struct glsl_file **file, struct error *error)
{
	return !value->path ||
	       (*file = shader_files_read(recipe->files, value->path, value->text, error));
}

static bool read_buffers(struct recipe *recipe, const struct recipe_value *values,
			 struct error *error)
{
	for (int letter = 0; letter < LETTERED_BUFFERS; letter++) {
		const struct recipe_value *value = &values[KEY_BUFFER_A + letter];
		struct recipe_pass **pass = &recipe->lettered[letter];
		if (!value->path)
			continue;
		*pass = *pass
				?: recipe_add_pass(recipe, letter,
						   recipe_text(recipe, "%s (%s)", value->text,
							       buffer_names[letter]));
		(*pass)->unread = recipe_text(
			recipe,
			"%s%s is not drawn, since the picture does not depend on it; see the key channels",
			value->place, buffer_names[letter]);
		if (!read_file(recipe, value, &(*pass)->file, error))
			return false;
	}
	return true;
}

static bool read_export(struct recipe *recipe, const struct recipe_value *value,
			struct error *error)
{
	g_autofree char *text = text_read_unicode(value->path, value->text, LARGEST_EXPORT, error);
	return text &&
	       export_read(recipe, &(struct glsl_file){value->text, text, value->path}, error);
}

bool keys_read(struct recipe *recipe, const char *folder,
	       const struct recipe_value values[RECIPE_KEYS], struct error *error)
{
	const struct recipe_value *shader = &values[KEY_SHADER];
	bool exported = path_has_extension(shader->path, "json");
	recipe_init(recipe, folder, shader->text);
	if (!(exported ? read_export(recipe, shader, error)
		       : read_file(recipe, shader, &recipe->image->file, error)) ||
	    !read_file(recipe, &values[KEY_COMMON], &recipe->common, error) ||
	    !read_buffers(recipe, values, error))
		return false;
	name_plain_pictures(recipe, values);
	viewer_name_pictures(recipe, shader->place);
	return give_channels(recipe, values, exported, error);
}
