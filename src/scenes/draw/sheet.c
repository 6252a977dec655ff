#include "scenes/draw/sheet.h"

#include <math.h>
#include <string.h>

#include <glib.h>

#include "base/clock.h"

enum { MOST_STROKES = 256, MOST_WASHES = 64 }; /* to undo: in all, and on one square */
enum { SHEETS_OF_WASHES = 3, FEWEST_WASHES = 2048 };
/* In washes applied. Sending a square to the GPU costs about as much as a few. */
enum { MENDING_A_FRAME = 300, COST_OF_SHOWING = 5 };
/* A brush that has left a square for this long comes back over what others have laid there. */
#define STILL_THERE (120 * MILLISECOND)

struct stroke {
	uint64_t id;
	struct pigment pigment;
	int washes;
	bool dried; /* some of it has, so it is there for good */
};

/* A glaze in its place. */
struct wash {
	GList link; /* in `wet` or `spare` */
	uint64_t stroke;
	struct pigment pigment;
	int square;
	int64_t touched;
};

/* The washes on one square, the lowest first. */
struct pile {
	bool used, changed;
	bool torn; /* its `settled` picture still shows a wash that has been taken out */
	int count, settled;
	struct wash *washes[MOST_WASHES];
};

struct sheet {
	struct sheet_shape shape;
	struct tooth tooth;
	struct pile *piles;
	/* For each square in use: what lies under its pile; and that with the pile's settled
	 * washes, so that a frame applies only those that are being laid. */
	struct square *dry, *settled;
	int *changes, change_count, torn_count, used_count;

	struct wash *washes;
	struct glaze *glazes; /* one for each; memory that is never reached is never mapped */
	int washes_reached, most_washes;
	GQueue wet, spare; /* the oldest first, which is the lowest of its pile */

	uint64_t last_id;
	struct stroke pens[MOST_PENS], ended[MOST_STROKES];
	int ended_count;
};

struct sheet *sheet_create(int width, int height)
{
	struct sheet *sheet = g_new0(struct sheet, 1);
	sheet->shape = (struct sheet_shape){width, height, (width + SQUARE - 1) / SQUARE,
					    (height + SQUARE - 1) / SQUARE};
	int squares = sheet->shape.columns * sheet->shape.rows;
	tooth_init(&sheet->tooth);
	sheet->piles = g_new0(struct pile, squares);
	sheet->dry = g_new(struct square, squares);
	sheet->settled = g_new(struct square, squares);
	sheet->changes = g_new(int, squares);
	sheet->most_washes = MAX(SHEETS_OF_WASHES * squares, FEWEST_WASHES);
	sheet->washes = g_new(struct wash, sheet->most_washes);
	sheet->glazes = g_new(struct glaze, sheet->most_washes);
	return sheet;
}

void sheet_destroy(struct sheet *sheet)
{
	if (!sheet)
		return;
	g_free(sheet->piles);
	g_free(sheet->dry);
	g_free(sheet->settled);
	g_free(sheet->changes);
	g_free(sheet->washes);
	g_free(sheet->glazes);
	g_free(sheet);
}

struct sheet_shape sheet_shape(const struct sheet *sheet)
{
	return sheet->shape;
}

size_t sheet_bytes(const struct sheet *sheet)
{
	return (size_t)sheet->shape.columns * sheet->shape.rows * sizeof(struct pile) +
	       sheet->used_count * (2 * sizeof(struct square)) +
	       sheet->washes_reached * (sizeof(struct wash) + sizeof(struct glaze));
}

struct rect sheet_place(const struct sheet *sheet, int square)
{
	int columns = sheet->shape.columns;
	return (struct rect){square % columns * SQUARE, square / columns * SQUARE, SQUARE, SQUARE};
}

static struct glaze *glaze_of(const struct sheet *sheet, const struct wash *wash)
{
	return &sheet->glazes[wash - sheet->washes];
}

static const int8_t *tooth_of(const struct sheet *sheet, int square)
{
	return tooth_at(&sheet->tooth, square % sheet->shape.columns,
			square / sheet->shape.columns);
}

static void apply(const struct sheet *sheet, const struct wash *wash, struct square *onto)
{
	glaze_apply(glaze_of(sheet, wash), wash->pigment, tooth_of(sheet, wash->square), onto);
}

static void note_change(struct sheet *sheet, int square)
{
	if (!sheet->piles[square].changed)
		sheet->changes[sheet->change_count++] = square;
	sheet->piles[square].changed = true;
}

static void settle_one(struct sheet *sheet, int square)
{
	struct pile *pile = &sheet->piles[square];
	apply(sheet, pile->washes[pile->settled++], &sheet->settled[square]);
}

static void take_out(struct sheet *sheet, struct wash *wash)
{
	struct pile *pile = &sheet->piles[wash->square];
	int level = 0;
	while (pile->washes[level] != wash)
		level++;
	pile->settled -= level < pile->settled;
	for (pile->count--; level < pile->count; level++)
		pile->washes[level] = pile->washes[level + 1];
	g_queue_unlink(&sheet->wet, &wash->link);
	g_queue_push_head_link(&sheet->spare, &wash->link);
}

static void forget_oldest(struct sheet *sheet, int count)
{
	sheet->ended_count -= count;
	memmove(sheet->ended, sheet->ended + count, sheet->ended_count * sizeof *sheet->ended);
}

static void dry_lowest(struct sheet *sheet, int square)
{
	struct wash *wash = sheet->piles[square].washes[0];
	if (sheet->piles[square].settled == 0)
		settle_one(sheet, square);
	apply(sheet, wash, &sheet->dry[square]);
	for (int pen = 0; pen < MOST_PENS; pen++)
		sheet->pens[pen].dried |= sheet->pens[pen].id == wash->stroke;
	for (int i = sheet->ended_count; i-- > 0;) {
		if (sheet->ended[i].id == wash->stroke) {
			forget_oldest(sheet, i + 1);
			break;
		}
	}
	take_out(sheet, wash);
}

static struct wash *make_room(struct sheet *sheet, int square)
{
	struct pile *pile = &sheet->piles[square];
	if (!pile->used) {
		memset(&sheet->dry[square], 0, sizeof(struct square));
		memset(&sheet->settled[square], 0, sizeof(struct square));
		pile->used = true;
		sheet->used_count++;
	}
	if (pile->count == MOST_WASHES)
		dry_lowest(sheet, square);
	if (!sheet->spare.head && sheet->washes_reached < sheet->most_washes)
		return &sheet->washes[sheet->washes_reached++];
	if (!sheet->spare.head)
		dry_lowest(sheet, ((struct wash *)sheet->wet.head->data)->square);
	return g_queue_pop_head_link(&sheet->spare)->data;
}

/* The stroke's highest on the square, or -1. */
static int level_of(const struct pile *pile, const struct stroke *stroke)
{
	int level = pile->count - 1;
	while (level >= 0 && pile->washes[level]->stroke != stroke->id)
		level--;
	return level;
}

static struct wash *add_wash(struct sheet *sheet, struct stroke *stroke, int square, int64_t now)
{
	struct pile *pile = &sheet->piles[square];
	struct wash *wash = make_room(sheet, square);
	*wash = (struct wash){{wash}, stroke->id, stroke->pigment, square};
	struct glaze *glaze = memset(glaze_of(sheet, wash), 0, sizeof *glaze);
	/* A stroke has no wet edge inside itself, whatever has come between its washes. */
	int earlier = level_of(pile, stroke);
	if (earlier >= 0)
		memcpy(glaze->depth, glaze_of(sheet, pile->washes[earlier])->depth,
		       sizeof glaze->depth);
	while (pile->settled < pile->count &&
	       now - pile->washes[pile->settled]->touched > STILL_THERE)
		settle_one(sheet, square);
	pile->washes[pile->count++] = wash;
	g_queue_push_tail_link(&sheet->wet, &wash->link);
	stroke->washes++;
	return wash;
}

static struct wash *wash_for(struct sheet *sheet, struct stroke *stroke, int square, int64_t now)
{
	const struct pile *pile = &sheet->piles[square];
	int level = level_of(pile, stroke);
	bool open = level >= pile->settled &&
		    (level == pile->count - 1 || now - pile->washes[level]->touched <= STILL_THERE);
	return open ? pile->washes[level] : add_wash(sheet, stroke, square, now);
}

void sheet_begin(struct sheet *sheet, int pen, struct pigment pigment)
{
	sheet->pens[pen] = (struct stroke){++sheet->last_id, pigment};
}

/* The squares that hold any of these pixels. */
static struct rect squares_under(const struct sheet *sheet, struct rect pixels)
{
	pixels = rect_intersect(pixels,
				(struct rect){0, 0, sheet->shape.width, sheet->shape.height});
	return rect_empty(pixels) ? (struct rect){0} : rect_shrunk(pixels, SQUARE);
}

void sheet_lay(struct sheet *sheet, int pen, const struct dash *dash, int64_t now)
{
	struct stroke *stroke = &sheet->pens[pen];
	struct rect squares = squares_under(sheet, dash_bounds(dash));
	for (int row = squares.y; row < squares.y + squares.height; row++) {
		for (int column = squares.x; column < squares.x + squares.width; column++) {
			int square = row * sheet->shape.columns + column;
			struct point corner = {column * SQUARE, row * SQUARE};
			bool futile = !stroke->pigment.rgba[3] && !sheet->piles[square].used;
			if (futile || !dash_meets(dash, corner))
				continue;
			struct wash *wash = wash_for(sheet, stroke, square, now);
			wash->touched = now;
			glaze_lay(glaze_of(sheet, wash), dash, corner, tooth_of(sheet, square));
			note_change(sheet, square);
		}
	}
}

void sheet_end(struct sheet *sheet, int pen)
{
	struct stroke stroke = sheet->pens[pen];
	sheet->pens[pen] = (struct stroke){0};
	if (stroke.dried || sheet->ended_count == MOST_STROKES)
		forget_oldest(sheet, stroke.dried ? sheet->ended_count : 1);
	if (!stroke.dried && stroke.washes > 0)
		sheet->ended[sheet->ended_count++] = stroke;
}

int sheet_undoable(const struct sheet *sheet)
{
	return sheet->ended_count;
}

void sheet_undo(struct sheet *sheet)
{
	if (sheet->ended_count == 0)
		return;
	struct stroke stroke = sheet->ended[--sheet->ended_count];
	for (GList *link = sheet->wet.tail; stroke.washes > 0;) {
		struct wash *wash = link->data;
		link = link->prev;
		if (wash->stroke != stroke.id)
			continue;
		sheet->torn_count += !sheet->piles[wash->square].torn;
		sheet->piles[wash->square].torn = true;
		take_out(sheet, wash);
		stroke.washes--;
	}
}

bool sheet_mend(struct sheet *sheet)
{
	for (int square = 0, cost = 0; sheet->torn_count > 0 && cost < MENDING_A_FRAME; square++) {
		struct pile *pile = &sheet->piles[square];
		if (!pile->torn)
			continue;
		sheet->settled[square] = sheet->dry[square];
		for (int level = 0; level < pile->settled; level++)
			apply(sheet, pile->washes[level], &sheet->settled[square]);
		pile->torn = false;
		sheet->torn_count--;
		note_change(sheet, square);
		cost += COST_OF_SHOWING + pile->count;
	}
	return sheet->torn_count > 0;
}

struct sheet_changes sheet_changes(const struct sheet *sheet)
{
	return (struct sheet_changes){sheet->changes, sheet->change_count};
}

void sheet_forget_changes(struct sheet *sheet)
{
	while (sheet->change_count > 0)
		sheet->piles[sheet->changes[--sheet->change_count]].changed = false;
}

void sheet_read(const struct sheet *sheet, int square, uint8_t rgba[4 * SQUARE_PIXELS])
{
	const struct pile *pile = &sheet->piles[square];
	struct square shown = sheet->settled[square];
	for (int level = pile->settled; level < pile->count; level++)
		apply(sheet, pile->washes[level], &shown);
	square_interleave(&shown, rgba);
}

struct image sheet_flatten(struct sheet *sheet)
{
	struct sheet_shape shape = sheet->shape;
	struct image image = {shape.width, shape.height,
			      g_malloc0_n(shape.height, 4 * (size_t)shape.width)};
	while (sheet_mend(sheet))
		continue;
	for (int square = 0; square < shape.columns * shape.rows; square++) {
		if (!sheet->piles[square].used)
			continue;
		uint8_t rgba[SQUARE][4 * SQUARE];
		sheet_read(sheet, square, (uint8_t *)rgba);
		struct rect place = rect_intersect(sheet_place(sheet, square),
						   (struct rect){0, 0, shape.width, shape.height});
		for (int y = 0; y < place.height; y++)
			memcpy(image.rgba + 4 * ((size_t)(place.y + y) * shape.width + place.x),
			       rgba[y], 4 * (size_t)place.width);
	}
	return image;
}

/* Fills a square from this part of an image, which is clear beyond its edges. Returns whether
 * there was any paint. */
static bool resample(struct square *square, const struct image *image, struct box part)
{
	bool painted = false;
	memset(square, 0, sizeof *square);
	for (int i = 0; i < SQUARE_PIXELS; i++) {
		int column = i % SQUARE, row = i / SQUARE;
		float x = part.x + (column + 0.5f) * part.width / SQUARE;
		float y = part.y + (row + 0.5f) * part.height / SQUARE;
		if (x < 0 || y < 0 || x > image->width || y > image->height)
			continue;
		x = clampf(x - 0.5f, 0, image->width - 1);
		y = clampf(y - 0.5f, 0, image->height - 1);
		int left = (int)x, top = (int)y, right = x > left ? 4 : 0;
		const uint8_t *upper = image->rgba + 4 * ((size_t)top * image->width + left);
		const uint8_t *lower = upper + (y > top ? 4 * (size_t)image->width : 0);
		if (!(upper[3] | upper[right + 3] | lower[3] | lower[right + 3]))
			continue;
		painted = true;
		for (int plane = 0; plane < 4; plane++)
			square->planes[plane][i] = (uint8_t)lroundf(
				mixf(mixf(upper[plane], upper[right + plane], x - left),
				     mixf(lower[plane], lower[right + plane], x - left), y - top));
	}
	return painted;
}

void sheet_trace(struct sheet *sheet, struct sheet *old, struct box from, struct box to)
{
	if (old->last_id == 0)
		return;
	sheet->last_id = old->last_id;
	struct image image = sheet_flatten(old);
	for (int square = 0; square < sheet->shape.columns * sheet->shape.rows; square++) {
		struct square traced;
		struct box place = box_of(sheet_place(sheet, square));
		if (!resample(&traced, &image, box_part(from, box_within(to, place))))
			continue;
		sheet->dry[square] = sheet->settled[square] = traced;
		sheet->piles[square].used = true;
		sheet->used_count++;
		note_change(sheet, square);
	}
	g_free(image.rgba);
}
