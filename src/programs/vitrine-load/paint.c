#include "programs/vitrine-load/paint.h"

#include <math.h>
#include <string.h>

#include "base/blur.h"
#include "base/ink.h"
#include "base/problems.h"
#include "programs/vitrine-load/develop.h"
#include "programs/vitrine-load/line-art.h"
#include "programs/vitrine-load/sketch.h"
#include "wire/blob.h"
#include "wire/budget.h"

enum { LONGEST_SAVED_DRAWING = 8192 };

struct layout {
	struct box part;   /* of the upright original, in fractions */
	struct rect place; /* where that goes in the answer */
};

/* Straight RGB or RGBA, of the size of its place. */
struct piece {
	struct layout layout;
	uint8_t *pixels;
	int bands;
	bool solid;
};

static int whole_pixels(double size)
{
	return (int)lround(fmin(fmax(size, 1), VIPS_MAX_COORD));
}

static struct box inside_unit(struct box crop)
{
	const float least = 1e-6f;
	crop.x = clampf(crop.x, 0, 1 - least);
	crop.y = clampf(crop.y, 0, 1 - least);
	crop.width = clampf(crop.width, least, 1 - crop.x);
	crop.height = clampf(crop.height, least, 1 - crop.y);
	return crop;
}

/* Along one axis: of a picture that starts at `start` and is `length` long, what a side shows. */
static void clip(double start, double length, int side, float *part_start, float *part_length,
		 int *place_start, int *place_length)
{
	double from = fmin(fmax(start, 0), side), to = fmax(fmin(start + length, side), from);
	*place_length = to > from ? MIN(whole_pixels(to - from), side) : 0;
	*place_start = MIN((int)(from + 0.01), side - *place_length);
	*part_start += (float)(*part_length * (from - start) / length);
	*part_length *= (float)((to - from) / length);
}

static struct layout lay_out(const struct pixels_request *request, const struct original *original,
			     enum fit fit, struct pixels_header *header)
{
	struct box part = inside_unit(request->crop);
	double height = (double)part.height * original->height;
	double width = request->aspect > 0 ? height * request->aspect
					   : (double)part.width * original->width;
	double across = request->width / width;
	double down = request->height ? request->height / height : INFINITY;
	struct box frame = {0, 0, request->width, request->height};
	header->covers = fit_choose((float)width, (float)height, frame, fit) == FIT_COVER;
	double scale = header->covers ? fmax(across, down) : fmin(across, down);
	bool made_for_frame = fabs(across / down - 1) < 0.01;
	if (!header->covers && !made_for_frame)
		scale = fmin(across - 2 * request->margin_x / width,
			     down - 2 * request->margin_y / height);
	if (request->task == PIXELS_WHOLE && !original->is_drawing)
		scale = fmin(scale, 1);
	bool framed = header->covers || request->pad || request->blur;
	header->shown_width = framed ? request->width : whole_pixels(width * scale);
	header->shown_height = framed ? request->height : whole_pixels(height * scale);

	double to_fit_gpu = fmin(1, (double)request->longest_side /
					    MAX(header->shown_width, header->shown_height));
	header->width = whole_pixels(header->shown_width * to_fit_gpu);
	header->height = whole_pixels(header->shown_height * to_fit_gpu);
	struct rect place = {0, 0, header->width, header->height};
	if (framed) {
		width *= scale * request->zoom * header->width / header->shown_width;
		height *= scale * request->zoom * header->height / header->shown_height;
		clip((header->width - width) / 2, width, header->width, &part.x, &part.width,
		     &place.x, &place.width);
		clip((header->height - height) / 2 - request->shift * height, height,
		     header->height, &part.y, &part.height, &place.y, &place.height);
	}
	return (struct layout){part, place};
}

/* Straight RGB or RGBA over premultiplied RGBA. */
static void blend_row(uint8_t *to, const uint8_t *from, int count, int bands)
{
	for (; count--; to += 4, from += bands) {
		int alpha = bands == 4 ? from[3] : 255;
		if (alpha == 255) {
			memcpy(to, from, 3);
			to[3] = 255;
			continue;
		}
		for (int i = 0; i < 4; i++)
			to[i] = ((i < 3 ? from[i] : 255) * alpha + to[i] * (255 - alpha) + 127) /
				255;
	}
}

static void paste(struct image *canvas, const struct piece *piece)
{
	struct rect place = piece->layout.place;
	for (size_t y = 0; piece->pixels && y < (size_t)place.height; y++)
		blend_row(canvas->rgba + ((place.y + y) * canvas->width + place.x) * 4,
			  piece->pixels + y * place.width * piece->bands, place.width,
			  piece->bands);
}

/* By its pixels, since many an opaque picture is saved with alpha. A drawing's edge, and the seams
 * between its shapes, may fall between two pixels, which is no transparency of its own. */
static bool is_solid(const struct piece *piece, bool is_drawing)
{
	struct rect place = piece->layout.place;
	size_t rim = is_drawing && MIN(place.width, place.height) > 2;
	int least = is_drawing ? 128 : 255;
	int64_t lacking = 0;
	for (size_t y = rim; piece->bands == 4 && y < place.height - rim; y++) {
		for (size_t x = rim; x < place.width - rim; x++) {
			int alpha = piece->pixels[(y * place.width + x) * 4 + 3];
			if (alpha < least)
				return false;
			lacking += 255 - alpha;
		}
	}
	return lacking <= rect_area(place);
}

static bool develop_piece(struct piece *piece, struct original *original, struct layout layout)
{
	g_free(piece->pixels);
	*piece = (struct piece){layout};
	if (rect_empty(layout.place))
		return true;
	VipsImage *image = develop(original, layout.part, layout.place.width, layout.place.height);
	piece->pixels = image ? vips_image_write_to_memory(image, NULL) : NULL;
	if (!piece->pixels || image->Bands < 3)
		return false;
	piece->bands = image->Bands;
	piece->solid = is_solid(piece, original->is_drawing);
	return true;
}

static void drop_frame(struct pixels_header *header, struct rect *place)
{
	header->shown_width =
		whole_pixels((double)place->width * header->shown_width / header->width);
	header->shown_height =
		whole_pixels((double)place->height * header->shown_height / header->height);
	header->width = place->width;
	header->height = place->height;
	place->x = place->y = 0;
}

/* A see-through picture is neither cropped by PIXELS_AUTO nor blurred, but only decoding tells. */
static bool fit_piece(struct piece *piece, const struct pixels_request *request,
		      struct original *original, struct pixels_header *header)
{
	enum fit fit = request->task == PIXELS_WHOLE ? FIT_CONTAIN : (enum fit)request->task;
	/* Words run to a page's edges. */
	if (fit == FIT_AUTO && original->pages)
		fit = FIT_CONTAIN;
	if (!develop_piece(piece, original, lay_out(request, original, fit, header)))
		return false;
	if (fit == FIT_AUTO && header->covers && !piece->solid) {
		struct layout whole = lay_out(request, original, FIT_CONTAIN, header);
		if ((!rect_equal(whole.place, piece->layout.place) || request->zoom != 1) &&
		    !develop_piece(piece, original, whole))
			return false;
	}
	struct rect *place = &piece->layout.place;
	header->blurred = request->blur && !header->covers && piece->solid;
	if (request->blur && !header->covers && !header->blurred && !request->pad &&
	    !rect_empty(*place))
		drop_frame(header, place);
	bool has_seams = piece->solid && piece->bands == 4 && (header->blurred || fit == FIT_AUTO);
	for (int64_t i = 0; has_seams && i < rect_area(*place); i++)
		piece->pixels[4 * i + 3] = 255;
	return true;
}

static struct box artwork_of(struct layout layout, const struct pixels_header *header)
{
	if (rect_empty(layout.place))
		return (struct box){0};
	struct box place = box_of(layout.place), part = layout.part;
	float width = place.width / part.width, height = place.height / part.height;
	return (struct box){(place.x - part.x * width) / header->width,
			    (place.y - part.y * height) / header->height, width / header->width,
			    height / header->height};
}

/* The texels that one block shows; where they are stretched, also those that get blended in. */
static void block_span(int index, int side, int shown, int texels, int *first, int *end)
{
	int64_t margin = shown != texels;
	*first = (int)MAX((int64_t)index * side * texels / shown - margin, 0);
	*end = (int)MIN((int64_t)(index + 1) * side * texels / shown + 2 * margin, texels);
}

static bool write_survey(const struct pixels_header *header, const uint8_t *rgba, int result)
{
	size_t count = pixels_block_count(header);
	g_autofree struct pixels_range *ranges = g_new(struct pixels_range, count);
	for (size_t block = 0; block < count; block++) {
		int side = header->survey_block, columns = (header->shown_width - 1) / side + 1;
		int left, right, top, bottom;
		block_span((int)(block % columns), side, header->shown_width, header->width, &left,
			   &right);
		block_span((int)(block / columns), side, header->shown_height, header->height, &top,
			   &bottom);
		struct pixels_range range = {.least = {255, 255, 255, 255}};
		for (int y = top; y < bottom; y++) {
			const uint8_t *row = rgba + (size_t)y * header->width * 4;
			for (int i = left * 4; i < right * 4; i++) {
				range.least[i % 4] = MIN(range.least[i % 4], row[i]);
				range.most[i % 4] = MAX(range.most[i % 4], row[i]);
			}
		}
		ranges[block] = range;
	}
	return blob_write(result, ranges, count * sizeof *ranges);
}

static enum ground judge_ink(const struct piece *piece, const uint8_t *rgb)
{
	struct rect place = piece->layout.place;
	if (piece->solid || !piece->pixels)
		return GROUND_OWN;
	g_autofree uint8_t *rgba = g_malloc0_n(rect_area(place), 4);
	struct image alone = {place.width, place.height, rgba};
	blend_row(rgba, piece->pixels, (int)rect_area(place), piece->bands);
	return ink_ground(&alone, rgb);
}

/* Shown small, lines blend into their fills and seem lost, so a larger copy has the last word. */
static enum ground ground_for(const struct piece *piece, struct original *original,
			      const uint8_t *rgb)
{
	enum { JUDGED_SIDE = 512 };
	enum ground ground = judge_ink(piece, rgb);
	if (!ground)
		return ground;
	struct box part = piece->layout.part;
	struct rect place = piece->layout.place;
	double own_side = fmaxf(part.width * original->width, part.height * original->height);
	double scale = fmin(original->is_drawing ? INFINITY : own_side, JUDGED_SIDE) /
		       MAX(place.width, place.height);
	struct rect room = {0, 0, whole_pixels(place.width * scale),
			    whole_pixels(place.height * scale)};
	struct piece larger = {0};
	if (scale > 1 && develop_piece(&larger, original, (struct layout){part, room}))
		ground = judge_ink(&larger, rgb);
	g_free(larger.pixels);
	return ground;
}

/* Ink that would be lost is put on another ground, which takes the place of any blur. */
static bool fit_to_be_seen(struct piece *piece, struct pixels_request *request,
			   struct original *original, struct pixels_header *header,
			   GPtrArray *lacks)
{
	if (!fit_piece(piece, request, original, header))
		return false;
	enum ground ground =
		request->ground ? ground_for(piece, original, request->background) : GROUND_OWN;
	if (ground && request->ground == PIXELS_GROUND_GIVEN)
		problems_note(lacks, INK_UNSEEN);
	if (!ground || request->ground == PIXELS_GROUND_GIVEN)
		return true;
	header->ground = ground;
	color_to_bytes(ground_color(ground), request->background, 3);
	request->flatten = true;
	if (request->blur && !request->pad && !header->covers) {
		request->pad = true;
		piece->layout = lay_out(request, original, FIT_CONTAIN, header);
	}
	return true;
}

bool paint_pixels(const struct pixels_request *asked, struct original *original,
		  struct pixels_header *header, GPtrArray *lacks, int result, struct error *error)
{
	struct pixels_request own = *asked, *request = &own;
	struct piece piece = {0};
	bool fitted = fit_to_be_seen(&piece, request, original, header, lacks);
	g_autofree uint8_t *developed = piece.pixels;
	if (!fitted)
		return original_blame(original, error);
	struct rect place = piece.layout.place;
	header->artwork = artwork_of(piece.layout, header);
	size_t size = (size_t)header->width * header->height * 4;
	g_autofree uint8_t *rgba = g_malloc(size);
	const uint8_t *rgb = request->background;
	const uint8_t ground[] = {rgb[0], rgb[1], rgb[2], 255}, clear[4] = {0};
	for (size_t i = 0; i < size; i += 4)
		memcpy(rgba + i, request->flatten ? ground : clear, 4);

	struct image canvas = {header->width, header->height, rgba};
	paste(&canvas, &piece);
	g_clear_pointer(&developed, g_free);
	if (header->blurred)
		blur_around(&canvas, place, &canvas, place);
	if (request->sketch && !rect_empty(place) &&
	    !sketch(&canvas, place, rgb, request->ink, MIN(request->detail, 100) / 100.0f))
		return original_blame(original, error);
	if (request->line_art)
		line_art_lift(&canvas, place);
	for (size_t i = 3; i < size && !header->transparent; i += 4)
		header->transparent = rgba[i] != 255;
	header->survey_block = request->survey_block;
	budget_take(size); /* the answer is a copy */
	bool written = (blob_write(result, rgba, size) && write_survey(header, rgba, result)) ||
		       error_set(error, "%m");
	budget_return(size);
	return written;
}

bool paint_file(const struct pixels_request *request, struct original *original, int result,
		struct error *error)
{
	struct box part = inside_unit(request->crop);
	double width = (double)part.width * original->width;
	double height = (double)part.height * original->height;
	double scale =
		original->is_drawing ? fmin(LONGEST_SAVED_DRAWING / fmax(width, height), 1) : 1;
	VipsImage *image =
		develop(original, part, whole_pixels(width * scale), whole_pixels(height * scale));
	VipsTarget *target = vips_target_new_to_descriptor(result);
	VipsArrayDouble *white = vips_array_double_newv(1, 255.0);
	bool failed = !image || !target ||
		      (request->task == PIXELS_SAVE_PNG
			       ? vips_pngsave_target(image, target, "strip", true, NULL)
			       : vips_jpegsave_target(image, target, "strip", true, "Q", 92,
						      "background", white, NULL));
	vips_area_unref(VIPS_AREA(white));
	g_clear_object(&target);
	return !failed || original_blame(original, error);
}
