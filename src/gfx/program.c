#include "gfx/program.h"

#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "base/log.h"
#include "gfx/state.h"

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

static bool attach(struct program *program, GLenum stage, const char *source, struct error *error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GPtrArray) seen = g_ptr_array_new();
	g_autofree char *label = g_strescape(program->name, NULL);
	/* The label is for GPU debuggers; but no directive may stand before a #version line. */
	if (!strstr(source, "#version"))
		g_string_printf(text, "// %s\n#line 1\n", label);
	append_source(text, source, seen, false);
	if (stage == GL_FRAGMENT_SHADER && program->gfx->mediump_only)
		g_string_replace(text, "highp", "mediump", 0);

	GLuint shader = glCreateShader(stage);
	GLint compiled = 0;
	glShaderSource(shader, 1, (const char *const *)&text->str, NULL);
	glCompileShader(shader);
	glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
	if (compiled)
		glAttachShader(program->id, shader);
	else
		glGetShaderInfoLog(shader, sizeof error->text, NULL, error->text);
	glDeleteShader(shader);
	return compiled || error_set(error, "%s", error->text);
}

static void list_uniforms(struct program *program)
{
	glGetProgramiv(program->id, GL_ACTIVE_UNIFORMS, &program->uniform_count);
	program->uniforms = g_new0(struct uniform, program->uniform_count);
	glUseProgram(program->id);
	program->gfx->program = program;
	for (int i = 0, units = 0; i < program->uniform_count; i++) {
		struct uniform *uniform = &program->uniforms[i];
		glGetActiveUniform(program->id, i, sizeof uniform->name, NULL, &uniform->length,
				   &uniform->type, uniform->name);
		uniform->location = glGetUniformLocation(program->id, uniform->name);
		uniform->name[strcspn(uniform->name, "[")] = '\0';
		if (uniform->type == GL_SAMPLER_2D) {
			uniform->unit = MIN(units, MAX_SAMPLERS - 1);
			units++;
			glUniform1i(uniform->location, uniform->unit);
		}
	}
}

static bool build(struct program *program, const char *vertex, const char *fragment,
		  struct error *error)
{
	GLint linked = 0;
	program->id = glCreateProgram();
	if (attach(program, GL_VERTEX_SHADER, vertex, error) &&
	    attach(program, GL_FRAGMENT_SHADER, fragment, error)) {
		glBindAttribLocation(program->id, ATTRIBUTE_POSITION, "a_position");
		glBindAttribLocation(program->id, ATTRIBUTE_UV, "a_uv");
		glBindAttribLocation(program->id, ATTRIBUTE_DATA, "a_data");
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
	return linked;
}

static struct program *program_new(struct gfx *gfx, const char *name)
{
	struct program *program = g_new0(struct program, 1);
	program->gfx = gfx;
	program->name = g_utf8_make_valid(name, -1);
	gfx->object_count++;
	return program;
}

static const char *built_in(const char *name, const char *fallback)
{
	const struct embedded_file *file = embedded_find(embedded_shaders, name);
	return file ? file->bytes : fallback;
}

struct program *program_get(struct gfx *gfx, const char *name)
{
	struct program *program = g_hash_table_lookup(gfx->programs, name);
	if (program)
		return program;
	g_autofree char *fragment = g_strconcat(name, ".frag", NULL);
	g_autofree char *vertex = g_strconcat(name, ".vert", NULL);
	program = program_new(gfx, fragment);
	g_hash_table_insert(gfx->programs, g_strdup(name), program);
	struct error error;
	if (!build(program, built_in(vertex, built_in("quad.vert", "")), built_in(fragment, ""),
		   &error))
		log_problem("built-in shader %s: %s", fragment, error.text);
	return program;
}

struct program *program_create(struct gfx *gfx, const char *name, const char *fragment,
			       struct error *error)
{
	struct program *program = program_new(gfx, name);
	/* Both stages must be in one version of the language. */
	bool newer = g_str_has_prefix(fragment, "#version 300 es");
	g_autofree char *vertex = g_strconcat(
		newer ? "#version 300 es\n#define attribute in\n#define varying out\n" : "",
		built_in("quad.vert", ""), NULL);
	if (build(program, vertex, fragment, error))
		return program;
	program_destroy(program);
	return NULL;
}

void program_destroy(struct program *program)
{
	if (!program)
		return;
	if (program->gfx->program == program) {
		glUseProgram(0);
		program->gfx->program = NULL;
	}
	program->gfx->object_count--;
	glDeleteProgram(program->id);
	g_free(program->uniforms);
	g_free(program->name);
	g_free(program);
}

const struct uniform *program_find(const struct program *program, const char *name)
{
	for (int i = 0; i < program->uniform_count; i++)
		if (strcmp(program->uniforms[i].name, name) == 0)
			return &program->uniforms[i];
	return NULL;
}

bool program_uses(const struct program *program, const char *uniform)
{
	return program_find(program, uniform) != NULL;
}
