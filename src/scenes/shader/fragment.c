#include "scenes/shader/fragment.h"

#include <stdlib.h>

#include "base/clock.h"

enum { PROBE_SIDE = 32, PROBE_TRIES = 3 };

/* At this rate a 1080p frame takes 40 seconds. */
#define SLOWEST_PROBE (20 * MILLISECOND)

/* The number after a leading #version, or 0. */
static int version_asked(const struct glsl_file *file)
{
	g_autoptr(GStringChunk) words = g_string_chunk_new(64);
	struct glsl_lexer lexer = {file->text, .words = words};
	struct glsl_token tokens[3];
	for (int i = 0; i < 3; i++)
		if (!glsl_lex(&lexer, false, &tokens[i]))
			return 0;
	return g_str_equal(tokens[1].text, "version") ? atoi(tokens[2].text) : 0;
}

/* The versions of GLSL ES to try, the likelier first; the second may be 0. Shadertoy's is 3.00, but
 * was 1.00, and glslViewer's is 1.00 or a desktop's, which 3.10 comes nearest to. */
static void choose_versions(const struct glsl_file *file, const struct gfx_caps *caps,
			    int versions[2])
{
	int asked = version_asked(file);
	bool toy = strstr(file->text, "mainImage");
	int newer = MIN(caps->glsl, asked == 320                      ? 320
				    : asked == 300 || (toy && !asked) ? 300
								      : 310);
	bool newer_first = asked >= 130 || toy || strstr(file->text, "Lod");
	versions[0] = newer_first ? newer : 100;
	versions[1] = newer == 100 ? 0 : newer_first ? 100 : newer;
}

static bool has_any(const struct translation *translation, const char *spaced_words)
{
	g_auto(GStrv) words = g_strsplit(spaced_words, " ", -1);
	for (char **word = words; *word; word++)
		if (translation_find(translation, *word))
			return true;
	return false;
}

static void examine(struct fragment *fragment, struct gfx *gfx, struct recipe *recipe,
		    const char *name, const struct translation *translation, int version)
{
	fragment->place =
		recipe_text(recipe, "%s:%d: ", translation->entry->file, translation->entry->line);
	fragment->discards = has_any(translation, "discard");
	fragment->derivatives = has_any(translation, "dFdx dFdy");
	fragment->picks_levels = has_any(translation, "textureLod textureGrad textureLodOffset");
	fragment->reads_levels = version > 100;
	fragment->filters =
		fragment->picks_levels ||
		has_any(translation, "texture texture2D textureProj texture2DProj textureOffset"
				     " textureGradOffset textureProjLod textureProjGrad");
	if (!fragment->discards)
		return;
	g_autoptr(GString) solid = g_string_new(translation->text->str);
	g_string_replace(solid, "precision highp float;", "#define discard\nprecision highp float;",
			 1);
	fragment->solid = program_create(gfx, name, solid->str, &(struct error){0});
}

bool fragment_init(struct fragment *fragment, struct gfx *gfx, struct recipe *recipe,
		   const struct recipe_pass *pass, struct translation *translation,
		   struct error *error)
{
	const struct gfx_caps *caps = gfx_caps(gfx);
	int versions[2];
	choose_versions(pass->file, caps, versions);
	double furthest = -1;
	for (int i = 0; i < 2 && versions[i]; i++) {
		struct error problem;
		bool translated =
			translation_init(translation, recipe, pass, caps, versions[i], &problem);
		if (translated)
			fragment->program =
				program_create(gfx, pass->name, translation->text->str, &problem);
		if (fragment->program) {
			examine(fragment, gfx, recipe, pass->name, translation, versions[i]);
			return true;
		}
		/* The version that reads further is the one that it was written in. */
		double reached = translated ? translation_explain(translation, caps, &problem) : 0;
		if (reached > furthest)
			*error = problem;
		furthest = MAX(furthest, reached);
		translation_finish(translation);
	}
	return false;
}

void fragment_finish(struct fragment *fragment)
{
	program_release(fragment->program);
	program_release(fragment->solid);
}

/* A driver may link a shader, find that it does not fit the GPU, and skip its draws in silence. */
bool fragment_try(const struct fragment *fragment, struct gfx *gfx, struct error *error)
{
	struct program *program = fragment->discards ? fragment->solid : fragment->program;
	if (!program)
		return true;
	struct texture target = {0};
	if (!texture_init(&target, gfx,
			  &(struct texture_spec){PROBE_SIDE, PROBE_SIDE, .target = true}, error))
		return false;
	/* A buffer may be given any colour, but hardly this. */
	static const uint8_t untouched[4] = {17, 34, 68, 85};
	struct box whole = {0, 0, PROBE_SIDE, PROBE_SIDE};
	uint8_t pixel[4] = {0};
	bool quick = false;
	clockid_t clock = gfx_caps(gfx)->software ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC;
	/* The first draw also compiles, and any may be held up by other work. */
	for (int attempt = 0; attempt <= PROBE_TRIES && !quick; attempt++) {
		int64_t start = clock_read(clock);
		gfx_target(gfx, &target, whole);
		gfx_clear(gfx, (struct color){(float)untouched[0] / untouched[3],
					      (float)untouched[1] / untouched[3],
					      (float)untouched[2] / untouched[3],
					      untouched[3] / 255.0f});
		gfx_use(gfx, program, BLEND_NONE);
		gfx_quad2(gfx, whole, BOX_UNIT, whole);
		texture_read(&target, gfx, (struct rect){0, 0, 1, 1}, pixel);
		quick = clock_read(clock) - start < SLOWEST_PROBE;
	}
	texture_finish(&target, gfx);
	bool drew = memcmp(pixel, untouched, sizeof pixel) != 0;
	return (drew && quick) || error_set(error, "%sthe shader compiles, but %s", fragment->place,
					    drew ? "is far too slow to show; does a loop never end?"
						 : "this GPU cannot run it; make it simpler");
}
