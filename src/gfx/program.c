#include "gfx/program.h"

#include <GLES3/gl3.h>
#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "base/log.h"
#include "gfx/linker.h"
#include "gfx/state.h"
#include "gfx/variant.h"

/* The built-in file that this line includes, if it is such a line. */
static const struct embedded_file *included_by(const char *line)
{
	char name[64];
	line += strspn(line, " \t");
	if (*line != '#' || sscanf(line, "#include%*[ \t\"<]%63[^\">\n]", name) != 1)
		return NULL;
	return embedded_find(embedded_shaders, name);
}

/* An included file goes in once, and the lines after it keep their numbers. */
static void append_source(GString *out, const char *source, GPtrArray *seen, bool nested)
{
	g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
	for (char **line = lines; *line; line++) {
		const struct embedded_file *file = included_by(*line);
		if (!file) {
			g_string_append_printf(out, "%s\n", *line);
			continue;
		}
		if (!g_ptr_array_find(seen, file, NULL)) {
			g_ptr_array_add(seen, (void *)file);
			append_source(out, file->bytes, seen, true);
		}
		if (!nested)
			g_string_append_printf(out, "#line %d\n", (int)(line - lines) + 2);
	}
}

static char *expand(const struct program *program, const char *source)
{
	GString *text = g_string_new(NULL);
	g_autoptr(GPtrArray) seen = g_ptr_array_new();
	g_autofree char *label = g_strescape(program->name, NULL);
	/* The label is for GPU debuggers; but no directive may stand before a #version line. */
	bool versioned = g_str_has_prefix(source, "#version");
	int length = versioned ? (int)strcspn(source, "\n") : 0;
	g_string_printf(text, "%.*s// %s%s", length, source, label, versioned ? "" : "\n#line 1\n");
	append_source(text, source + length, seen, false);
	return g_string_free(text, false);
}

/* Warnings may come first, and be many. */
static bool read_log(GLuint shader, struct error *error)
{
	GLint size = 0;
	glGetShaderiv(shader, GL_INFO_LOG_LENGTH, &size);
	g_autofree char *log = g_malloc0(size + 1);
	glGetShaderInfoLog(shader, size, NULL, log);
	const char *first = strstr(log, "error: ") ?: log;
	while (first > log && first[-1] != '\n')
		first--;
	return error_set(error, "%s", first);
}

static void lower_precision(GString *text, bool software)
{
	g_string_replace(text, "highp", "mediump", 0);
	if (!software)
		return;
	/* llvmpipe skips a loop that counts in 16 bits. */
	g_string_replace(text, "mediump int", "highp int", 0);
	g_autoptr(GRegex) counter =
		g_regex_new("\\bfor(\\s*\\(\\s*)(?:mediump\\s+)?float\\b", G_REGEX_RAW, 0, NULL);
	g_autofree char *raised =
		g_regex_replace(counter, text->str, -1, 0, "for\\1highp float", 0, NULL);
	g_string_assign(text, raised);
}

static bool attach(struct program *program, GLenum stage, const char *source, struct error *error)
{
	g_autoptr(GString) text = g_string_new(source);
	if (stage == GL_FRAGMENT_SHADER && program->gfx->mediump_only)
		lower_precision(text, program->gfx->caps.software);

	GLuint shader = glCreateShader(stage);
	GLint compiled = 0;
	glShaderSource(shader, 1, (const char *const *)&text->str, NULL);
	glCompileShader(shader);
	glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
	if (compiled)
		glAttachShader(program->id, shader);
	else
		read_log(shader, error);
	glDeleteShader(shader);
	return compiled;
}

static void list_uniforms(struct program *program)
{
	glGetProgramiv(program->id, GL_ACTIVE_UNIFORMS, &program->uniform_count);
	program->uniforms = g_new0(struct uniform, program->uniform_count);
	GLint in_use;
	glGetIntegerv(GL_CURRENT_PROGRAM, &in_use);
	glUseProgram(program->id);
	for (int i = 0; i < program->uniform_count; i++) {
		struct uniform *uniform = &program->uniforms[i];
		glGetActiveUniform(program->id, i, sizeof uniform->name, NULL, &uniform->length,
				   &uniform->type, uniform->name);
		uniform->location = glGetUniformLocation(program->id, uniform->name);
		uniform->name_length = strcspn(uniform->name, "[");
		uniform->name[uniform->name_length] = '\0';
		if (uniform->type == GL_SAMPLER_2D) {
			uniform->unit = MIN(program->sampler_count, MAX_SAMPLERS - 1);
			program->sampler_count++;
			glUniform1i(uniform->location, uniform->unit);
		} else if (uniform->type == GL_SAMPLER_CUBE || uniform->type == GL_SAMPLER_3D) {
			/* Nothing is bound to these, and two types may not share a unit. */
			glUniform1i(uniform->location,
				    MAX_SAMPLERS + (uniform->type == GL_SAMPLER_3D));
		}
	}
	glUseProgram(in_use);
}

static bool build(struct program *program, const char *vertex_source, const char *fragment_source,
		  struct error *error)
{
	g_autofree char *vertex = expand(program, vertex_source);
	g_autofree char *fragment = expand(program, fragment_source);
	GLint linked = 0;
	program->id = glCreateProgram();
	if (attach(program, GL_VERTEX_SHADER, vertex, error) &&
	    attach(program, GL_FRAGMENT_SHADER, fragment, error)) {
		glBindAttribLocation(program->id, ATTRIBUTE_POSITION, "a_position");
		glBindAttribLocation(program->id, ATTRIBUTE_UV, "a_uv");
		glBindAttribLocation(program->id, ATTRIBUTE_DATA, "a_data");
		glBindAttribLocation(program->id, ATTRIBUTE_COLOR, "a_color");
		glLinkProgram(program->id);
		glGetProgramiv(program->id, GL_LINK_STATUS, &linked);
		if (!linked)
			glGetProgramInfoLog(program->id, sizeof error->text, NULL, error->text);
	}
	if (linked) {
		list_uniforms(program);
	} else {
		glDeleteProgram(program->id);
		program->id = 0;
	}
	program->named = variants_read(program, fragment);
	return linked;
}

static struct program *program_new(struct gfx *gfx, const char *name)
{
	struct program *program = g_new0(struct program, 1);
	program->gfx = gfx;
	program->name = g_utf8_make_valid(name, -1);
	program->compiled = g_array_new(false, false, sizeof(struct variant));
	g_mutex_init(&program->linking);
	return program;
}

static const char *built_in(const char *name, const char *fallback)
{
	const struct embedded_file *file = embedded_find(embedded_shaders, name);
	return file ? file->bytes : fallback;
}

/* Of a built-in program, by whichever thread comes first. */
static void link_once(void *data)
{
	struct program *program = data;
	g_autofree char *vertex = g_strdup(program->name);
	strcpy(strrchr(vertex, '.'), ".vert");
	struct error error;
	g_mutex_lock(&program->linking);
	if (!program->named && !build(program, built_in(vertex, built_in("quad.vert", "")),
				      built_in(program->name, ""), &error))
		log_problem("built-in shader %s: %s", program->name, error.text);
	g_mutex_unlock(&program->linking);
}

static void note_linked(void *program)
{
	((struct program *)program)->linked = true;
}

void program_link_soon(struct program *program)
{
	if (!program->linked)
		linker_run(program->gfx->linker, link_once, note_linked, program);
}

void program_link_now(struct program *program)
{
	link_once(program);
	note_linked(program);
	variant_note_miss(program, "link");
}

void gfx_compile(struct gfx *gfx, void (*work)(void *item), void (*after)(void *item), void *item)
{
	gfx->last_users_job = linker_run(gfx->linker, work, after, item);
}

struct program *program_foresee(struct gfx *gfx, const char *name)
{
	struct program *program = g_hash_table_lookup(gfx->programs, name);
	if (!program) {
		g_autofree char *fragment = g_strconcat(name, ".frag", NULL);
		program = program_new(gfx, fragment);
		g_hash_table_insert(gfx->programs, g_strdup(name), program);
		g_queue_push_tail(&gfx->cold, program);
		if (gfx->linker)
			program_link_soon(program);
	}
	program->needed |= !gfx->looking_ahead;
	return program;
}

struct program *program_get(struct gfx *gfx, const char *name)
{
	struct program *program = program_foresee(gfx, name);
	if (!gfx->linker && !program->linked)
		program_link_now(program);
	return program;
}

bool program_is_warm(const struct program *program)
{
	return program->warm || !program->gfx->linker;
}

static struct program *take_from_shelf(struct gfx *gfx, const char *name, const char *source)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gfx->shelving);
	for (GList *link = gfx->shelf.head; link; link = link->next) {
		struct program *program = link->data;
		if (!g_str_equal(program->name, name) || !g_str_equal(program->source, source))
			continue;
		g_queue_unlink(&gfx->shelf, link);
		g_queue_push_head_link(&gfx->shelf, link);
		gfx->object_count += program->users++ == 0;
		return program;
	}
	return NULL;
}

struct program *program_create(struct gfx *gfx, const char *name, const char *fragment,
			       struct error *error)
{
	struct program *program = take_from_shelf(gfx, name, fragment);
	if (program)
		return program;
	program = program_new(gfx, name);
	/* Both stages must be in one version of the language. */
	bool newer = g_str_has_prefix(fragment, "#version");
	g_autofree char *vertex =
		g_strdup_printf("%.*s%s%s", newer ? (int)strcspn(fragment, "\n") : 0, fragment,
				newer ? "\n#define attribute in\n#define varying out\n" : "",
				built_in("quad.vert", ""));
	/* Mesa's cache remembers that a text compiled, though another GPU was imitated then. */
	g_autofree char *marked =
		g_strdup_printf("%s// %x\n", fragment, g_str_hash(glGetString(GL_EXTENSIONS)));
	program->linked = build(program, vertex, marked, error);
	if (program->linked && program->sampler_count > MAX_SAMPLERS)
		program->linked = error_set(error, "it reads %d textures, and the limit is %d",
					    program->sampler_count, MAX_SAMPLERS);
	if (!program->linked) {
		program_destroy(program);
		return NULL;
	}
	program->source = g_strdup(fragment);
	program->users = 1;
	gfx->object_count++;
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gfx->shelving);
	g_queue_push_head(&gfx->shelf, program);
	return program;
}

void program_release(struct program *program)
{
	if (!program)
		return;
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&program->gfx->shelving);
	program->gfx->object_count -= --program->users == 0;
}

/* In the context that drew with them, or vc4 would keep their variants under a stale address. */
void programs_trim_shelf(struct gfx *gfx, unsigned most)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gfx->shelving);
	for (GList *link = gfx->shelf.tail, *newer; link && gfx->shelf.length > most;
	     link = newer) {
		struct program *program = link->data;
		newer = link->prev;
		if (program->users > 0)
			continue;
		program_destroy(program);
		g_queue_delete_link(&gfx->shelf, link);
	}
}

void program_destroy(struct program *program)
{
	/* One that has never drawn may be on the linking thread. */
	if (program->placed_for && program->gfx->program == program) {
		glUseProgram(0);
		program->gfx->program = NULL;
	}
	glDeleteProgram(program->id);
	g_free(program->source);
	g_mutex_clear(&program->linking);
	g_array_unref(program->compiled);
	g_clear_pointer(&program->named, g_array_unref);
	g_free(program->uniforms);
	g_free(program->name);
	g_free(program);
}

struct uniform *program_find(const struct program *program, const char *name)
{
	size_t length = strlen(name);
	for (int i = 0; i < program->uniform_count; i++)
		if (program->uniforms[i].name_length == length &&
		    memcmp(program->uniforms[i].name, name, length) == 0)
			return &program->uniforms[i];
	return NULL;
}

const char *program_uniform(const struct program *program, int index, bool *is_sampler)
{
	if (index >= program->uniform_count)
		return NULL;
	GLenum type = program->uniforms[index].type;
	*is_sampler = type == GL_SAMPLER_2D || type == GL_SAMPLER_CUBE || type == GL_SAMPLER_3D;
	return program->uniforms[index].name;
}
