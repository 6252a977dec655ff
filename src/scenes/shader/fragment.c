#include "scenes/shader/fragment.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/embedded.h"
#include "base/text.h"

enum { MOST_BYTES = 256 << 10, PROBE_SIDE = 32, PROBE_TRIES = 3, MOST_TURNS = 65535 };

/* At this rate a 1080p frame takes 40 seconds. */
#define SLOWEST_PROBE (20 * MILLISECOND)

/* What Shadertoy declares for its shaders. */
static const struct {
	const char *type, *name, *length;
} toy_uniforms[] = {
	{"vec3", "iResolution"},
	{"float", "iTime"},
	{"float", "iGlobalTime"},
	{"float", "iTimeDelta"},
	{"float", "iFrameRate"},
	{"int", "iFrame"},
	{"vec4", "iMouse"},
	{"vec4", "iDate"},
	{"float", "iSampleRate"},
	{"sampler2D", "iChannel0"},
	{"sampler2D", "iChannel1"},
	{"sampler2D", "iChannel2"},
	{"sampler2D", "iChannel3"},
	{"vec3", "iChannelResolution", "[4]"},
	{"float", "iChannelTime", "[4]"},
};

/* The commonest functions of GLSL ES 3.00, so that shaders which need no more run on any GPU. */
static const struct {
	const char *name, *macro;
} stand_ins[] = {
	{"texture", " texture2D"},
	{"textureLod", "(s, at, level) texture2D(s, at)"},
	{"round", "(x) floor((x) + 0.5)"},
	{"trunc", "(x) (sign(x) * floor(abs(x)))"},
	{"sinh", "(x) (0.5 * (exp(x) - exp(-(x))))"},
	{"cosh", "(x) (0.5 * (exp(x) + exp(-(x))))"},
	{"tanh", "(x) (1.0 - 2.0 / (exp(2.0 * clamp(x, -5.0, 5.0)) + 1.0))"},
};

/* Counted: the scene and the linking thread each hold one. */
struct loading {
	struct fragment fragment;
	struct gfx *gfx;
	char *path, *name;
	int entry_line;
	struct program *solid; /* the same without its discards, to try in its place */
};

struct reading {
	struct gfx *gfx;
	const char *name;
	char *code;          /* with comments and leading directives blanked, in the same lines */
	GString *extensions; /* those directives, which must precede what is put in front */
	int version;
	int entry_line;
	bool toy;
};

static int line_at(const char *code, int offset)
{
	int line = 1;
	for (int i = 0; i < offset; i++)
		line += code[i] == '\n';
	return line;
}

static void blank(char *from, const char *to)
{
	for (; from < to; from++)
		*from = *from == '\n' ? '\n' : ' ';
}

static void blank_comments(char *code)
{
	for (char *at = code; (at = strchr(at, '/')); at++) {
		char *end = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
		if (at[1] == '/')
			blank(at, strchrnul(at, '\n'));
		else if (end)
			blank(at, end + 2);
		else if (at[1] == '*')
			return;
	}
}

/* The first group of the first match, or all of the match; NULL if there is none. */
static char *find(const char *code, const char *pattern, int *start)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	if (!g_regex_match(regex, code, 0, &match))
		return NULL;
	g_match_info_fetch_pos(match, 0, start, NULL);
	return g_match_info_fetch(match, g_match_info_get_match_count(match) > 1);
}

/* The line of the first match, or 0. */
G_GNUC_PRINTF(2, 3) static int line_with(const char *code, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *pattern = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	int start;
	g_autofree char *found = find(code, pattern, &start);
	return found ? line_at(code, start) : 0;
}

static bool read_directive(struct reading *reading, char *text, int line, struct error *error)
{
	char word[16] = "", argument[64] = "";
	if (sscanf(text, " # %15[a-z] %*[\"<]%63[^\">\n]", word, argument) < 1)
		return true;
	if (strcmp(word, "include") == 0 &&
	    !(g_str_has_suffix(argument, ".glsl") && embedded_find(embedded_shaders, argument)))
		return error_set(
			error,
			"%s:%d: cannot include \"%s\"; only \"mask.glsl\" is offered, so paste the rest in",
			reading->name, line, argument);
	if (strcmp(word, "extension") == 0)
		g_string_append_printf(reading->extensions, "#line %d\n%s\n", line, text);
	else if (strcmp(word, "version") == 0)
		reading->version = atoi(strstr(text, word) + strlen(word));
	else
		return true;
	blank(text, strchr(text, '\0'));
	return true;
}

static bool read_code(struct reading *reading, struct error *error)
{
	blank_comments(reading->code);
	int line = 1;
	for (char *text = reading->code, *end; (end = strchr(text, '\n')); text = end + 1) {
		*end = '\0';
		bool understood = read_directive(reading, text, line++, error);
		*end = '\n';
		if (!understood)
			return false;
	}
	reading->entry_line = line_with(reading->code, "\\bmain\\s*\\(");
	reading->toy = !reading->entry_line;
	if (reading->toy)
		reading->entry_line = line_with(reading->code, "\\bmainImage\\s*\\(");
	return reading->entry_line ||
	       error_set(error, "%s:1: there is no main() or mainImage() function", reading->name);
}

static void append_conveniences(GString *out, const struct reading *reading, bool es3)
{
	const char *code = reading->code;
	for (size_t i = 0; reading->toy && i < G_N_ELEMENTS(toy_uniforms); i++) {
		const char *name = toy_uniforms[i].name, *length = toy_uniforms[i].length;
		if (strstr(code, name) &&
		    !line_with(code, "\\buniform\\b[^;]{0,200}\\b%s\\b", name))
			g_string_append_printf(out, "uniform %s %s%s;\n", toy_uniforms[i].type,
					       name, length ? length : "");
	}
	for (size_t i = 0; !es3 && i < G_N_ELEMENTS(stand_ins); i++) {
		const char *name = stand_ins[i].name;
		if (line_with(code, "\\b%s\\s*\\(", name) &&
		    !line_with(code, "\\b(float|vec[234]|define)\\s+%s\\b", name))
			g_string_append_printf(out, "#define %s%s\n", name, stand_ins[i].macro);
	}
}

static char *wrap(const struct reading *reading, bool es3, const char *extra)
{
	GString *out = g_string_new(es3 ? "#version 300 es\n" : "");
	g_string_append(out, reading->extensions->str);
	g_string_append(out, es3 ? "#define varying in\n#define texture2D texture\n"
				 : "#ifdef GL_OES_standard_derivatives\n"
				   "#extension GL_OES_standard_derivatives : enable\n#endif\n");
	/* The real gl_FragCoord turns with the panel, and some GPUs leave out its half. A mediump
	 * clock would stutter within a minute on GPUs that take the word seriously. */
	g_string_append(out,
			"precision highp float;\nprecision highp int;\n"
			"#define mediump highp\n#define lowp highp\n"
			"varying vec4 v_data;\n"
			"#define gl_FragCoord vec4(floor(v_data.xy) + 0.5, 0.5, 1.0)\n"
			"#define v_texcoord v_uv\n#define vUv v_uv\n#define main users_main\n");
	g_autofree char *output =
		es3 ? find(reading->code, "\\bout\\s+(?:\\w+\\s+)?vec4\\s+(\\w+)\\s*;", NULL)
		    : NULL;
	if (es3)
		g_string_append_printf(out, "%s#define gl_FragColor %s\n",
				       output ? "" : "out vec4 users_color;\n",
				       output ? output : "users_color");
	append_conveniences(out, reading, es3);
	g_string_append_printf(out, "%s#line 1\n%s#undef main\n", extra, reading->code);
	g_string_append_printf(
		out, "#line %d\nvoid main() { %s gl_FragColor.a = 1.0; }\n", reading->entry_line,
		reading->toy
			? "vec4 color = vec4(0.0); mainImage(color, gl_FragCoord.xy); gl_FragColor = color;"
			: "users_main();");
	return g_string_free(out, false);
}

/* The first error of the driver's log, whose lines read "0:12(5): error: cause". */
static void explain(const struct reading *reading, struct error *error)
{
	int start = 0, last = line_at(reading->code, (int)strlen(reading->code) - 1);
	g_autofree char *line = find(error->text, "^\\d+:(\\d+)\\(\\d+\\): [a-z ]*error", &start);
	g_autofree char *cause = find(error->text + start, "error: *(.*)", NULL);
	error_set(error, "%s:%d: %s", reading->name,
		  line ? CLAMP(atoi(line), 1, last) : reading->entry_line,
		  cause ? cause : g_strstrip(error->text));
}

static struct program *compile_as_read(const struct reading *reading, const char *extra,
				       struct error *error)
{
	bool needs_es3 = reading->version >= 130;
	struct program *program = NULL;
	if (needs_es3) {
		error_set(error,
			  "this GPU has only GLSL ES 1.00, and the shader asks for #version %d",
			  reading->version);
	} else {
		g_autofree char *text = wrap(reading, false, extra);
		program = program_create(reading->gfx, reading->name, text, error);
	}
	if (!program && (needs_es3 || reading->toy) && gfx_caps(reading->gfx)->es3) {
		g_autofree char *text = wrap(reading, true, extra);
		program = program_create(reading->gfx, reading->name, text, error);
	}
	if (!program)
		explain(reading, error);
	return program;
}

/* Gives the keyword's loops a new head, in which \1 is the old one's brackets and contents. */
static char *replace_heads(const char *code, const char *keyword, const char *head)
{
	g_autofree char *pattern = g_strdup_printf("\\b%s(\\s*\\((?:[^()]++|(?1))*+\\))", keyword);
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	return g_regex_replace(regex, code, -1, 0, head, 0, NULL) ?: g_strdup(code);
}

/* The kernel resets a GPU that is stuck in a loop, but nothing stops Mesa 25's software renderer.
 * So there all of a pixel's loops share a ration of turns, as older Mesa has them do. */
static struct program *compile(const struct reading *reading, const char *extra,
			       struct error *error)
{
	if (!gfx_caps(reading->gfx)->software || !line_with(reading->code, "\\b(for|while)\\b"))
		return compile_as_read(reading, extra, error);
	/* A `for` keeps its own condition, and so can still be unrolled. */
	g_autofree char *fors =
		replace_heads(reading->code, "for", "for\\1 if (--users_turns < 0) break; else ");
	g_autofree char *both = replace_heads(fors, "while", "while (--users_turns >= 0 && \\1)");
	g_autofree char *ration = g_strdup_printf("%sint users_turns = %d;\n", extra, MOST_TURNS);
	struct reading rationed = *reading;
	rationed.code = both;
	/* Mistakes are told of the file's own text. */
	return compile_as_read(&rationed, ration, error) ?: compile_as_read(reading, extra, error);
}

/* A driver may link a shader, find that it does not fit the GPU, and skip its draws in silence. */
bool fragment_try(const struct fragment *fragment, struct error *error)
{
	const struct loading *loading = (const struct loading *)fragment;
	struct program *program = fragment->discards ? loading->solid : fragment->program;
	struct gfx *gfx = loading->gfx;
	if (!program)
		return true;
	struct texture target = {0};
	if (!texture_init(&target, gfx,
			  &(struct texture_spec){PROBE_SIDE, PROBE_SIDE, .target = true}, error))
		return false;
	struct box whole = {0, 0, PROBE_SIDE, PROBE_SIDE};
	uint8_t pixel[4] = {0};
	bool quick = false;
	clockid_t clock = gfx_caps(gfx)->software ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC;
	/* The first draw also compiles, and any may be held up by other work. */
	for (int attempt = 0; attempt <= PROBE_TRIES && !quick; attempt++) {
		int64_t start = clock_read(clock);
		gfx_target(gfx, &target, whole);
		gfx_clear(gfx, (struct color){0});
		gfx_use(gfx, program, BLEND_NONE);
		gfx_quad2(gfx, whole, BOX_UNIT, whole);
		texture_read(&target, gfx, (struct rect){0, 0, 1, 1}, pixel);
		quick = clock_read(clock) - start < SLOWEST_PROBE;
	}
	texture_finish(&target, gfx);
	if (pixel[3] && quick)
		return true;
	return error_set(error, "%s:%d: the shader compiles, but %s", loading->name,
			 loading->entry_line,
			 pixel[3] ? "is far too slow to show; does a loop never end?"
				  : "this GPU cannot run it; make it simpler");
}

static void build(void *data)
{
	struct loading *loading = data;
	struct fragment *fragment = &loading->fragment;
	struct error *error = &fragment->problem;
	g_autofree char *text = text_read(loading->path, loading->name, MOST_BYTES, error);
	if (!text)
		return;
	g_autofree char *code = g_strconcat(text, g_str_has_suffix(text, "\n") ? "" : "\n", NULL);
	g_autoptr(GString) extensions = g_string_new(NULL);
	struct reading reading = {loading->gfx, loading->name, code, extensions};
	if (!read_code(&reading, error))
		return;
	loading->entry_line = reading.entry_line;
	fragment->discards = line_with(code, "\\bdiscard\\b");
	fragment->derivatives = line_with(code, "\\bdFd[xy]\\b");
	fragment->program = compile(&reading, "", error);
	if (fragment->program && fragment->discards)
		loading->solid = compile(&reading, "#define discard\n", error);
}

static void after_building(void *data)
{
	struct loading *loading = data;
	loading->fragment.built = true;
	fragment_release(&loading->fragment);
}

struct fragment *fragment_load(struct gfx *gfx, const char *path, const char *name)
{
	struct loading *loading = g_rc_box_new0(struct loading);
	*loading = (struct loading){.gfx = gfx, .path = g_strdup(path), .name = g_strdup(name)};
	gfx_compile(gfx, build, after_building, g_rc_box_acquire(loading));
	return &loading->fragment;
}

static void loading_finish(void *data)
{
	struct loading *loading = data;
	program_release(loading->fragment.program);
	program_release(loading->solid);
	g_free(loading->path);
	g_free(loading->name);
}

void fragment_release(struct fragment *fragment)
{
	g_rc_box_release_full(fragment, loading_finish);
}
