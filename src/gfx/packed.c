#include "gfx/packed.h"

#include <math.h>

/* As in shaders/packed.glsl: a rest of 0 to 1 stands for this span, about zero. */
#define REST_SPAN (10 / 255.0f)

static void bind_dither(const void *self, struct gfx *gfx)
{
	struct color rest = ((const struct packed *)self)->background_rest;
	gfx_set3(gfx, "u_rest", rest.r * 31, rest.g * 63, rest.b * 31);
}

static const struct lens DITHER = {"dither", .bind = bind_dither};

bool packed_is_worthwhile(const struct gfx *gfx)
{
	return gfx_caps(gfx)->tiled && gfx_caps(gfx)->precision_bits > 10;
}

void packed_load_dither(struct gfx *gfx, const char *shader)
{
	lens_load(&DITHER, gfx, shader);
}

void packed_load(struct gfx *gfx, const struct lens *lens)
{
	program_foresee(gfx, "pack-rest");
	program_foresee(gfx, "pack-coarse");
	program_foresee(gfx, "unpack");
	lens_load(lens, gfx, "unpack");
}

void packed_finish(struct packed *packed, struct gfx *gfx)
{
	texture_finish(&packed->coarse, gfx);
	texture_finish(&packed->rest, gfx);
	texture_finish(&packed->draft_rest, gfx);
}

static bool resize(struct texture *texture, struct gfx *gfx, int width, int height,
		   struct error *error)
{
	struct texture_spec spec = {width, height, TEXTURE_RGB565, .target = true};
	return (texture->width == width && texture->height == height) ||
	       texture_init(texture, gfx, &spec, error);
}

static void begin_pass(struct gfx *gfx, const char *shader, const struct texture *source,
		       const struct texture *target, struct rect area)
{
	gfx_target(gfx, target, BOX_UNIT);
	gfx_scissor(gfx, area);
	gfx_use(gfx, program_get(gfx, shader), BLEND_NONE);
	gfx_bind(gfx, "u_texture", source);
}

bool packed_copy(struct packed *packed, struct gfx *gfx, struct texture *source, struct rect area,
		 struct error *error)
{
	if (!resize(&packed->coarse, gfx, source->width, source->height, error) ||
	    !resize(&packed->rest, gfx, (source->width + 1) / 2, (source->height + 1) / 2, error))
		return false;
	packed->draft = false;
	/* With an odd side the two grids drift apart, by less than a block. */
	struct rect blocks = rect_grow(rect_shrunk(area, 2), (source->width | source->height) & 1);
	texture_set_smooth(source, true);
	begin_pass(gfx, "pack-rest", source, &packed->rest, blocks);
	gfx_quad(gfx, BOX_UNIT, BOX_UNIT);
	texture_set_smooth(source, false);
	begin_pass(gfx, "pack-coarse", source, &packed->coarse, area);
	gfx_bind(gfx, "u_rest", &packed->rest);
	gfx_quad(gfx, BOX_UNIT, BOX_UNIT);
	return true;
}

/* What a GPU reads back from so few bits: they are repeated to fill a byte. */
static float in_bits(float value, int bits)
{
	int kept = (int)lroundf(value * (float)((1 << bits) - 1));
	return (float)(kept << (8 - bits) | kept >> (2 * bits - 8)) / 255;
}

bool packed_begin_draft(struct packed *packed, struct gfx *gfx, struct rect view,
			struct color *background, struct lens *dither, struct error *error)
{
	bool fresh = !packed->draft_rest.id;
	if (!resize(&packed->coarse, gfx, view.width, view.height, error) ||
	    !resize(&packed->draft_rest, gfx, 1, 1, error))
		return false;
	struct color exact = *background;
	*background =
		(struct color){in_bits(exact.r, 5), in_bits(exact.g, 6), in_bits(exact.b, 5), 1};
	struct color rest = {exact.r - background->r, exact.g - background->g,
			     exact.b - background->b};
	struct color last = packed->background_rest;
	if (fresh || rest.r != last.r || rest.g != last.g || rest.b != last.b) {
		gfx_target(gfx, &packed->draft_rest, BOX_UNIT);
		gfx_clear(gfx, (struct color){rest.r / REST_SPAN + 0.5f, rest.g / REST_SPAN + 0.5f,
					      rest.b / REST_SPAN + 0.5f, 1});
	}
	packed->background_rest = rest;
	packed->draft = true;
	*dither = DITHER;
	dither->self = packed;
	return true;
}

void packed_draw(const struct packed *packed, struct gfx *gfx)
{
	gfx_use(gfx, program_get(gfx, "unpack"), BLEND_NONE);
	gfx_bind(gfx, "u_texture", &packed->coarse);
	gfx_bind(gfx, "u_rest", packed->draft ? &packed->draft_rest : &packed->rest);
	gfx_quad(gfx, (struct box){0, 0, packed->coarse.width, packed->coarse.height}, BOX_UNIT);
}
