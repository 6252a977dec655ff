#include "gfx/pen.h"

#include <glib.h>
#include <math.h>

#include "base/tone-pattern.h"

/* A power of two repeats fastest, so one period is stretched over several texels a pixel. */
static bool make_tones(struct pen *pen, struct gfx *gfx, int stroke, struct error *error)
{
	int period = pen->period, side = 1 << g_bit_storage(3 * period);
	uint8_t solid = (uint8_t)lroundf(255 * pen->style.solid);
	g_autofree uint8_t *engraved = NULL;
	if (pen->style.lines == PEN_ENGRAVED)
		tone_engrave(period, engraved = g_malloc((size_t)period * period));
	g_autofree uint8_t *texels = g_malloc((size_t)side * side);
	for (int row = 0; row < side; row++)
		for (int column = 0; column < side; column++) {
			int x = (2 * column + 1) * period / (2 * side);
			int y = (2 * row + 1) * period / (2 * side);
			texels[row * side + column] =
				engraved ? engraved[y * period + x]
					 : MAX(tone_threshold(period, stroke, x, y), solid);
		}
	struct texture_spec spec = {side, side, TEXTURE_ALPHA, .repeat = true, .pixels = texels};
	return texture_init(&pen->tones, gfx, &spec, error);
}

static const char *shader_of(const struct pen_style *style)
{
	if (style->map)
		return style->outline ? "hatch-outline-mapped" : "hatch-mapped";
	return style->cut_out   ? "hatch-cutout"
	       : style->traced  ? "hatch-traced"
	       : style->outline ? "hatch-outline"
				: "hatch";
}

int pen_spacing(struct value *value, enum pen_lines lines)
{
	if (!value->given)
		value->number = lines == PEN_ENGRAVED ? 7 : 10;
	return (int)value->number;
}

bool pen_init(struct pen *pen, struct gfx *gfx, const struct pen_style *style, struct rect view,
	      float scale, struct error *error)
{
	pen->style = *style;
	pen->view = view;
	pen->reach = style->outline ? fmaxf(0.9f, 1.5f * scale) : 0;
	pen->program = program_get(gfx, shader_of(style));
	if (style->traced)
		program_get(gfx, "hatch-trace");
	pen->period = tone_period(style->spacing, scale);
	return make_tones(pen, gfx, MAX(1, (int)roundf(scale)), error);
}

void pen_finish(struct pen *pen, struct gfx *gfx)
{
	texture_finish(&pen->tones, gfx);
}

static void use(const struct pen *pen, struct gfx *gfx, struct program *program,
		const struct texture *texture)
{
	gfx_use(gfx, program, pen->style.cut_out ? BLEND_OVER : BLEND_NONE);
	gfx_bind(gfx, "u_texture", texture);
	gfx_set(gfx, "u_brightness", pen->style.brightness, 3);
	gfx_set(gfx, "u_contrast", pen->style.contrast, 3);
}

/* With a `texel`, v_data.xy is that much further on than v_uv. */
static void cover(const struct pen *pen, struct gfx *gfx, const struct rect *areas, int count,
		  const struct point *texel)
{
	struct vertex vertices[6 * PEN_MOST_AREAS], *next = vertices;
	for (const struct rect *area = areas; area < areas + count; area++) {
		if (rect_empty(rect_intersect(*area, gfx_clip(gfx))))
			continue;
		for (int i = 0; i < 6; i++) {
			struct point at = box_vertex(box_of(*area), i);
			struct point uv = {at.x / pen->view.width, at.y / pen->view.height};
			*next++ =
				texel ? (struct vertex){at, uv, {uv.x + texel->x, uv.y + texel->y}}
				      : (struct vertex){at, uv};
		}
	}
	gfx_triangles(gfx, vertices, (int)(next - vertices));
}

void pen_trace(const struct pen *pen, struct gfx *gfx, const struct texture *texture,
	       const struct texture *traced, const struct rect *areas, int count)
{
	gfx_target(gfx, traced, box_of(pen->view));
	gfx_clear(gfx, (struct color){1, 0, 0, 1}); /* bright, with no edge */
	use(pen, gfx, program_get(gfx, "hatch-trace"), texture);
	cover(pen, gfx, areas, count,
	      &(struct point){1.0f / texture->width, 1.0f / texture->height});
}

void pen_draw_blank(const struct pen *pen, struct gfx *gfx, const struct rect *areas, int count)
{
	struct color paper = pen->style.paper;
	gfx_use(gfx, program_get(gfx, "fill"), BLEND_NONE);
	gfx_set4(gfx, "u_color", paper.r, paper.g, paper.b, 1);
	cover(pen, gfx, areas, count, NULL);
}

void pen_draw(const struct pen *pen, struct gfx *gfx, const struct texture *texture,
	      const struct rect *areas, int count)
{
	struct color paper = pen->style.paper;
	struct color ink = color_mix(paper, pen->style.ink, pen->style.ink.a);
	float width = pen->view.width, height = pen->view.height, period = pen->period;
	use(pen, gfx, pen->program, texture);
	gfx_bind(gfx, "u_tones", &pen->tones);
	if (pen->style.map)
		gfx_bind(gfx, "u_map", pen->style.map);
	if (pen->style.lines == PEN_ENGRAVED)
		gfx_set2(gfx, "u_rise", 1 / TONE_RAMP, 0);
	else /* as sheer as fp16 holds, and half a step keeps 8-bit values from tying */
		gfx_set2(gfx, "u_rise", 60000, 0.5f / 255);
	gfx_set2(gfx, "u_reach", pen->reach / width, pen->reach / height);
	gfx_set2(gfx, "u_pattern", width / period, height / period);
	gfx_set2(gfx, "u_pattern_bend", width / period, -height / period);
	gfx_set3(gfx, "u_paper", paper.r, paper.g, paper.b);
	gfx_set3(gfx, "u_to_ink", ink.r - paper.r, ink.g - paper.g, ink.b - paper.b);
	cover(pen, gfx, areas, count, NULL);
}
