#include "scenes/draw/easel.h"

#include "wire/pixels.h"

enum content { PAINT = 1, INK = 2, JUST_SENT = 4 };

bool easel_init(struct easel *easel, struct gfx *gfx, struct sheet_shape shape, struct error *error)
{
	easel_finish(easel, gfx);
	int squares = shape.columns * shape.rows;
	*easel = (struct easel){shape, .spare_lacks = g_new(int, squares),
				.contents = g_malloc0(squares)};
	struct texture_spec spec = {shape.columns * SQUARE, shape.rows * SQUARE};
	return texture_init(&easel->shown, gfx, &spec, error) &&
	       texture_init(&easel->spare, gfx, &spec, error);
}

void easel_finish(struct easel *easel, struct gfx *gfx)
{
	texture_finish(&easel->shown, gfx);
	texture_finish(&easel->spare, gfx);
	g_clear_pointer(&easel->spare_lacks, g_free);
	g_clear_pointer(&easel->contents, g_free);
}

void easel_survey_art(struct easel *easel, const struct picture *art)
{
	const struct pixels_range *ranges = picture_survey(art);
	for (int square = 0; square < easel->shape.columns * easel->shape.rows; square++)
		easel->contents[square] =
			(easel->contents[square] & ~INK) | (ranges[square].most[3] ? INK : 0);
}

static void send(struct easel *easel, struct gfx *gfx, const struct sheet *sheet, int square)
{
	uint8_t rgba[4 * SQUARE_PIXELS];
	sheet_read(sheet, square, rgba);
	texture_upload(&easel->spare, gfx, sheet_place(sheet, square), rgba);
}

void easel_take_changes(struct easel *easel, struct gfx *gfx, struct sheet *sheet)
{
	struct sheet_changes changes = sheet_changes(sheet);
	if (changes.count == 0)
		return;
	for (int i = 0; i < changes.count; i++) {
		send(easel, gfx, sheet, changes.squares[i]);
		easel->contents[changes.squares[i]] |= PAINT | JUST_SENT;
	}
	for (int i = 0; i < easel->lacking; i++)
		if (!(easel->contents[easel->spare_lacks[i]] & JUST_SENT))
			send(easel, gfx, sheet, easel->spare_lacks[i]);
	for (easel->lacking = 0; easel->lacking < changes.count; easel->lacking++) {
		int square = easel->spare_lacks[easel->lacking] = changes.squares[easel->lacking];
		easel->contents[square] &= ~JUST_SENT;
	}
	sheet_forget_changes(sheet);
	struct texture fresh = easel->spare;
	easel->spare = easel->shown;
	easel->shown = fresh;
}

/* A quad to each run along a row. The texture has a texel for each of the sheet's pixels. */
static void draw_squares(const struct easel *easel, struct gfx *gfx, enum content content,
			 const struct texture *texture, struct box place)
{
	struct rect whole = {0, 0, easel->shape.width, easel->shape.height};
	struct box texels = {0, 0, texture->width, texture->height};
	struct rect clip = rect_intersect(
		rect_nearest(box_part(box_of(whole), box_within(place, box_of(gfx_clip(gfx))))),
		whole);
	if (rect_empty(clip))
		return;
	struct rect squares = rect_shrunk(clip, SQUARE);
	struct vertex vertices[6 * 256];
	int count = 0, right = squares.x + squares.width;
	gfx_use(gfx, program_get(gfx, "copy"), BLEND_OVER);
	gfx_bind(gfx, "u_texture", texture);
	for (int y = squares.y; y < squares.y + squares.height; y++) {
		const uint8_t *row = easel->contents + (size_t)y * easel->shape.columns;
		for (int x = squares.x; x < right; x++) {
			int first = x;
			while (x < right && row[x] & content)
				x++;
			if (x == first)
				continue;
			struct box run = box_of(
				rect_intersect(whole, (struct rect){first * SQUARE, y * SQUARE,
								    (x - first) * SQUARE, SQUARE}));
			struct box at = box_part(place, box_within(box_of(whole), run));
			struct box uv = box_within(texels, run);
			for (int i = 0; i < 6; i++)
				vertices[count++] =
					(struct vertex){box_vertex(at, i), box_vertex(uv, i)};
			if (count == G_N_ELEMENTS(vertices)) {
				gfx_triangles(gfx, vertices, count);
				count = 0;
			}
		}
	}
	gfx_triangles(gfx, vertices, count);
}

void easel_draw(const struct easel *easel, struct gfx *gfx, const struct picture *art,
		struct box place)
{
	draw_squares(easel, gfx, PAINT, &easel->shown, place);
	if (art)
		draw_squares(easel, gfx, INK, picture_texture(art), place);
}
