#include "gfx/glsl/dialect.h"

/* Plain names to one host or another, which a version of Mesa's compiler keeps for itself. */
#define RESERVED \
	" active buffer coherent common filter input output packed partition patch precise" \
	" readonly resource restrict row_major sample shared subroutine superp writeonly "

/* Shaders for a desktop's older GLSL bring their own, which 3.00 forbids. */
#define NEWER_FUNCTIONS \
	" round trunc sinh cosh tanh asinh acosh atanh transpose inverse determinant isnan isinf "

static const struct {
	const char *word, *in_100, *in_300;
} spellings[] = {
	/* A mediump clock would stutter within a minute on GPUs that take the word seriously. */
	{"lowp", "highp", "highp"},
	{"mediump", "highp", "highp"},
	{"texture2D", NULL, "texture"},
	{"textureCube", NULL, "texture"},
	{"texture2DProj", NULL, "textureProj"},
	{"texture2DLod", "textureLod", "textureLod"},
	{"texture2DLodEXT", "textureLod", "textureLod"},
	{"textureCubeLodEXT", "textureLod", "textureLod"},
	{"texture2DGradEXT", "textureGrad", "textureGrad"},
};

#define FLOATS "float vec2 vec3 vec4"

/* The commonest functions of 3.00, so that shaders which need no more run on any GPU. Each is
 * written once for each of its types, which "$" stands for. */
static const struct {
	const char *name, *types, *text;
} stand_ins[] = {
	{"texture", "vec4",
	 "$ texture(sampler2D s, vec2 at) { return texture2D(s, at); }"
	 "$ texture(sampler2D s, vec2 at, float bias) { return texture2D(s, at, bias); }"
	 "$ texture(samplerCube s, vec3 at) { return textureCube(s, at); }"},
	{"textureLod", "vec4",
	 "$ textureLod(sampler2D s, vec2 at, float level) { return texture2D(s, at); }"
	 "$ textureLod(samplerCube s, vec3 at, float level) { return textureCube(s, at); }"},
	{"textureGrad", "vec4",
	 "$ textureGrad(sampler2D s, vec2 at, vec2 x, vec2 y) { return texture2D(s, at); }"},
	{GLSL_OURS "texelFetch", "vec4",
	 "$ " GLSL_OURS "texelFetch(vec2 size, sampler2D s, ivec2 texel, int level) {"
	 " vec2 at = (vec2(texel) + 0.5) / max(size, 1.0);"
	 " return floor(at) == vec2(0.0) ? texture2D(s, at) : vec4(0.0); }"},
	{GLSL_OURS "textureSize", "ivec2",
	 "$ " GLSL_OURS "textureSize(vec2 size, sampler2D s, int level) { return $(size); }"},
	{"round", FLOATS, "$ round($ x) { return floor(x + 0.5); }"},
	{"trunc", FLOATS, "$ trunc($ x) { return sign(x) * floor(abs(x)); }"},
	{"sinh", FLOATS, "$ sinh($ x) { return 0.5 * (exp(x) - exp(-x)); }"},
	{"cosh", FLOATS, "$ cosh($ x) { return 0.5 * (exp(x) + exp(-x)); }"},
	{"tanh", FLOATS,
	 "$ tanh($ x) { return 1.0 - 2.0 / (exp(2.0 * clamp(x, -5.0, 5.0)) + 1.0); }"},
	{"transpose", "mat2", "$ transpose($ m) { return $(m[0].x, m[1].x, m[0].y, m[1].y); }"},
	{"transpose", "mat3",
	 "$ transpose($ m) { return $(m[0].x, m[1].x, m[2].x, m[0].y, m[1].y, m[2].y,"
	 " m[0].z, m[1].z, m[2].z); }"},
	{"transpose", "mat4",
	 "$ transpose($ m) { $ t; for (int i = 0; i < 4; i++)"
	 " t[i] = vec4(m[0][i], m[1][i], m[2][i], m[3][i]); return t; }"},
	{"determinant", "float",
	 "$ determinant(mat2 m) { return m[0].x * m[1].y - m[0].y * m[1].x; }"
	 "$ determinant(mat3 m) { return dot(m[0], cross(m[1], m[2])); }"},
	{"inverse", "mat2",
	 "$ inverse($ m) { return $(m[1].y, -m[0].y, -m[1].x, m[0].x)"
	 " / (m[0].x * m[1].y - m[0].y * m[1].x); }"},
	{"inverse", "mat3",
	 "$ inverse($ m) { vec3 a = cross(m[1], m[2]), b = cross(m[2], m[0]), c = cross(m[0], m[1]);"
	 " return $(a.x, b.x, c.x, a.y, b.y, c.y, a.z, b.z, c.z) / dot(m[0], a); }"},
};

struct fitter {
	struct glsl_fitting *fitting;
	const struct glsl_rewriting *shader;
	GStringChunk *words;
	int version;
	bool (*is_sampler)(const char *name);
	GHashTable *sized; /* the samplers whose sizes are declared */
};

static const char *joined(const struct fitter *self, const char *first, const char *second)
{
	g_autofree char *text = g_strconcat(first, second, NULL);
	return g_string_chunk_insert_const(self->words, text);
}

/* "1.0f" is not in 1.00, and "1f" is in none. */
static const char *without_suffix(const struct fitter *self, const char *number)
{
	size_t length = strlen(number);
	if (g_ascii_tolower(number[length - 1]) != 'f' || strpbrk(number, "xX"))
		return number;
	g_autofree char *digits = g_strndup(number, length - 1);
	return joined(self, digits, strpbrk(digits, ".eE") ? "" : ".");
}

static const char *respelled(const struct fitter *self, const char *word)
{
	if (g_ascii_isdigit(word[*word == '.']))
		return without_suffix(self, word);
	if (!glsl_is_name(word))
		return word;
	for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
		if (g_str_equal(word, spellings[i].word) &&
		    !g_hash_table_contains(self->shader->globals, word))
			return (self->version > 100 ? spellings[i].in_300 : spellings[i].in_100)
				       ?: word;
	return word;
}

/* Whether the last argument of the call whose name is at `at` is a plain zero. */
static bool ends_in_zero(const GArray *tokens, unsigned at)
{
	for (int depth = 0; ++at < tokens->len;) {
		char first = *glsl_text_at(tokens, at);
		depth += (first == '(') - (first == ')');
		if (depth <= 0)
			break;
	}
	const char *last = glsl_text_at(tokens, at - 1);
	return *glsl_text_at(tokens, at - 2) == ',' && !last[strspn(last, "0.fF")];
}

/* 1.00 cannot ask a sampler for its size, so a uniform says it. */
static void give_size(struct fitter *self, GArray *tokens, unsigned at)
{
	const char *sampler = glsl_text_at(tokens, at + 2);
	if (*glsl_text_at(tokens, at + 1) != '(' ||
	    !(g_hash_table_contains(self->shader->globals, sampler) || self->is_sampler(sampler)))
		return;
	const char *size = joined(self, sampler, GLSL_SIZE_SUFFIX);
	if (g_hash_table_add(self->sized, (void *)sampler))
		g_string_append_printf(self->fitting->preamble, "uniform vec2 %s; ", size);
	glsl_token_at(tokens, at)->text = joined(self, GLSL_OURS, glsl_text_at(tokens, at));
	glsl_token_at(tokens, at + 1)->text = joined(self, joined(self, "(", size), ",");
}

/* WebGL 1 has no min() and the like for whole numbers, so shaders bring their own. Mesa has them,
 * and refuses a second. */
static bool defines_built_in(const GArray *tokens, unsigned at)
{
	static const char wholes[] = " int ivec2 ivec3 ivec4 ";
	const char *name = glsl_text_at(tokens, at);
	if (!is_among(name, " abs sign min max clamp ") || *glsl_text_at(tokens, at + 1) != '(' ||
	    !is_among(glsl_text_at(tokens, at - 1), wholes))
		return false;
	int wanted = *name == 'c' ? 3 : *name == 'm' ? 2 : 1, parameters = 1, whole = 0;
	for (const char *word;
	     *(word = glsl_text_at(tokens, ++at)) && !is_among(word, " ) ; { ");) {
		parameters += *word == ',';
		whole += is_among(word, wholes);
		if (parameters > wanted)
			break;
	}
	return parameters == wanted && whole == wanted;
}

static void fit_tokens(struct fitter *self, GArray *tokens)
{
	struct glsl_fitting *fitting = self->fitting;
	for (unsigned i = 0; i < tokens->len; i++) {
		struct glsl_token *token = glsl_token_at(tokens, i);
		token->text = defines_built_in(tokens, i) ? joined(self, GLSL_OURS, token->text)
							  : respelled(self, token->text);
		bool stood_in = self->version == 100 && g_str_has_prefix(token->text, "tex") &&
				!g_hash_table_contains(self->shader->globals, token->text);
		if (stood_in && is_among(token->text, " textureLod textureGrad texelFetch ") &&
		    !fitting->ignored_level && !ends_in_zero(tokens, i))
			fitting->ignored_level = token;
		if (stood_in && is_among(token->text, " texelFetch textureSize "))
			give_size(self, tokens, i);
		if (!g_hash_table_contains(fitting->used, token->text))
			g_hash_table_insert(fitting->used, (void *)token->text, token);
	}
}

static void add_stand_ins(const struct fitter *self)
{
	for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++) {
		if (!g_hash_table_contains(self->fitting->used, stand_ins[i].name) ||
		    g_hash_table_contains(self->shader->globals, stand_ins[i].name))
			continue;
		g_auto(GStrv) types = g_strsplit(stand_ins[i].types, " ", -1);
		for (char **type = types; *type; type++) {
			g_autoptr(GString) text = g_string_new(stand_ins[i].text);
			g_string_replace(text, "$", *type, 0);
			g_string_append(self->fitting->preamble, text->str);
		}
	}
}

/* Those that are in `present`. By macros, which reach into the statements that the rewriting made.
 */
static void rename_words(struct glsl_fitting *fitting, const char *spaced_words,
			 GHashTable *present)
{
	g_auto(GStrv) words = g_strsplit(spaced_words, " ", -1);
	for (char **word = words; *word; word++)
		if (**word && g_hash_table_contains(present, *word))
			g_string_append_printf(fitting->preamble, "\n#define %s %s_\n", *word,
					       *word);
}

void glsl_fit(struct glsl_fitting *fitting, struct glsl_rewriting *shader, GStringChunk *words,
	      int version, bool (*is_sampler)(const char *name))
{
	*fitting = (struct glsl_fitting){g_string_new(NULL),
					 g_hash_table_new(g_str_hash, g_str_equal)};
	g_autoptr(GHashTable) sized = g_hash_table_new(g_str_hash, g_str_equal);
	struct fitter self = {fitting, shader, words, version, is_sampler, sized};
	fit_tokens(&self, shader->tokens);
	fit_tokens(&self, shader->setup);
	if (version == 100)
		add_stand_ins(&self);
	rename_words(fitting, RESERVED, fitting->used);
	if (version > 100)
		rename_words(fitting, NEWER_FUNCTIONS, shader->globals);
}

void glsl_fitting_finish(struct glsl_fitting *fitting)
{
	g_string_free(fitting->preamble, true);
	g_hash_table_unref(fitting->used);
}

bool glsl_needs_300(const char *word)
{
	return is_among(
		word,
		" % %= << >> <<= >>= & &= | |= ^ ^= ~ uint uvec2 uvec3 uvec4 switch sampler3D"
		" mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 texelFetch"
		" texelFetchOffset textureSize textureOffset textureLodOffset textureProj"
		" inverse determinant outerProduct isnan isinf modf roundEven asinh acosh atanh"
		" floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat packHalf2x16"
		" unpackHalf2x16 packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 ");
}
