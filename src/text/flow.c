/* Blocks, one under another, and the page's own grid. */
#include "text/flow.h"

#include "text/typeset.h"

/* In ems. */
static const float MEASURE = 36, NARROWEST_INDENTED = 9, WIDTH_FOR_SIDE_HEADS = 46;
/* How much of a full or wide picture is out of sight, so that it can slide. */
static const float PARALLAX_SLACK = 0.14f;
/* In ems: on a fitted page, pictures grow and shrink with the type. */
static const float TALLEST_FITTED = 12;
/* Of readable type. Down to here, all of a page in small type is better than a part of it. */
static const float SMALLEST_FITTED = 0.6f;
/* Of the usual type: a board that may scroll shrinks this far first. */
static const float SMALLEST_BOARD = 0.7f;

static struct lane indent(const struct composer *composer, struct lane lane, int by,
			  enum direction direction)
{
	if (lane.width - by < ems(composer, NARROWEST_INDENTED))
		return lane;
	return (struct lane){lane_align(lane, lane.width - by, ALIGN_END, direction),
			     lane.width - by};
}

static struct text_options own_options(const struct composer *composer, const struct block *block)
{
	return (struct text_options){block->style,
				     composer->stacked ? ALIGN_START : block->alignment};
}

/* A fill that lies under what follows it, whose height is not yet known. */
static unsigned begin_backing(struct composer *composer, struct rect rect, enum shade shade)
{
	compose_piece(composer, PIECE_FILL, rect, shade);
	return composer->layout->pieces->len - 1;
}

static int end_backing(struct composer *composer, unsigned piece, int bottom)
{
	struct rect *rect = &LAYOUT_ITEM(composer->layout, piece, piece)->rect;
	rect->height = bottom - rect->y;
	return bottom;
}

static int flow_panel(struct composer *composer, const struct block *text, struct lane lane,
		      int top)
{
	int padding = MIN(ems(composer, 0.9f), lane.width / 8);
	unsigned panel =
		begin_backing(composer, (struct rect){lane.x, top, lane.width}, SHADE_PANEL);
	lane = (struct lane){lane.x + padding, lane.width - 2 * padding};
	int height =
		typeset(composer, text, lane, top + padding, own_options(composer, text)).height;
	return end_backing(composer, panel, top + height + 2 * padding);
}

static int flow_callout(struct composer *composer, const struct block *callout, struct lane lane,
			int top)
{
	int padding = MIN(ems(composer, 0.9f), lane.width / 8);
	struct rect rect = {lane.x, top, lane.width};
	unsigned panel = composer->layout->pieces->len;
	compose_wash(composer, rect, callout->wash, SHADE_PANEL);
	if (composer->layout->pieces->len == panel)
		begin_backing(composer, rect, SHADE_PANEL);
	lane = (struct lane){lane.x + padding, lane.width - 2 * padding};
	return end_backing(composer, panel,
			   flow_blocks(composer, callout, lane, top + padding) + padding);
}

static int flow_quote(struct composer *composer, const struct block *quote, struct lane lane,
		      int top)
{
	struct lane inner = indent(composer, lane, ems(composer, 1.2f), quote->direction);
	if (inner.width == lane.width)
		return flow_blocks(composer, quote, lane, top);
	int width = 3 * composer->hairline;
	struct rect bar = {lane_align(lane, width, ALIGN_START, quote->direction), top, width};
	unsigned piece = begin_backing(composer, bar, SHADE_ACCENT);
	return end_backing(composer, piece, flow_blocks(composer, quote, inner, top));
}

static int flow_item(struct composer *composer, const struct block *item, struct lane lane, int top,
		     const struct block *list)
{
	const struct block *widest = list->last && list->last->label ? list->last : item;
	int letters = MAX(widest->label ? widest->label->length : 1,
			  item->label ? item->label->length : 1);
	int gutter = ems(composer, 0.6f + 0.6f * letters);
	struct lane inner = indent(composer, lane, gutter, list->direction);
	int bottom = top;

	if (item->label) {
		struct lane beside = {lane_align(lane, gutter, ALIGN_START, list->direction),
				      gutter};
		struct block marker = *item->label;
		marker.direction = list->direction;
		marker.tall_script = item->first && item->first->tall_script;
		bottom += typeset(composer, &marker, beside, top, own_options(composer, &marker))
				  .height;
		if (inner.width == lane.width)
			top = bottom;
	}
	int text_bottom = flow_blocks(composer, item, inner, top);
	return MAX(bottom, text_bottom);
}

static int flow_list(struct composer *composer, const struct block *list, struct lane lane, int top)
{
	for (const struct block *item = list->first; item; item = item->next) {
		g_array_index(composer->layout->block_tops, int, item->index) = top;
		compose_group(composer, false);
		composer->held_group++;
		top = item->kind == BLOCK_ITEM ? flow_item(composer, item, lane, top, list)
					       : flow_block(composer, item, lane, top);
		composer->held_group--;
		top += item->next ? ems(composer, 0.4f) : 0;
	}
	return top;
}

/* A label in a pill, with its corner at the origin. Returns its rect. */
static struct rect flow_button(struct composer *composer, const struct block *label, int widest,
			       bool leading)
{
	struct layout *layout = composer->layout;
	int across = MIN(ems(composer, 1.25f), widest / 4), down = ems(composer, 0.72f);
	int link = compose_live_link(composer, label->link);
	unsigned first = layout->pieces->len;

	compose_piece(composer, PIECE_PILL, (struct rect){0}, SHADE_PANEL);
	struct setting text = typeset(composer, label, (struct lane){across, widest - 2 * across},
				      down, (struct text_options){STYLE_BUTTON, ALIGN_LEFT, true});
	struct rect rect = {0, 0, text.width + 2 * across, text.lines_height + 2 * down};
	LAYOUT_ITEM(layout, piece, first)->rect = rect;
	for (unsigned i = first; i < layout->pieces->len; i++) {
		struct piece *piece = LAYOUT_ITEM(layout, piece, i);
		piece->link = link;
		piece->hot_shade = i == first ? SHADE_ACCENT : SHADE_ON_ACCENT;
		if (link == NO_REFERENCE && i > first)
			piece->shade = SHADE_MUTED;
		else if (link != NO_REFERENCE && leading)
			piece->shade = i == first ? SHADE_TEXT : SHADE_BACKGROUND;
	}
	compose_target(composer, rect, link, true);
	return rect;
}

static int flow_buttons(struct composer *composer, const struct block *row, struct lane lane,
			int top)
{
	int gap = ems(composer, 0.6f), used = 0, height = 0;
	bool mirrored = row->direction == DIRECTION_RTL;
	struct bookmark line = compose_bookmark(composer);

	/* A line grows away from x = 0, and is aligned when it is full. */
	for (const struct block *label = row->first;; label = label->next) {
		struct bookmark start = compose_bookmark(composer);
		struct rect size = {0};
		if (label)
			size = flow_button(composer, label, lane.width, label == row->first);
		if (!label || (used > 0 && used + size.width > lane.width)) {
			int x = lane_align(lane, used - gap, row->alignment, row->direction);
			compose_move(composer, line, start, mirrored ? x + used - gap : x, top);
			if (!label)
				return top + height;
			top += height + gap;
			line = start;
			used = height = 0;
		}
		compose_move(composer, start, compose_bookmark(composer),
			     mirrored ? -used - size.width : used, 0);
		used += size.width + gap;
		height = MAX(height, size.height);
	}
}

static bool is_shown(const struct composer *composer, const struct block *block)
{
	return block->kind == BLOCK_MEDIA &&
	       document_reference(composer->layout->document, block->media)->width > 0;
}

static int flow_media(struct composer *composer, const struct block *block, struct lane lane,
		      int top)
{
	if (!is_shown(composer, block))
		return block->label ? flow_panel(composer, block->label, lane, top) : top;

	const struct reference *media =
		document_reference(composer->layout->document, block->media);
	float aspect = (float)media->width / (float)media->height;
	float room = (float)(composer->spec->height - composer->spec->header_height);
	struct rect rect = {lane.x, top, lane.width};
	float height;

	if (composer->spec->em > 0)
		room = TALLEST_FITTED * composer->layout->em;
	if (block->breadth == BREADTH_COLUMN) {
		/* A browser's pixel is a sixteenth of an em. */
		float own = block->asked_width    ? (float)block->asked_width
			    : block->asked_height ? (float)block->asked_height * aspect
						  : (float)media->width;
		float width = fminf((float)lane.width, own * composer->layout->em / 16);
		height = fminf(width / aspect, 0.9f * room);
		rect.width = MAX(1, (int)lroundf(height * aspect));
		rect.height = MAX(1, (int)lroundf(height));
		rect.x = lane_align(lane, rect.width, block->alignment, block->direction);
	} else {
		float slack = media->kind == REFERENCE_PICTURE ? 1 + PARALLAX_SLACK : 1;
		rect.height = MAX(1, (int)fminf(lane.width / aspect / slack, 0.92f * room));
		height = rect.height * slack;
	}
	compose_frame(composer, block, rect, MAX(rect.height, (int)height));
	return top + rect.height;
}

static int flow_whole(struct composer *composer, const struct block *block, struct lane lane,
		      int top)
{
	switch (block->kind) {
	case BLOCK_TEXT:
		if (block->style == STYLE_CODE)
			return flow_panel(composer, block, lane, top);
		return top +
		       typeset(composer, block, lane, top, own_options(composer, block)).height;
	case BLOCK_MEDIA:
		return flow_media(composer, block, lane, top);
	case BLOCK_RULE:
		compose_piece(composer, PIECE_FILL,
			      (struct rect){lane.x, top, lane.width, composer->hairline},
			      SHADE_HAIRLINE);
		return top + composer->hairline;
	case BLOCK_QUOTE:
		return (block->callout ? flow_callout : flow_quote)(composer, block, lane, top);
	case BLOCK_ITEM:
		return flow_item(composer, block, lane, top, block);
	default:
		return flow_buttons(composer, block, lane, top);
	}
}

int flow_block(struct composer *composer, const struct block *block, struct lane lane, int top)
{
	g_array_index(composer->layout->block_tops, int, block->index) = top;
	const struct block *board = block_board(composer->layout->document, block);
	if (board)
		return board_flow(composer, board, lane, top);
	switch (block->kind) {
	case BLOCK_FLOW:
	case BLOCK_ROW:
		return flow_blocks(composer, block, lane, top);
	case BLOCK_LIST:
		return flow_list(composer, block, lane, top);
	case BLOCK_COLUMNS:
		return grid_columns(composer, block, lane, top);
	case BLOCK_TABLE:
		return table_flow(composer, block, lane, top);
	default:
		compose_group(composer,
			      is_shown(composer, block) && block->breadth == BREADTH_COLUMN);
		composer->held_group++;
		top = flow_whole(composer, block, lane, top);
		composer->held_group--;
		return top;
	}
}

static bool is_text(const struct block *block, enum text_style style)
{
	return block && block->kind == BLOCK_TEXT && block->style == style;
}

/* In ems. */
static float space_around(const struct block *block, bool nested)
{
	switch (block->kind) {
	case BLOCK_MEDIA:
		return nested ? 1.1f : block->breadth == BREADTH_COLUMN ? 1.8f : 3;
	case BLOCK_RULE:
	case BLOCK_COLUMNS:
		return nested ? 1.2f : 2.8f;
	case BLOCK_QUOTE:
	case BLOCK_TABLE:
	case BLOCK_BUTTONS:
		return nested ? 1 : 1.6f;
	default:
		return nested ? 0.4f : 1.1f;
	}
}

int flow_space(const struct composer *composer, const struct block *above,
	       const struct block *below, bool nested)
{
	float after = above->text ? style_space_after(above->style) : space_around(above, nested);
	float before = below->text ? style_space_before(below->style) : space_around(below, nested);

	if (above->kind == BLOCK_MEDIA && (nested || is_text(below, STYLE_CAPTION)))
		return ems(composer, 1.05f);
	if (above->kind == BLOCK_RULE && !nested)
		return ems(composer, 2);
	if (is_text(above, STYLE_H6))
		return ems(composer, after);
	if (above->text && style_is_heading(above->style) && above->style != STYLE_H1)
		before = fminf(before, 1.3f);
	if (nested && below->kind == BLOCK_LIST)
		after = 0;
	return ems(composer, fmaxf(after, before));
}

int flow_blocks(struct composer *composer, const struct block *parent, struct lane lane, int top)
{
	for (const struct block *block = parent->first; block; block = block->next) {
		top = flow_block(composer, block, lane, top);
		top += block->next ? flow_space(composer, block, block->next, true) : 0;
	}
	return top;
}

/* On a wide screen, prose takes the last two thirds, and its headings stand in the first. */
struct page_grid {
	struct lane full, wide, column;
	struct lane side; /* of no width where there is no room for it */
};

static struct page_grid make_grid(const struct composer *composer, enum direction direction)
{
	int width = composer->spec->width, gutter = ems(composer, 1.5f);
	struct page_grid grid = {{0, width}, {composer->margin, width - 2 * composer->margin}};

	if (grid.wide.width >= ems(composer, WIDTH_FOR_SIDE_HEADS)) {
		grid.side.width = (grid.wide.width - 2 * gutter) / 3;
		grid.side.x = lane_align(grid.wide, grid.side.width, ALIGN_START, direction);
		grid.column = indent(composer, grid.wide, grid.side.width + gutter, direction);
	} else {
		grid.column.width = MIN(grid.wide.width, ems(composer, MEASURE));
		grid.column.x = lane_align(grid.wide, grid.column.width, ALIGN_START, direction);
	}
	return grid;
}

static int count_children(const struct block *block)
{
	int count = 0;
	for (const struct block *child = block ? block->first : NULL; child; child = child->next)
		count++;
	return count;
}

static bool is_wide(const struct composer *composer, const struct block *block)
{
	if (!block)
		return false;
	if (is_text(block, STYLE_H6))
		return is_text(block->next, STYLE_H1);
	if (is_text(block, STYLE_H2))
		return !is_text(block->next, STYLE_H2) && is_wide(composer, block->next);
	return is_text(block, STYLE_H1) || block->kind == BLOCK_COLUMNS ||
	       block->kind == BLOCK_BOARD || block->kind == BLOCK_RULE ||
	       (block->kind == BLOCK_TABLE &&
		MAX(count_children(block->first), count_children(block->last)) > 4) ||
	       (is_shown(composer, block) && block->breadth != BREADTH_COLUMN);
}

static bool stands_aside(const struct page_grid *grid, const struct block *block)
{
	return grid->side.width > 0 && is_text(block, STYLE_H2) && block->length <= 64 &&
	       block->alignment == ALIGN_START && block->next && !is_text(block->next, STYLE_H2);
}

static bool bleeds(const struct composer *composer, const struct block *block)
{
	return block && is_shown(composer, block) && block->breadth == BREADTH_FULL;
}

static struct lane choose_lane(const struct composer *composer, const struct page_grid *grid,
			       const struct block *block, const struct block *above)
{
	if (bleeds(composer, block))
		return grid->full;
	if (is_wide(composer, block))
		return grid->wide;
	struct lane lane = grid->column;
	if (block->alignment == ALIGN_CENTER)
		lane.x = lane_align(grid->wide, lane.width, ALIGN_CENTER, block->direction);
	else if (is_text(block, STYLE_CAPTION) && above && above->kind == BLOCK_MEDIA &&
		 is_wide(composer, above))
		lane.x = lane_align(grid->wide, lane.width, ALIGN_START, block->direction);
	return lane;
}

static struct layout *scrolling_page(const struct document *document,
				     const struct layout_spec *spec)
{
	struct composer composer;
	composer_init(&composer, document, spec);
	const struct block *body = document->body, *above = NULL;
	struct page_grid grid = make_grid(&composer, body->direction);
	int edge = MIN(ems(&composer, 3), spec->height / 12);
	int y = bleeds(&composer, body->first) ? 0 : edge, side_bottom = 0;

	for (const struct block *block = body->first; block; above = block, block = block->next) {
		bool wide = is_wide(&composer, block), aside = !wide && stands_aside(&grid, block);
		if (wide || aside || block->alignment == ALIGN_CENTER)
			y = MAX(y, side_bottom);
		if (above)
			y += stands_aside(&grid, above) && !is_wide(&composer, above)
				     ? ems(&composer, 0.55f)
				     : flow_space(&composer, above, block, false);
		if (aside)
			side_bottom = flow_block(&composer, block, grid.side, y);
		else
			y = flow_block(&composer, block,
				       choose_lane(&composer, &grid, block, above), y);
	}
	y = MAX(y, side_bottom);
	return composer_finish(&composer, bleeds(&composer, above) ? y : y + edge);
}

bool layout_would_fit(const struct document *document, const struct layout_spec *spec)
{
	return spec->fit || (document->body->first && document->body->first->kind == BLOCK_BOARD);
}

struct layout *layout_page(const struct document *document, const struct layout_spec *spec)
{
	float least = spec->fit ? fmaxf(1, SMALLEST_FITTED * layout_readable_em(spec))
				: SMALLEST_BOARD * layout_usual_em(spec);
	struct layout *fitted =
		layout_would_fit(document, spec) ? fit_page(document, spec, least) : NULL;
	return fitted ? fitted : scrolling_page(document, spec);
}
