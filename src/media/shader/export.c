#include "media/shader/export.h"

#include "base/member.h"
#include "base/problems.h"
#include "base/spelling.h"

struct export
{
	struct recipe *recipe;
	const struct glsl_file *file;
	const json_t *image, *lettered[LETTERED_BUFFERS];
};

/* The site's name for a member, or else the API's. */
static const char *either(const json_t *object, const char *key, const char *other)
{
	return *member_text(object, key) ? member_text(object, key) : member_text(object, other);
}

/* The pass that writes what the input names; else the letter of its preview, "buffer00.png". */
static int letter_of_input(const struct export *export, const json_t *input)
{
	for (int letter = 0; letter < LETTERED_BUFFERS; letter++) {
		const json_t *outputs = json_object_get(export->lettered[letter], "outputs");
		if (json_equal(json_object_get(json_array_get(outputs, 0), "id"),
			       json_object_get(input, "id")))
			return letter;
	}
	const char *preview = strstr(either(input, "filepath", "src"), "buffer0");
	int letter = preview ? g_ascii_digit_value(preview[strlen("buffer0")]) : -1;
	return letter < LETTERED_BUFFERS ? letter : -1;
}

/* The site's files are not in its export. A copy may keep its whole path, or just its name. */
static void find_medium(const struct export *export, const json_t *input, struct source *source)
{
	struct recipe *recipe = export->recipe;
	const char *written = either(input, "filepath", "src");
	const char *name = strrchr(written, '/') ? strrchr(written, '/') + 1 : written;
	const json_t *flip = json_object_get(json_object_get(input, "sampler"), "vflip");
	bool flipped = !json_is_false(flip) && g_strcmp0(json_string_value(flip), "false") != 0;
	const char *const places[] = {written + strspn(written, "/"), name,
				      recipe_text(recipe, "media/%s", name)};
	for (size_t i = 0; i < G_N_ELEMENTS(places) && !source->medium; i++) {
		g_autofree char *path = shader_files_find(recipe->files, export->file->path,
							  places[i], &(struct error){0});
		if (path)
			source->medium = recipe_add_medium(
				recipe, path, recipe_text(recipe, "%s: ", export->file->name),
				flipped);
	}
	if (!source->medium)
		source->lack = recipe_text(
			recipe,
			"is Shadertoy's \"%.200s\", of which there is no copy beside the export",
			name);
}

static struct source read_input(const struct export *export, const json_t *input)
{
	static const struct {
		const char *kind, *words, *type;
	} lacking[] = {
		{"keyboard", "the keyboard"},
		{"webcam", "a webcam"},
		{"mic", "a microphone"},
		{"music", "music"},
		{"musicstream", "a stream of music"},
		{"cubemap", "a cube map", "samplerCube"},
		{"volume", "a volume", "sampler3D"},
	};
	const json_t *sampler = json_object_get(input, "sampler");
	const char *kind = either(input, "type", "ctype");
	bool is_buffer = g_str_equal(kind, "buffer");
	int filter = spelling_find(member_text(sampler, "filter"),
				   (const char *[]){"nearest", "linear", "mipmap", NULL});
	int wrap = spelling_find(member_text(sampler, "wrap"),
				 (const char *[]){"clamp", "repeat", NULL});
	struct source source = {.filter = filter < 0 ? READ_LINEAR : filter,
				.any_filter = filter < 0 && !is_buffer,
				.wrap = wrap >= 0   ? wrap
					: is_buffer ? WRAP_CLAMP
						    : WRAP_REPEAT};
	if (is_buffer) {
		int letter = letter_of_input(export, input);
		source.buffer = letter < 0 ? NULL : export->recipe->lettered[letter];
		source.lack = source.buffer ? NULL : "is a buffer that the export does not hold";
	} else if (is_among(kind, " texture video ")) {
		find_medium(export, input, &source);
	} else {
		size_t i = 0;
		while (i < G_N_ELEMENTS(lacking) && !g_str_equal(kind, lacking[i].kind))
			i++;
		bool known = i < G_N_ELEMENTS(lacking);
		source.type = known ? lacking[i].type : NULL;
		source.lack = recipe_text(export->recipe, "is %.80s, which is not offered",
					  known ? lacking[i].words : "an input of an unknown kind");
	}
	return source;
}

static void warn(const struct export *export, const char *cause)
{
	problems_note(export->recipe->warnings,
		      recipe_text(export->recipe, "%s: %s", export->file->name, cause));
}

static void read_inputs(const struct export *export, const json_t *given, struct recipe_pass *pass)
{
	for (int channel = 0; channel < CHANNELS; channel++) {
		size_t i;
		const json_t *input, *last = NULL;
		json_array_foreach (json_object_get(given, "inputs"), i, input)
			if (member_number(input, "channel") == channel)
				last = input;
		if (last)
			pass->channels[channel] = read_input(export, last);
		/* The site plays it, whether or not the shader listens. */
		if (g_str_has_prefix(either(last, "type", "ctype"), "music"))
			warn(export, "its music is not played");
	}
}

static const struct glsl_file *add_code(const struct export *export, const json_t *given,
					const char *tab)
{
	struct recipe *recipe = export->recipe;
	return shader_files_add(recipe->files, export->file->path,
				recipe_text(recipe, "%s (%s)", export->file->name, tab),
				member_text(given, "code"));
}

/* "Buffer B" and "Buf B" say which they are, and the oldest have no names. */
static void add_buffer(struct export *export, const json_t *given)
{
	const char *name = member_text(given, "name");
	int letter = *name ? name[strlen(name) - 1] - 'A' : -1;
	if (letter < 0 || letter >= LETTERED_BUFFERS || export->lettered[letter])
		for (letter = 0; letter < LETTERED_BUFFERS && export->lettered[letter];)
			letter++;
	if (letter == LETTERED_BUFFERS) {
		warn(export, "only four of its buffers are drawn");
		return;
	}
	struct recipe *recipe = export->recipe;
	const struct glsl_file *file =
		add_code(export, given, recipe_text(recipe, "Buffer %c", 'A' + letter));
	export->lettered[letter] = given;
	recipe->lettered[letter] = recipe_add_pass(recipe, letter, file->name);
	recipe->lettered[letter]->file = file;
}

static void add_pass(struct export *export, const json_t *given)
{
	struct recipe *recipe = export->recipe;
	const char *type = member_text(given, "type");
	if (g_str_equal(type, "buffer")) {
		add_buffer(export, given);
	} else if (g_str_equal(type, "common") && !recipe->common) {
		recipe->common = add_code(export, given, "Common");
	} else if (g_str_equal(type, "image") && !export->image) {
		export->image = given;
		recipe->image->file = add_code(export, given, "Image");
	} else {
		warn(export, g_str_equal(type, "sound") ? "its Sound pass is not played"
			     : g_str_equal(type, "cubemap")
				     ? "its Cubemap pass is not drawn"
				     : "a pass of an unknown kind is not drawn");
	}
}

bool export_read(struct recipe *recipe, const struct glsl_file *file, struct error *error)
{
	json_error_t mistake;
	json_auto_t *whole = json_loads(file->text, JSON_DECODE_INT_AS_REAL, &mistake);
	if (!whole)
		return error_set(error, "%s:%d: this is not JSON: %s", file->name, mistake.line,
				 mistake.text);
	struct export export = {recipe, file};
	const json_t *list = json_object_get(whole, "shaders") ?: whole;
	const json_t *shader = json_is_array(list) ? json_array_get(list, 0) : list;
	shader = json_object_get(shader, "Shader") ?: shader;
	if (json_array_size(list) > 1)
		warn(&export, recipe_text(recipe, "only the first of its %zu shaders is played",
					  json_array_size(list)));
	size_t i;
	const json_t *given;
	json_array_foreach (json_object_get(shader, "renderpass"), i, given)
		add_pass(&export, given);
	if (*member_text(whole, "Error"))
		return error_set(error,
				 "%s: it holds no shader, only Shadertoy's answer \"%.200s\"",
				 file->name, member_text(whole, "Error"));
	if (!export.image)
		return error_set(error,
				 "%s: it has no Image pass, as an export from Shadertoy does",
				 file->name);
	read_inputs(&export, export.image, recipe->image);
	for (int letter = 0; letter < LETTERED_BUFFERS; letter++)
		if (export.lettered[letter])
			read_inputs(&export, export.lettered[letter], recipe->lettered[letter]);
	return true;
}
