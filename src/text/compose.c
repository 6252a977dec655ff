#include "text/compose.h"

#include <string.h>

/* Of 255: how far a colour's channels must lie apart, and where white begins. */
enum { GREY_INK = 48, GREY_WASH = 10, PAPER_WHITE = 250 };

static void clear_run(void *data)
{
	struct run *run = data;
	g_object_unref(run->font);
	pango_glyph_string_free(run->glyphs);
}

static void free_row(void *row)
{
	if (row)
		g_array_unref(row);
}

float layout_usual_em(const struct layout_spec *spec)
{
	/* Small screens are seen from nearer, so their type shrinks less than they do. */
	float shorter = (float)MIN(spec->width, spec->height);
	float em = fmaxf(shorter * 32 / 1080, fminf(18, shorter / 18));
	/* A small part of a large screen is not, and keeps the screen's type while lines fit. */
	em = fmaxf(em, fminf(27 * spec->unit, fminf(spec->width / 19.0f, spec->height / 7.0f)));
	return fmaxf(em * spec->text_size, 6);
}

float layout_readable_em(const struct layout_spec *spec)
{
	return 16 * spec->unit;
}

void composer_init(struct composer *composer, const struct document *document,
		   const struct layout_spec *spec)
{
	struct layout *layout = g_new(struct layout, 1);
	*layout = (struct layout){
		.document = document,
		.width = spec->width,
		.em = spec->em > 0 ? spec->em : layout_usual_em(spec),
		.pieces = g_array_new(FALSE, FALSE, sizeof(struct piece)),
		.runs = g_array_new(FALSE, FALSE, sizeof(struct run)),
		.frames = g_array_new(FALSE, FALSE, sizeof(struct frame)),
		.groups = g_array_new(FALSE, FALSE, sizeof(struct group)),
		.targets = g_array_new(FALSE, FALSE, sizeof(struct target)),
		.block_tops = g_array_new(FALSE, FALSE, sizeof(int)),
		.piece_rows = g_ptr_array_new_with_free_func(free_row),
		.target_rows = g_ptr_array_new_with_free_func(free_row),
	};
	g_array_set_clear_func(layout->runs, clear_run);
	g_array_set_size(layout->block_tops, document->blocks->len);
	memset(layout->block_tops->data, -1, document->blocks->len * sizeof(int));

	*composer = (struct composer){layout, spec};
	composer->hairline = MAX(1, ems(composer, 0.05f));
	composer->margin = MAX(spec->width / 16, (spec->width - ems(composer, 56)) / 2);
	compose_group(composer, false);
}

static void index_rect(GPtrArray *rows, struct rect rect, int index)
{
	int last = layout_row_of(rect.y + rect.height - 1);
	if ((int)rows->len <= last)
		g_ptr_array_set_size(rows, last + 1);
	for (int row = layout_row_of(rect.y); row <= last; row++) {
		if (!rows->pdata[row])
			rows->pdata[row] = g_array_new(FALSE, FALSE, sizeof(int));
		g_array_append_val(rows->pdata[row], index);
	}
}

struct layout *composer_finish(struct composer *composer, int height)
{
	struct layout *layout = composer->layout;
	layout->height = height;
	for (int i = 0; i < (int)layout->pieces->len; i++) {
		const struct piece *piece = LAYOUT_ITEM(layout, piece, i);
		struct group *group = LAYOUT_ITEM(layout, group, piece->group);
		group->top = MIN(group->top, piece->rect.y);
		group->bottom = MAX(group->bottom, piece->rect.y + piece->rect.height);
		index_rect(layout->piece_rows, piece->rect, i);
	}
	for (int i = 0; i < (int)layout->targets->len; i++)
		index_rect(layout->target_rows, LAYOUT_ITEM(layout, target, i)->rect, i);
	return layout;
}

void compose_group(struct composer *composer, bool floats)
{
	struct group group = {INT_MAX, 0, floats && composer->spec->em == 0};
	if (composer->held_group == 0)
		g_array_append_val(composer->layout->groups, group);
}

struct piece *compose_piece(struct composer *composer, enum piece_kind kind, struct rect rect,
			    enum shade shade)
{
	struct layout *layout = composer->layout;
	struct piece piece = {kind, rect, shade, shade, NO_REFERENCE, (int)layout->groups->len - 1};
	g_array_append_val(layout->pieces, piece);
	return LAYOUT_ITEM(layout, piece, layout->pieces->len - 1);
}

struct channels {
	int of[3], least, most;
};

static bool read_color(const struct composer *composer, int index, struct channels *channels)
{
	PangoColor color;
	if (index == 0 ||
	    !pango_color_parse(&color, composer->layout->document->colors->pdata[index]))
		return false;
	int red = color.red >> 8, green = color.green >> 8, blue = color.blue >> 8;
	*channels = (struct channels){
		{red, green, blue}, MIN(red, MIN(green, blue)), MAX(red, MAX(green, blue))};
	return true;
}

uint32_t compose_ink(const struct composer *composer, int color)
{
	struct channels ink;
	if (!read_color(composer, color, &ink) || ink.most - ink.least < GREY_INK)
		return 0;
	return ink.of[0] << 16 | ink.of[1] << 8 | ink.of[2];
}

void compose_wash(struct composer *composer, struct rect rect, int color, enum shade shade)
{
	struct channels wash;
	if (!read_color(composer, color, &wash) || wash.least >= PAPER_WHITE)
		return;
	int chroma = wash.most - wash.least;
	struct piece *piece =
		compose_piece(composer, PIECE_FILL, rect, chroma < GREY_WASH ? SHADE_PANEL : shade);
	/* Only its hue is kept, to be laid thinly on a page of any brightness. */
	for (int i = 0; i < 3 && chroma >= GREY_WASH; i++)
		piece->tint = piece->tint << 8 | (wash.of[i] - wash.least) * 255 / chroma;
}

void compose_target(struct composer *composer, struct rect rect, int link, bool round)
{
	if (link == NO_REFERENCE)
		return;
	GArray *targets = composer->layout->targets;
	struct target target = {rect, link, round, (int)composer->layout->groups->len - 1};
	struct target *last =
		targets->len ? LAYOUT_ITEM(composer->layout, target, targets->len - 1) : NULL;
	/* Parts of one link that nearly touch are one target: a picture and its title, say. */
	if (last && last->link == link && !round &&
	    !rect_empty(rect_intersect(rect_grow(last->rect, ems(composer, 2)), rect)))
		last->rect = rect_union(last->rect, rect);
	else
		g_array_append_val(targets, target);
}

void compose_frame(struct composer *composer, const struct block *block, struct rect rect,
		   int height)
{
	struct layout *layout = composer->layout;
	struct frame frame = {(int)layout->pieces->len, block->media, rect.width, height};
	int link = compose_live_link(composer, block->link);
	/* A clip is its own link: a tap stops and starts it. */
	if (link == NO_REFERENCE &&
	    document_reference(layout->document, block->media)->kind == REFERENCE_CLIP)
		link = block->media;

	struct piece *piece = compose_piece(composer, PIECE_MEDIA, rect, SHADE_PANEL);
	piece->first = (int)layout->frames->len;
	piece->link = link;
	g_array_append_val(layout->frames, frame);
	compose_target(composer, rect, link, false);
}

struct bookmark compose_bookmark(const struct composer *composer)
{
	return (struct bookmark){composer->layout->pieces->len, composer->layout->targets->len};
}

void compose_move(struct composer *composer, struct bookmark from, struct bookmark to, int dx,
		  int dy)
{
	for (unsigned i = from.piece; i < to.piece; i++) {
		LAYOUT_ITEM(composer->layout, piece, i)->rect.x += dx;
		LAYOUT_ITEM(composer->layout, piece, i)->rect.y += dy;
	}
	for (unsigned i = from.target; i < to.target; i++) {
		LAYOUT_ITEM(composer->layout, target, i)->rect.x += dx;
		LAYOUT_ITEM(composer->layout, target, i)->rect.y += dy;
	}
}

int compose_live_link(const struct composer *composer, int link)
{
	if (link != NO_REFERENCE &&
	    document_reference(composer->layout->document, link)->kind == REFERENCE_BROKEN)
		return NO_REFERENCE;
	return link;
}

struct lane lane_mirror(struct lane part, struct lane whole, enum direction direction)
{
	if (direction == DIRECTION_RTL)
		part.x = 2 * whole.x + whole.width - part.x - part.width;
	return part;
}

int lane_align(struct lane lane, int width, enum alignment alignment, enum direction direction)
{
	if (alignment == ALIGN_CENTER)
		return lane.x + (lane.width - width) / 2;
	bool right = alignment == ALIGN_RIGHT ||
		     (alignment == (direction == DIRECTION_RTL ? ALIGN_START : ALIGN_END));
	return right ? lane.x + lane.width - width : lane.x;
}
