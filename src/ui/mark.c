#include "ui/mark.h"

#include "ui/plate.h"

static struct vertex vertex(struct point at, struct point uv, struct color color)
{
	return (struct vertex){
		at, uv, {color.r * color.a, color.g * color.a, color.b * color.a, color.a}};
}

/* Returns how many vertices it added. */
static int add_cell(struct vertex *vertices, struct cell cell, struct color color)
{
	if (cell.place.width <= 0 || cell.place.height <= 0)
		return 0;
	for (int i = 0; i < 6; i++)
		vertices[i] = vertex(box_vertex(cell.place, i), box_vertex(cell.uv, i), color);
	return 6;
}

static void draw_plate(const struct mark *mark, struct gfx *gfx)
{
	struct plate plate = {box_of(mark->bounds), mark->radius, mark->rim_width, mark->second};
	struct box middle = plate.radius > 0 ? plate_cell(&plate, PLATE_MIDDLE).place : plate.box;
	struct vertex vertices[PLATE_CELLS * 6];
	int count = 0;

	if (middle.width > 0 && mark->color.a > 0)
		gfx_fill(gfx, middle, mark->color);
	if (plate.radius <= 0)
		return;
	for (int i = 0; i < PLATE_CELLS; i++)
		if (i != PLATE_MIDDLE)
			count += add_cell(vertices + count, plate_cell(&plate, i), mark->color);
	plate_use(&plate, gfx);
	gfx_triangles(gfx, vertices, count);
}

/* Three quads in a row: a round end, the length, and the other end. */
static void draw_stroke(const struct mark *mark, struct gfx *gfx)
{
	float length = point_distance(mark->from, mark->to);
	float reach = mark->radius + 1, radii = reach / mark->radius;
	struct point along = {reach, 0};
	struct vertex vertices[3 * 6];

	if (length > 0)
		along = (struct point){(mark->to.x - mark->from.x) * reach / length,
				       (mark->to.y - mark->from.y) * reach / length};
	for (int i = 0; i < 3 * 6; i++) {
		struct point corner = box_vertex(BOX_UNIT, i % 6);
		int rib = i / 6 + (int)corner.y;
		struct point centre = rib < 2 ? mark->from : mark->to;
		float out = rib == 0 ? -1 : rib == 3, side = 2 * corner.x - 1;
		struct point at = {centre.x + out * along.x - side * along.y,
				   centre.y + out * along.y + side * along.x};

		vertices[i] = vertex(at, (struct point){out * radii, side * radii},
				     rib < 2 ? mark->color : mark->second);
	}
	plate_use(&(struct plate){.radius = mark->radius, .rim = mark->second}, gfx);
	gfx_triangles(gfx, vertices, 3 * 6);
}

static void draw_label(const struct mark *mark, struct gfx *gfx)
{
	const struct label *label = mark->label;
	struct vertex vertices[6];
	int count = add_cell(vertices, (struct cell){box_of(mark->bounds), BOX_UNIT}, mark->color);

	if (!label->texture.id)
		return;
	gfx_use(gfx, program_get(gfx, "label"), BLEND_OVER);
	gfx_bind(gfx, "u_texture", &label->texture);
	gfx_triangles(gfx, vertices, count);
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
