/* Preloaded, to stand between the player and the GL driver. It also prints what the driver
 * complains of: "witness", a kind, the shader and the text, between tabs. */
#include "witness.h"

#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "meter.h"

#define REAL(function) \
	({ \
		static typeof(&(function)) real; \
		real ? real : (real = dlsym(RTLD_NEXT, #function)); \
	})

enum { MOST_OBJECTS = 4096, MOST_SHADERS = 256, NAME_SIZE = 128 };
enum when { AT_LINK, AT_DRAW, AT_BLEND, WHENS };
enum vertex_stage { SHADING, BINNING, VERTEX_STAGES };

/* Shaders and programs are numbered from one series. */
static char names[MOST_OBJECTS][NAME_SIZE];
static struct shader {
	char name[NAME_SIZE];
	int instructions[WHENS], vertex_instructions[VERTEX_STAGES];
} shaders[MOST_SHADERS];
static __thread GLuint program_in_use, program_linking;
static __thread GLboolean blending, rehearsing;
static __thread struct witnessed seen;
static __thread enum vertex_stage next_stage; /* vc4 compiles them in order, within a draw */

static const char *current_name(void)
{
	return names[(program_linking ?: program_in_use) % MOST_OBJECTS];
}

static void say(const char *kind, const char *shader, const char *text)
{
	fprintf(stderr, "witness\t%s\t%s\t%.*s\n", kind, shader, (int)strcspn(text, "\n"), text);
}

static struct shader *shader_named(const char *name)
{
	struct shader *shader = shaders;
	while (*shader->name && strcmp(shader->name, name) != 0)
		if (++shader == shaders + MOST_SHADERS)
			abort();
	snprintf(shader->name, sizeof shader->name, "%s", name);
	return shader;
}

static void note_variant(int instructions, bool loops)
{
	seen.compiles++;
	seen.late_compiles += !rehearsing;
	if (!*current_name())
		return;
	enum when when = program_linking ? AT_LINK : blending ? AT_BLEND : AT_DRAW;
	int *most = &shader_named(current_name())->instructions[when];
	if (instructions > *most)
		*most = instructions;
	if (loops)
		say("loop", current_name(), "a loop is left, so its cost is unknown");
}

static void note_vertex_stage(enum vertex_stage stage, int instructions)
{
	if (!*current_name() || stage >= VERTEX_STAGES)
		return;
	int *most = &shader_named(current_name())->vertex_instructions[stage];
	if (instructions > *most)
		*most = instructions;
}

int witness_vertex_instructions(const char *shader, bool culled)
{
	const int *counts = shader_named(shader)->vertex_instructions;
	if (!counts[SHADING])
		say("error", shader, "the driver never compiled its vertex shader");
	return culled && counts[BINNING] ? counts[BINNING] : counts[SHADING] + counts[BINNING];
}

/* With no variant of its own, the driver reused an earlier one. */
int witness_instructions(const char *shader, bool blend)
{
	const int *counts = shader_named(shader)->instructions;
	int found = counts[blend ? AT_BLEND : AT_DRAW] ?: counts[AT_LINK] ?: counts[blend ? AT_DRAW : AT_BLEND];
	if (!found)
		say("error", shader, "the driver never compiled it");
	return found;
}

struct witnessed witness_take(void)
{
	struct witnessed taken = seen;
	seen = (struct witnessed){0};
	return taken;
}

void witness_forget(void)
{
	memset(names, 0, sizeof names);
	memset(shaders, 0, sizeof shaders);
	program_in_use = 0;
	blending = rehearsing = GL_FALSE;
	witness_take();
}

void witness_job(void)
{
	seen.jobs++;
}

/* vc4 tells its counts only in a mode that compiles more, so they are read from the code. A
 * fragment shader ends by unlocking the scoreboard; a branch's low half is its distance. */
void witness_vc4_code(const uint64_t *code, int length)
{
	enum { SIGNAL_SHIFT = 60, UNLOCK = 5, BRANCH = 15 };
	bool loops = false;
	for (int i = 0; i < length; i++)
		loops |= code[i] >> SIGNAL_SHIFT == BRANCH && (int32_t)code[i] < 0;
	if (code[length - 1] >> SIGNAL_SHIFT == UNLOCK)
		note_variant(length, loops);
	else
		note_vertex_stage(next_stage++, length);
}

/* The other drivers say "FS shader: 12 inst, ... 0 loops", or "MESA_SHADER_FRAGMENT shader". */
static void read_statistics(const char *text)
{
	const char *counts = strstr(text, " shader: ");
	if (!counts)
		return;
	int instructions = (int)strtol(strchr(counts, ':') + 1, NULL, 10);
	if (strstr(text, "FS shader: ") || strstr(text, "FRAGMENT shader: "))
		note_variant(instructions, strstr(counts, " loops") && !strstr(counts, " 0 loops"));
	else if (strstr(text, "VS shader: ") || strstr(text, "VERTEX shader: "))
		note_vertex_stage(SHADING, instructions);
	else if (strstr(text, "VERTEX_BIN shader: "))
		note_vertex_stage(BINNING, instructions);
}

static void on_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
		       const GLchar *text, const void *user)
{
	(void)source, (void)id, (void)severity, (void)length, (void)user;
	meter_tell(METER_PAUSE);
	if (type == GL_DEBUG_TYPE_ERROR_KHR || strstr(text, "FBO incomplete"))
		say("error", current_name(), text);
	else if (type == GL_DEBUG_TYPE_PERFORMANCE_KHR)
		say("warning", current_name(), text);
	else
		read_statistics(text);
	meter_tell(METER_RESUME);
}

EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx)
{
	if (!REAL(eglMakeCurrent)(dpy, draw, read, ctx))
		return EGL_FALSE;
	if (ctx == EGL_NO_CONTEXT || glIsEnabled(GL_DEBUG_OUTPUT_KHR))
		return EGL_TRUE;
	typeof(&eglGetProcAddress) find = REAL(eglGetProcAddress);
	say("renderer", "", (const char *)glGetString(GL_RENDERER));
	glEnable(GL_DEBUG_OUTPUT_KHR);
	glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS_KHR);
	((PFNGLDEBUGMESSAGECONTROLKHRPROC)find("glDebugMessageControlKHR"))(
		GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
	((PFNGLDEBUGMESSAGECALLBACKKHRPROC)find("glDebugMessageCallbackKHR"))(on_message, NULL);
	return EGL_TRUE;
}

/* The player begins each fragment shader with its file's name, in a comment. */
void glShaderSource(GLuint shader, GLsizei count, const GLchar *const *string, const GLint *length)
{
	GLint type;
	glGetShaderiv(shader, GL_SHADER_TYPE, &type);
	names[shader % MOST_OBJECTS][0] = '\0';
	if (type == GL_FRAGMENT_SHADER)
		sscanf(strchrnul(string[0], '/'), "// %127[^\n]", names[shader % MOST_OBJECTS]);
	REAL(glShaderSource)(shader, count, string, length);
}

void glAttachShader(GLuint program, GLuint shader)
{
	if (names[shader % MOST_OBJECTS][0])
		memcpy(names[program % MOST_OBJECTS], names[shader % MOST_OBJECTS],
		       sizeof names[0]);
	REAL(glAttachShader)(program, shader);
}

void glLinkProgram(GLuint program)
{
	seen.compiles++;
	seen.late_compiles++;
	program_linking = program;
	REAL(glLinkProgram)(program);
	program_linking = 0;
}

void glUseProgram(GLuint program)
{
	program_in_use = program;
	REAL(glUseProgram)(program);
}

void glViewport(GLint x, GLint y, GLsizei width, GLsizei height)
{
	rehearsing = width * height == 1;
	REAL(glViewport)(x, y, width, height);
}

void glEnable(GLenum cap)
{
	if (cap == GL_BLEND)
		blending = GL_TRUE;
	REAL(glEnable)(cap);
}

void glDisable(GLenum cap)
{
	if (cap == GL_BLEND)
		blending = GL_FALSE;
	REAL(glDisable)(cap);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
	seen.vertices += count;
	next_stage = SHADING;
	REAL(glDrawArrays)(mode, first, count);
}

void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices)
{
	seen.vertices += count;
	next_stage = SHADING;
	REAL(glDrawElements)(mode, count, type, indices);
}

static void note_upload(int64_t texels, GLenum format, GLenum type, const void *pixels)
{
	int bytes = type != GL_UNSIGNED_BYTE || format == GL_LUMINANCE_ALPHA ? 2
		    : format == GL_ALPHA || format == GL_LUMINANCE           ? 1
									     : 4;
	seen.upload_bytes += pixels ? texels * bytes : 0;
}

void glTexImage2D(GLenum target, GLint level, GLint internalformat, GLsizei width, GLsizei height,
		  GLint border, GLenum format, GLenum type, const void *pixels)
{
	note_upload((int64_t)width * height, format, type, pixels);
	REAL(glTexImage2D)
	(target, level, internalformat, width, height, border, format, type, pixels);
}

void glTexSubImage2D(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLsizei width,
		     GLsizei height, GLenum format, GLenum type, const void *pixels)
{
	note_upload((int64_t)width * height, format, type, pixels);
	REAL(glTexSubImage2D)(target, level, xoffset, yoffset, width, height, format, type, pixels);
}

void glBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
	seen.upload_bytes += data ? size : 0;
	REAL(glBufferData)(target, size, data, usage);
}

void glBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
	seen.upload_bytes += size;
	REAL(glBufferSubData)(target, offset, size, data);
}

/* Nothing is really drawn, so the probe of a user's shader would take it for one that was skipped.
 * A real skip is caught in the driver's log. */
void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
		  void *pixels)
{
	(void)x, (void)y, (void)format, (void)type;
	glFinish();
	meter_tell(METER_PAUSE);
	memset(pixels, 0xff, (size_t)width * height * 4);
	meter_tell(METER_RESUME);
}
