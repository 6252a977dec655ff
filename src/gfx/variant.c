#include "gfx/variant.h"

#include <GLES2/gl2ext.h>
#include <string.h>

#include "gfx/blend.h"
#include "gfx/texture.h"

enum { MOST_MISSES = 100 };

static const char MARK[] = "\n// warm:";
static const char *const BLENDS[] = {
	[BLEND_NONE] = "none", [BLEND_OVER] = "over", [BLEND_ADD] = "add"};
enum place { PLACE_VIEW, PLACE_OFFSCREEN, PLACE_DRAFT };
static const char *const PLACES[] = {"view", "offscreen", "draft"};
static const char *const FORMATS[] = {
	[TEXTURE_RGBA] = "rgba",           [TEXTURE_RGB565] = "rgb565", [TEXTURE_ALPHA] = "alpha",
	[TEXTURE_LUMINANCE] = "luminance", [TEXTURE_PAIRS] = "pairs",   [TEXTURE_BGRA] = "bgra",
	[TEXTURE_HALF] = "half",           [TEXTURE_FLOAT] = "float"};

/* The place of the first of `names` that is among the words, or -1. */
static int first_among(char **words, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (g_strv_contains((const char *const *)words, names[i]))
			return (int)i;
	return -1;
}

#define FIRST_AMONG(words, names) first_among(words, names, G_N_ELEMENTS(names))

static bool has(char **words, const char *word)
{
	return first_among(words, &word, 1) == 0;
}

static void read_samplers(const struct program *program, char **words, struct variant *variant)
{
	for (; *words; words++) {
		g_auto(GStrv) parts = g_strsplit_set(*words, "=+", -1);
		uint8_t wrap = has(parts, "repeat") ? WRAP_REPEAT : WRAP_CLAMP;
		for (int i = 0; *parts && i < program->uniform_count; i++) {
			const struct uniform *uniform = &program->uniforms[i];
			if (uniform->type == GL_SAMPLER_2D && g_str_equal(uniform->name, *parts))
				variant->samplers[uniform->unit] = (struct sampler_kind){
					MAX(FIRST_AMONG(parts, FORMATS), 0), {wrap, wrap}};
		}
	}
}

static void add(GArray *variants, struct variant variant, enum place place)
{
	variant.target = place == PLACE_DRAFT ? TEXTURE_RGB565 : TEXTURE_RGBA;
	g_array_append_val(variants, variant);
	variant.target = TEXTURE_BGRA;
	if (place == PLACE_VIEW)
		g_array_append_val(variants, variant);
}

static void free_words(void *words)
{
	g_strfreev(words);
}

GArray *variants_read(const struct program *program, const char *source)
{
	g_autoptr(GPtrArray) ways = g_ptr_array_new_with_free_func(free_words);
	struct variant usual = {0};
	int only_place = -1;
	while ((source = strstr(source, MARK))) {
		source += strlen(MARK);
		g_autofree char *line = g_strndup(source, strcspn(source, "\n"));
		g_auto(GStrv) words = g_strsplit(line, " ", -1);
		if (FIRST_AMONG(words, BLENDS) >= 0) {
			g_ptr_array_add(ways, g_steal_pointer(&words));
			continue;
		}
		read_samplers(program, words, &usual);
		only_place = MAX(only_place, FIRST_AMONG(words, PLACES));
	}
	if (ways->len == 0) {
		g_ptr_array_add(ways, g_strsplit("none", " ", -1));
		g_ptr_array_add(ways, g_strsplit("over", " ", -1));
	}

	GArray *variants = g_array_new(false, false, sizeof(struct variant));
	for (unsigned i = 0; i < ways->len; i++) {
		char **words = ways->pdata[i];
		struct variant variant = usual;
		variant.blend = FIRST_AMONG(words, BLENDS);
		variant.depth = has(words, "depth") && only_place < 0;
		variant.mesh = has(words, "mesh");
		read_samplers(program, words, &variant);
		add(variants, variant,
		    only_place >= 0 ? only_place : MAX(FIRST_AMONG(words, PLACES), PLACE_VIEW));
	}
	return variants;
}

bool variants_add(GArray *variants, const struct variant *variant)
{
	for (unsigned i = 0; i < variants->len; i++)
		if (memcmp(&g_array_index(variants, struct variant, i), variant, sizeof *variant) ==
		    0)
			return false;
	g_array_append_val(variants, *variant);
	return true;
}

bool variant_meet(struct program *program, struct variant *variant)
{
	if (variant->target == TEXTURE_BGRA)
		variant->target = program->gfx->screen_format;
	return variants_add(program->compiled, variant);
}

void variant_note_miss(const struct program *program, const char *what)
{
	struct gfx *gfx = program->gfx;
	if (!gfx->linker || gfx->may_compile || json_array_size(gfx->misses) == MOST_MISSES)
		return;
	if (!gfx->misses)
		gfx->misses = json_array();
	json_array_append_new(gfx->misses, json_sprintf("%s: %s", program->name, what));
}

static bool wraps(struct sampler_kind kind)
{
	return kind.wrap[0] != WRAP_CLAMP || kind.wrap[1] != WRAP_CLAMP;
}

/* In the words of a shader's line. */
static char *describe(const struct program *program, const struct variant *variant)
{
	GString *words = g_string_new(BLENDS[variant->blend]);
	enum place place = variant->target == TEXTURE_RGB565 ? PLACE_DRAFT
			   : program->gfx->to.is_screen      ? PLACE_VIEW
							     : PLACE_OFFSCREEN;
	g_string_append_printf(words, " %s%s%s", PLACES[place], variant->depth ? " depth" : "",
			       variant->mesh ? " mesh" : "");
	for (int i = 0; i < program->uniform_count; i++) {
		const struct uniform *uniform = &program->uniforms[i];
		struct sampler_kind kind = variant->samplers[uniform->unit];
		if (uniform->type == GL_SAMPLER_2D && (kind.format || wraps(kind)))
			g_string_append_printf(words, " %s=%s%s", uniform->name,
					       FORMATS[kind.format], wraps(kind) ? "+repeat" : "");
	}
	return g_string_free(words, false);
}

void variant_settle_textures(struct gfx *gfx)
{
	if (!gfx->plain_texture || gfx->sampled_plainly || gfx->program->sampler_count)
		return;
	gfx->sampled_plainly = true;
	glUseProgram(gfx->copy->id);
	glActiveTexture(GL_TEXTURE0);
	glBindTexture(GL_TEXTURE_2D, gfx->plain_texture);
	attributes_point_at(gfx, &(struct vertex){0}, 1);
	/* Too few for a triangle: the state reaches the driver, which then does nothing. */
	glDrawArrays(GL_TRIANGLES, 0, 1);
	glUseProgram(gfx->program->id);
}

struct variant variant_in_use(const struct gfx *gfx, uint8_t target, bool depth, bool mesh)
{
	struct variant variant = {gfx->blend, target, depth, mesh};
	for (int unit = 0; unit < MAX_SAMPLERS; unit++)
		variant.samplers[unit] = gfx->bound[unit].kind;
	return variant;
}

void variant_note_draw(struct gfx *gfx, bool mesh)
{
	const struct destination *to = &gfx->to;
	if (to->is_screen && !gfx->knows_screen) {
		GLint format = 0;
		glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_FORMAT, &format);
		gfx->screen_format = format == GL_BGRA_EXT ? TEXTURE_BGRA : TEXTURE_RGBA;
		gfx->knows_screen = true;
	}
	struct variant variant =
		variant_in_use(gfx, to->is_screen ? gfx->screen_format : to->format,
			       to->has_depth && glIsEnabled(GL_DEPTH_TEST), mesh);
	if (gfx->program->sampler_count)
		gfx->sampled_plainly = gfx->program->sampler_count == 1 && gfx->bound[0].texels &&
				       variant.samplers[0].format == TEXTURE_RGBA &&
				       !wraps(variant.samplers[0]);
	if (!variant_meet(gfx->program, &variant))
		return;
	g_autofree char *words = describe(gfx->program, &variant);
	variant_note_miss(gfx->program, words);
}
