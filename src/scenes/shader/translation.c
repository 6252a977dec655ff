#include "scenes/shader/translation.h"

#include <stdio.h>
#include <stdlib.h>

#include "scenes/shader/feeds.h"

/* The kernel resets a GPU that is stuck in a loop, but nothing stops Mesa 25's software renderer.
 * So there all of a pixel's loops share a ration of turns, as older Mesa has them do. */
enum { MOST_TURNS = 65535 };

/* What Shadertoy declares for its shaders, besides their channels. */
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
	{"vec3", "iChannelResolution", "[4]"},
	{"float", "iChannelTime", "[4]"},
};

/* A failed assertion turns its pixel red, green, blue or yellow. */
static const char ASSERTIONS[] =
	"vec4 " GLSL_OURS "alarm = vec4(0.0);"
	"void st_assert(bool holds, int which) { if (!holds) " GLSL_OURS "alarm = vec4("
	"which == 0 || which > 2, which == 1 || which > 2, which == 2, 1.0); }"
	"void st_assert(bool holds) { st_assert(holds, 0); }\n";

static const char *varying(const char *name)
{
	static const struct {
		const char *names, *value;
	} varyings[] = {
		{" v_texcoord vUv " GLSL_OURS "uv ", "v_uv"},
		{" v_position ", "vec4(v_uv * 2.0 - 1.0, 0.0, 1.0)"},
		{" v_color ", "1.0"},
		{" v_normal ", "vec3(0.0, 0.0, 1.0)"},
	};
	for (size_t i = 0; i < G_N_ELEMENTS(varyings); i++)
		if (is_among(name, varyings[i].names))
			return varyings[i].value;
	return NULL;
}

static bool is_channel(const char *name)
{
	return number_after(name, "iChannel") >= 0;
}

/* What the hosts define; and the shader's own use of the wrapping's names is kept apart. */
static char *predefine(const struct recipe_pass *pass, const struct gfx_caps *caps, int version)
{
	return g_strdup_printf(
		"#define GL_ES 1\n#define __VERSION__ %d\n#define __FILE__ 0\n"
		"#define GL_FRAGMENT_PRECISION_HIGH 1\n%s"
		"#define HW_PERFORMANCE %d\n#define GLSLVIEWER 300\n#define PLATFORM_%s 1\n"
		"#define v_uv " GLSL_OURS "uv\n#define v_data " GLSL_OURS "data\n"
		"#define main " GLSL_OURS "main\n#define gl_FragColor " GLSL_OURS "color\n"
		"#define %s 1\n",
		version, caps->derivatives ? "#define GL_OES_standard_derivatives 1\n" : "",
		!caps->small, caps->small ? "RPI" : "LINUX", pass->macro ?: GLSL_OURS "image");
}

const struct glsl_token *translation_find(const struct translation *translation, const char *word)
{
	return g_hash_table_lookup(translation->fitting.used, word);
}

bool translation_may_filter(const struct translation *translation, const char *sampler)
{
	const GArray *tokens = translation->unit.tokens;
	for (unsigned i = 2; i < tokens->len; i++)
		if (g_str_equal(glsl_text_at(tokens, i), sampler) &&
		    !g_str_equal(glsl_text_at(tokens, i - 1), "sampler2D") &&
		    !is_among(glsl_text_at(tokens, i - 2),
			      " texelFetch texelFetchOffset textureSize "))
			return true;
	return false;
}

static bool lacks(const struct translation *translation, const char *name)
{
	return translation_find(translation, name) &&
	       !g_hash_table_contains(translation->rewriting.globals, name);
}

/* Each line that this ends is put down to `origin`. */
static void write_lines(struct translation *translation, const struct glsl_token *origin,
			const char *lines)
{
	g_string_append(translation->text, lines);
	for (; (lines = strchr(lines, '\n')); lines++)
		g_ptr_array_add(translation->origins, (void *)origin);
}

static void write_extensions(struct translation *translation, int version)
{
	const struct glsl_unit *unit = &translation->unit;
	for (unsigned i = 0; i < unit->extensions->len; i++) {
		const struct glsl_token *name = glsl_token_at(unit->extensions, i);
		/* What these add is in 3.00, and is stood in for in 1.00. */
		if (is_among(name->text, " GL_EXT_shader_texture_lod GL_ARB_shader_texture_lod"
					 " GL_EXT_draw_buffers GL_GOOGLE_include_directive ") ||
		    (version > 100 && g_str_equal(name->text, "GL_OES_standard_derivatives")))
			continue;
		g_autofree char *line = g_strdup_printf("#extension %s : %s\n", name->text,
							glsl_text_at(unit->behaviours, i));
		write_lines(translation, name, line);
	}
}

static void declare_for_toy(const struct translation *translation, const struct recipe_pass *pass,
			    GString *out)
{
	for (size_t i = 0; i < G_N_ELEMENTS(toy_uniforms); i++)
		if (lacks(translation, toy_uniforms[i].name))
			g_string_append_printf(out, "uniform %s %s%s;\n", toy_uniforms[i].type,
					       toy_uniforms[i].name, toy_uniforms[i].length ?: "");
	for (int i = 0; i < CHANNELS; i++) {
		const char *type = pass->channels[i].type ?: "sampler2D";
		g_autofree char *plain = g_strdup_printf("iChannel%d", i);
		g_autofree char *whole = g_strdup_printf("iCh%d", i);
		if (lacks(translation, plain))
			g_string_append_printf(out, "uniform %s %s;\n", type, plain);
		if (lacks(translation, whole))
			g_string_append_printf(out,
					       "uniform struct " GLSL_OURS "%s { %s sampler;"
					       " vec3 size; float time; int loaded; } %s;\n",
					       whole, type, whole);
	}
	if (lacks(translation, "st_assert"))
		g_string_append(out, ASSERTIONS);
}

static void write_head(struct translation *translation, const struct recipe_pass *pass,
		       const struct gfx_caps *caps, int version, bool has_buffers)
{
	g_autofree char *first = g_strdup_printf("#version %d es\n", version);
	write_lines(translation, translation->entry, version > 100 ? first : "");
	write_extensions(translation, version);
	g_autoptr(GString) head = g_string_new(NULL);
	/* As a desktop's GLSL has them, for glslViewer. */
	if (version > 300)
		g_string_append(head, "#extension GL_EXT_shader_implicit_conversions : enable\n");
	if (version == 100 && caps->derivatives)
		g_string_append(head, "#extension GL_OES_standard_derivatives : enable\n");
	/* The real gl_FragCoord turns with the panel, and some GPUs leave out its half. */
	g_string_append_printf(
		head,
		"precision highp float; precision highp int; precision %4$s sampler2D;\n"
		"%1$s vec2 v_uv; %1$s vec4 v_data; vec4 " GLSL_OURS "color; %2$s\n"
		"#define gl_FragCoord vec4(floor(v_data.xy) + 0.5, 0.5, 1.0)\n"
		"%3$s\n",
		version > 100 ? "in" : "varying",
		version > 100 ? "precision highp sampler3D; out vec4 " GLSL_OURS "out;" : "",
		translation->fitting.preamble->str, has_buffers ? "highp" : "lowp");
	declare_for_toy(translation, pass, head);
	write_lines(translation, translation->entry, head->str);
}

/* Each line of the user's is a line of the text. */
static void write_tokens(struct translation *translation, const GArray *tokens)
{
	for (unsigned i = 0; i < tokens->len; i++) {
		const struct glsl_token *token = glsl_token_at(tokens, i);
		bool last = i + 1 == tokens->len || token[1].line != token->line ||
			    token[1].file != token->file;
		g_string_append(translation->text, token->text);
		write_lines(translation, token, last ? "\n" : " ");
	}
}

/* There is one target, so gl_FragData[0] is gl_FragColor. */
static void merge_outputs(GArray *tokens)
{
	for (unsigned i = 0; i + 3 < tokens->len; i++) {
		struct glsl_token *token = glsl_token_at(tokens, i);
		if (!g_str_equal(token->text, "gl_FragData") || !g_str_equal(token[2].text, "0"))
			continue;
		token->text = GLSL_OURS "color";
		token[1].text = token[2].text = token[3].text = " ";
	}
}

static void write_main(struct translation *translation, bool opaque, int version)
{
	const struct glsl_rewriting *rewriting = &translation->rewriting;
	write_lines(translation, translation->entry,
		    "void main() { " GLSL_OURS "color = vec4(0.0);\n");
	write_tokens(translation, rewriting->setup);
	g_autoptr(GString) end =
		g_string_new(translation->toy ? "mainImage(" GLSL_OURS "color, gl_FragCoord.xy);"
					      : GLSL_OURS "main();");
	if (rewriting->output && !translation->toy)
		g_string_append_printf(end, GLSL_OURS "color = vec4(%s%s);", rewriting->output,
				       g_str_equal(rewriting->output_type, "vec3") ? ", 1.0" : "");
	if (lacks(translation, "st_assert"))
		g_string_append(end, "if (" GLSL_OURS "alarm.a > 0.0) " GLSL_OURS
				     "color = " GLSL_OURS "alarm;");
	g_string_append_printf(end, "%s = vec4(" GLSL_OURS "color.rgb, %s); }\n",
			       version > 100 ? GLSL_OURS "out" : "gl_FragColor",
			       opaque ? "1.0" : GLSL_OURS "color.a");
	write_lines(translation, translation->entry, end->str);
}

/* From the end, since what comes first may only declare it. */
static const struct glsl_token *find_function(const GArray *tokens, const char *name)
{
	for (unsigned i = tokens->len; i-- > 0;)
		if (g_str_equal(glsl_text_at(tokens, i), name) &&
		    *glsl_text_at(tokens, i + 1) == '(' &&
		    glsl_is_name(glsl_text_at(tokens, i - 1)))
			return glsl_token_at(tokens, i);
	return NULL;
}

static void find_entry(struct translation *translation)
{
	translation->entry = find_function(translation->unit.tokens, GLSL_OURS "main");
	translation->toy = !translation->entry;
	if (translation->toy)
		translation->entry = find_function(translation->unit.tokens, "mainImage");
}

/* Of "#define mainImage", or 0. */
static int line_of_macro_entry(const struct glsl_file *file, GStringChunk *words)
{
	struct glsl_lexer lexer = {file->text, .line = 1, .words = words};
	for (struct glsl_token token, last = {""}; glsl_lex(&lexer, false, &token); last = token)
		if (g_str_equal(last.text, "define") && g_str_equal(token.text, "mainImage"))
			return token.line;
	return 0;
}

static bool read_files(struct translation *translation, const struct recipe *recipe,
		       const struct glsl_file *file, const char *macros, struct error *error)
{
	const struct glsl_file *files[] = {&(struct glsl_file){"", macros}, recipe->common ?: file,
					   file, NULL, NULL};
	struct glsl_includer includer = shader_files_includer(recipe->files);
	struct glsl_unit *unit = &translation->unit;
	if (!glsl_preprocess(unit, files, includer, error))
		return false;
	find_entry(translation);
	int line = translation->entry ? 0 : line_of_macro_entry(file, unit->words);
	if (!line)
		return true;
	/* Golfed code has only a macro of that name. Mistakes in it are put down to its line. */
	g_autofree char *blank = g_strnfill(line - 1, '\n');
	g_autofree char *use = g_strconcat(
		blank, "void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }", NULL);
	const struct glsl_file ending = {file->name, use, file->path};
	files[3] = &ending;
	glsl_unit_finish(unit);
	bool read = glsl_preprocess(unit, files, includer, error);
	find_entry(translation);
	return read;
}

bool translation_init(struct translation *translation, const struct recipe *recipe,
		      const struct recipe_pass *pass, const struct gfx_caps *caps, int version,
		      struct error *error)
{
	*translation = (struct translation){g_string_new(NULL), .origins = g_ptr_array_new()};
	g_autofree char *macros = predefine(pass, caps, version);
	struct glsl_unit *unit = &translation->unit;
	struct glsl_rules rules = {version, caps->software ? MOST_TURNS : 0, varying, feeds_know};
	if (!read_files(translation, recipe, pass->file, macros, error) ||
	    !glsl_rewrite(&translation->rewriting, unit->tokens, unit->words, &rules, error))
		return false;
	if (!translation->entry)
		return error_set(error, "%s:1: there is no main() or mainImage() function",
				 pass->file->name);
	merge_outputs(translation->rewriting.tokens);
	glsl_fit(&translation->fitting, &translation->rewriting, unit->words, version, is_channel);
	write_head(translation, pass, caps, version, recipe->passes->len > 1);
	write_tokens(translation, translation->rewriting.tokens);
	write_main(translation, pass == recipe->image, version);
	return true;
}

void translation_finish(struct translation *translation)
{
	if (translation->fitting.used)
		glsl_fitting_finish(&translation->fitting);
	if (translation->rewriting.tokens)
		glsl_rewriting_finish(&translation->rewriting);
	glsl_unit_finish(&translation->unit);
	g_string_free(translation->text, true);
	g_ptr_array_unref(translation->origins);
}

static const char *start_of_line(const struct translation *translation, int line)
{
	const char *text = translation->text->str;
	while (--line > 0 && strchr(text, '\n'))
		text = strchr(text, '\n') + 1;
	return text;
}

/* What one file leaves unfinished, the driver stumbles over in the next. Else NULL. */
static const struct glsl_token *find_unfinished(const struct translation *translation, int line)
{
	const struct glsl_token *here = translation->origins->pdata[line - 1];
	const struct glsl_token *unclosed = translation->rewriting.unclosed;
	if (unclosed && unclosed->file != here->file)
		return unclosed;
	const struct glsl_token *before = translation->origins->pdata[MAX(line, 2) - 2];
	bool is_head = before == translation->entry;
	return !is_head && before->file != here->file &&
			       !strchr(";{}", start_of_line(translation, line)[-2])
		       ? before
		       : NULL;
}

/* The driver names a function, or the version that forbids a sign, but trips over a type. */
static bool may_have_caused(const char *word, const char *cause)
{
	return glsl_is_name(word) ? strstr(cause, word) || g_str_has_prefix(cause, "syntax")
				  : strstr(cause, "GLSL") != NULL;
}

/* A word on that line of the text for which this GPU is too old, with what it needs. */
static char *find_want(const struct translation *translation, const struct gfx_caps *caps, int line,
		       const char *cause)
{
	struct glsl_lexer lexer = {start_of_line(translation, line),
				   .words = translation->unit.words};
	for (struct glsl_token token; glsl_lex(&lexer, true, &token);) {
		if (g_hash_table_contains(translation->rewriting.globals, token.text) ||
		    !may_have_caused(token.text, cause))
			continue;
		if (!caps->derivatives && is_among(token.text, " dFdx dFdy fwidth "))
			return g_strdup_printf("%s needs derivatives, which this GPU lacks",
					       token.text);
		if (caps->glsl == 100 && glsl_needs_300(token.text))
			return g_strdup_printf(
				"`%s' needs GLSL ES 3.00, and this GPU has only GLSL ES 1.00",
				token.text);
	}
	return NULL;
}

/* A line of the log reads "0:12(5): error: cause". One from linking has no number. */
double translation_explain(const struct translation *translation, const struct gfx_caps *caps,
			   struct error *error)
{
	const GPtrArray *origins = translation->origins;
	const char *colon = g_ascii_isdigit(*error->text) ? strchr(error->text, ':') : NULL;
	int line = colon ? CLAMP(atoi(colon + 1), 1, (int)origins->len) : 0;
	const char *said = strstr(error->text, "error: ");
	said = said ? said + strlen("error: ") : error->text;
	g_autoptr(GString) cause = g_string_new_len(said, (gssize)strcspn(said, "\n"));
	g_string_replace(cause, GLSL_OURS "color", "gl_FragColor", 0);
	g_string_replace(cause, GLSL_OURS, "", 0);
	g_string_replace(cause, "; candidates are:", "", 0);
	if (strstr(cause->str, "(sampler2D, vec3"))
		g_string_append(cause, "; cube maps and volumes are not offered");
	g_autofree char *want = line ? find_want(translation, caps, line, cause->str) : NULL;
	const struct glsl_token *unfinished = line && g_str_has_prefix(cause->str, "syntax")
						      ? find_unfinished(translation, line)
						      : NULL;
	if (unfinished)
		glsl_blame(unfinished, error,
			   "syntax error: this is not finished when its file ends");
	else
		glsl_blame(line ? origins->pdata[line - 1] : translation->entry, error, "%s",
			   want ?: cause->str);
	return line ? (double)line / origins->len : 1;
}
