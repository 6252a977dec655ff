#include "ui/mark.h"

#include "ui/plate.h"

struct quads {
	struct vertex vertices[8 * 6];
	int count;
};

static struct vertex vertex(float x, float y, float u, float v, struct color color)
{
	return (struct vertex){
		{x, y}, {u, v}, {color.r * color.a, color.g * color.a, color.b * color.a, color.a}};
}

/* The corners come row by row. */
static void add_quad(struct quads *quads, const struct vertex corners[4])
{
	static const int order[] = {0, 1, 2, 2, 1, 3};

	for (int i = 0; i < 6; i++)
		quads->vertices[quads->count++] = corners[order[i]];
}

static void add_cell(struct quads *quads, struct cell cell, struct color color)
{
	struct box place = cell.place, uv = cell.uv;
	struct vertex corners[4];

	if (place.width <= 0 || place.height <= 0)
		return;
	for (int i = 0; i < 4; i++) {
		float right = i & 1, down = i >> 1;

		corners[i] = vertex(place.x + right * place.width, place.y + down * place.height,
				    uv.x + right * uv.width, uv.y + down * uv.height, color);
	}
	add_quad(quads, corners);
}

static void draw_plate(const struct mark *mark, struct gfx *gfx)
{
	struct plate plate = {box_of(mark->bounds), mark->radius, mark->rim_width, mark->second};
	struct box middle = plate.radius > 0 ? plate_cell(&plate, PLATE_MIDDLE).place : plate.box;
	struct quads quads;

	if (middle.width > 0 && mark->color.a > 0)
		gfx_fill(gfx, middle, mark->color);
	if (plate.radius <= 0)
		return;
	quads.count = 0;
	for (int i = 0; i < PLATE_CELLS; i++)
		if (i != PLATE_MIDDLE)
			add_cell(&quads, plate_cell(&plate, i), mark->color);
	plate_use(&plate, gfx);
	gfx_triangles(gfx, quads.vertices, quads.count);
}

static void draw_stroke(const struct mark *mark, struct gfx *gfx)
{
	float length = point_distance(mark->from, mark->to);
	float reach = mark->radius + 1, radii = reach / mark->radius;
	struct point along = {reach, 0};
	struct vertex ribs[8];
	struct quads quads;

	if (length > 0)
		along = (struct point){(mark->to.x - mark->from.x) * reach / length,
				       (mark->to.y - mark->from.y) * reach / length};
	for (int i = 0; i < 8; i++) {
		struct point centre = i < 4 ? mark->from : mark->to;
		float out = i < 2 ? -1 : i >= 6, side = i & 1 ? 1 : -1;

		ribs[i] = vertex(centre.x + out * along.x - side * along.y,
				 centre.y + out * along.y + side * along.x, out * radii,
				 side * radii, i < 4 ? mark->color : mark->second);
	}
	quads.count = 0;
	for (int i = 0; i < 6; i += 2)
		add_quad(&quads, ribs + i);
	plate_use(&(struct plate){.radius = mark->radius, .rim = mark->second}, gfx);
	gfx_triangles(gfx, quads.vertices, quads.count);
}

static void draw_label(const struct mark *mark, struct gfx *gfx)
{
	const struct label *label = mark->label;
	struct quads quads;

	if (!label->texture.id)
		return;
	quads.count = 0;
	add_cell(&quads, (struct cell){box_of(mark->bounds), BOX_UNIT}, mark->color);
	gfx_use(gfx, program_get(gfx, "label"), BLEND_OVER);
	gfx_bind(gfx, "u_texture", &label->texture);
	gfx_triangles(gfx, quads.vertices, quads.count);
	for (guint i = 0; label->colors.id && i < label->emoji->len; i++) {
		struct emoji_use use = g_array_index(label->emoji, struct emoji_use, i);

		use.rect.x += mark->bounds.x - label->ink.x;
		use.rect.y += mark->bounds.y - label->ink.y;
		gfx_fade(gfx, &label->colors, box_of(use.rect), emoji_uv(&label->sheet, use.index),
			 mark->color.a);
	}
}

void mark_draw(const struct mark *mark, struct gfx *gfx)
{
	if (mark->color.a <= 0 && mark->second.a <= 0)
		return;
	if (mark->type == MARK_PLATE)
		draw_plate(mark, gfx);
	else if (mark->type == MARK_STROKE)
		draw_stroke(mark, gfx);
	else
		draw_label(mark, gfx);
}
