/* Tiles from an SVG. It is read once into a recording, of which cairo then plays back only the
 * shapes that touch each tile; so there is nothing to prepare or to store, however deep it goes. */
#include <math.h>
#include <string.h>

#include "programs/vitrine-tile/source.h"
#include "svg/drawing.h"
#include "wire/confine.h"

/* Along the longer side. Filters and masks become pixels as they are recorded. */
enum { DRAWN_LENGTH = 32768, RECORDED_LENGTH = 2048 };

static struct {
	struct pyramid_shape shape;
	cairo_surface_t *recording, *tile;
} drawn;

static bool record(const struct drawing *drawing, struct error *error)
{
	double width = drawing->width, height = drawing->height;
	double longer = fmax(width, height), shrink = (double)RECORDED_LENGTH / DRAWN_LENGTH;
	drawn.shape.width = (int32_t)fmax(round(width / longer * DRAWN_LENGTH), 1);
	drawn.shape.height = (int32_t)fmax(round(height / longer * DRAWN_LENGTH), 1);
	cairo_rectangle_t extent = {0, 0, ceil(drawn.shape.width * shrink),
				    ceil(drawn.shape.height * shrink)};
	drawn.recording = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, &extent);
	cairo_t *cairo = cairo_create(drawn.recording);
	cairo_scale(cairo, RECORDED_LENGTH / longer, RECORDED_LENGTH / longer);
	bool done = drawing_paint(drawing, cairo, error);
	cairo_destroy(cairo);
	return done;
}

/* Gives cairo's pixels, which are whole words of ARGB. */
static const uint32_t *paint(struct tile_key key)
{
	double scale = ldexp((double)DRAWN_LENGTH / RECORDED_LENGTH, -key.level);
	cairo_t *cairo = cairo_create(drawn.tile);
	cairo_set_operator(cairo, CAIRO_OPERATOR_CLEAR);
	cairo_paint(cairo);
	cairo_set_operator(cairo, CAIRO_OPERATOR_OVER);
	cairo_translate(cairo, 1 - key.column * TILE_STEP, 1 - key.row * TILE_STEP);
	cairo_scale(cairo, scale, scale);
	cairo_set_source_surface(cairo, drawn.recording, 0, 0);
	cairo_paint(cairo);
	cairo_destroy(cairo);
	cairo_surface_flush(drawn.tile);
	return (const uint32_t *)cairo_image_surface_get_data(drawn.tile);
}

/* Its edge, and the seams between its shapes, may fall between pixels; that does not count. */
static bool is_transparent(void)
{
	int top = pyramid_top(drawn.shape), lacking = 0;
	int width = MAX(drawn.shape.width >> top, 1), height = MAX(drawn.shape.height >> top, 1);
	const uint32_t *pixels = paint((struct tile_key){top});
	for (int y = 1; y <= height; y++) {
		for (int x = 1; x <= width; x++) {
			int alpha = (int)(pixels[y * TILE_SIDE + x] >> 24);
			if (alpha < 128)
				return true;
			lacking += 255 - alpha;
		}
	}
	return lacking > 4 * width * height;
}

static bool open_drawn(const struct wire_message *request, struct pyramid_shape *shape,
		       struct error *error)
{
	/* For its fonts. With no address of its own, it can link to no file. */
	if (!confine(CONFINE_ALLOW_READING, error))
		return false;
	g_autoptr(GBytes) mended = drawing_map(request->fd_count > 2 ? request->fds[2] : -1);
	struct drawing drawing;
	bool recorded =
		drawing_init(&drawing, request->fds[0], mended, error) && record(&drawing, error);
	drawing_finish(&drawing);
	if (!recorded)
		return false;
	drawn.tile = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, TILE_SIDE, TILE_SIDE);
	drawn.shape.transparent = is_transparent();
	*shape = drawn.shape;
	return true;
}

static bool fill_drawn(struct tile_key key, uint8_t *rgba, struct error *error G_GNUC_UNUSED)
{
	const uint32_t *pixels = paint(key);
	/* Past the picture's edge its last pixel is repeated. */
	int last_x = pyramid_length(drawn.shape.width, key.level) - key.column * TILE_STEP;
	int last_y = pyramid_length(drawn.shape.height, key.level) - key.row * TILE_STEP;
	for (int y = 0; y < TILE_SIDE; y++) {
		const uint32_t *row = pixels + CLAMP(y, !key.row, last_y) * TILE_SIDE;
		for (int x = 0; x < TILE_SIDE; x++, rgba += 4) {
			uint32_t pixel = row[CLAMP(x, !key.column, last_x)], alpha = pixel >> 24;
			rgba[0] = pixel >> 16;
			rgba[1] = pixel >> 8;
			rgba[2] = pixel;
			rgba[3] = drawn.shape.transparent ? alpha : 255;
			for (int i = 0; alpha && alpha != rgba[3] && i < 3; i++)
				rgba[i] = rgba[i] * 255 / alpha;
		}
	}
	return true;
}

const struct source drawn_source = {open_drawn, fill_drawn};
