/* A spreadsheet set as a price board: names with their descriptions beneath, and dots that lead to
 * the prices. */
#include "text/flow.h"
#include "text/galley.h"
#include "text/typeset.h"

/* In ems. */
static const float CELL_GAP = 1.1f, WIDEST_HEAD = 7, WIDEST_TAG = 12, USUAL_WIDTH = 30;
static const float NAME_WANTS = 11.5f, NAME_NEEDS = 7, NAME_BESIDE_ONE = 4, FEWEST_DOTS = 1.2f;

#define TEN(text) text text text text text text text text text text
static const char DOTS[] = TEN(TEN(" . ."));

struct column {
	enum text_style style; /* STYLE_BODY if it is not in use */
	const struct block *head;
	int width;
	bool beneath; /* under the name, for want of room or because it is prose */
	struct lane lane;
};

struct board {
	struct composer *composer;
	enum direction direction;
	struct column columns[MAX_TABLE_COLUMNS];
	int name, count; /* of the columns */
	int heads;       /* rows of them */
	bool titled_heads;
	bool dotted; /* else its rows are ruled */
	float dot_pitch;
	struct lane lane, beneath; /* the second for what stands under a name */
};

struct cells {
	const struct block *of[MAX_TABLE_COLUMNS];
};

static struct cells cells_of(const struct block *row)
{
	struct cells cells = {0};
	for (const struct block *cell = row->first; cell; cell = cell->next)
		if (cell->text && cell->columns <= MAX_TABLE_COLUMNS)
			cells.of[cell->columns - 1] = cell;
	return cells;
}

static bool is_head(const struct block *row)
{
	return row && row->first && row->first->style == STYLE_HEAD;
}

static bool is_unbroken(const struct block *cell)
{
	return cell->style == STYLE_FIGURE && cell->columns <= MAX_TABLE_COLUMNS &&
	       cell->length <= 2 * LONGEST_FIGURE &&
	       g_utf8_strlen(cell->text->str, -1) <= LONGEST_FIGURE;
}

/* What it would take on one line, or all that it may have. */
static int wanted_width(const struct board *board, const struct block *cell,
			const struct column *column)
{
	float most = cell->style == STYLE_ITEM   ? NAME_WANTS
		     : cell->style == STYLE_HEAD ? WIDEST_HEAD
						 : WIDEST_TAG;
	int limit = is_unbroken(cell) ? INT_MAX : ems(board->composer, most);
	if (column->width >= limit || cell->length > 2 * LONGEST_FIGURE)
		return limit;
	int width = typeset_width(board->composer, cell);
	return MIN(width, limit);
}

static void measure(struct board *board, const struct block *first)
{
	for (const struct block *row = first; row; row = row->next) {
		struct cells cells = cells_of(row);
		board->heads += is_head(row);
		for (int i = 0; i < MAX_TABLE_COLUMNS; i++) {
			struct column *column = &board->columns[i];
			const struct block *cell = cells.of[i];
			if (!cell)
				continue;
			board->count = MAX(board->count, i + 1);
			if (cell->style != STYLE_HEAD)
				column->style = cell->style;
			else if (!column->head)
				column->head = cell;
			if (cell->style == STYLE_ITEM)
				board->name = i;
			int width =
				cell->style == STYLE_DETAIL ? 0 : wanted_width(board, cell, column);
			column->width = MAX(column->width, width);
		}
	}
	for (int i = 0; i < board->count; i++)
		board->columns[i].beneath =
			i != board->name && board->columns[i].style == STYLE_DETAIL;
}

static bool is_beside(const struct board *board, int column)
{
	return column != board->name && !board->columns[column].beneath;
}

static int width_beside(const struct board *board)
{
	int width = 0;
	for (int i = 0; i < board->count; i++)
		if (is_beside(board, i))
			width += board->columns[i].width + ems(board->composer, CELL_GAP);
	return width;
}

/* Until the names have room, moves columns beneath them: words before figures, the last first. */
static void fold_columns(struct board *board)
{
	int wanted = board->columns[board->name].width, beside = 0;
	for (int i = 0; i < board->count; i++)
		beside += is_beside(board, i);
	board->composer->layout->cramped |= board->lane.width - width_beside(board) <
					    wanted + ems(board->composer, FEWEST_DOTS);

	for (int figures = 0; figures < 2; figures++) {
		for (int i = board->count; i-- > 0;) {
			int needed =
				ems(board->composer, beside > 1 ? NAME_NEEDS : NAME_BESIDE_ONE);
			if (board->lane.width - width_beside(board) >= MIN(wanted, needed))
				return;
			if (is_beside(board, i) &&
			    (board->columns[i].style == STYLE_FIGURE) == figures) {
				board->columns[i].beneath = true;
				beside--;
			}
		}
	}
}

static void place_columns(struct board *board)
{
	int next = board->name + 1, x = board->lane.x;
	struct lane under = board->lane;
	while (next < board->count && !is_beside(board, next))
		next++;
	board->dotted = next < board->count && board->columns[next].style == STYLE_FIGURE;
	board->columns[board->name].width = MAX(1, board->lane.width - width_beside(board));
	for (int i = 0; i < board->count; i++) {
		struct column *column = &board->columns[i];
		if (column->beneath)
			continue;
		column->lane =
			lane_mirror((struct lane){x, column->width}, board->lane, board->direction);
		/* Under prices, a description may run on as far as the last of them. */
		if (i <= board->name)
			under = (struct lane){x, column->width};
		else if (board->dotted)
			under.width = x - ems(board->composer, CELL_GAP) - under.x;
		x += column->width + ems(board->composer, CELL_GAP);
	}
	board->beneath = lane_mirror(under, board->lane, board->direction);
}

/* By the board's direction, whichever way the cell's own words run. */
static struct setting set_cell(const struct board *board, const struct block *cell,
			       struct lane lane, int top, bool at_end)
{
	bool right = at_end != (board->direction == DIRECTION_RTL);
	return typeset(
		board->composer, cell, lane, top,
		(struct text_options){
			cell->style, right ? ALIGN_RIGHT : ALIGN_LEFT,
			.unbroken = is_unbroken(cell),
			.may_overflow = is_unbroken(cell) &&
					lane.width < board->columns[cell->columns - 1].width});
}

/* The part of a lane that is left after `used`. */
static struct lane lane_after(const struct board *board, struct lane lane, int used)
{
	return (struct lane){lane_align(lane, lane.width - used, ALIGN_END, board->direction),
			     lane.width - used};
}

static struct setting set_on_baseline(const struct board *board, const struct block *cell,
				      struct lane lane, int baseline, bool at_end)
{
	struct bookmark from = compose_bookmark(board->composer);
	struct setting text = set_cell(board, cell, lane, 0, at_end);
	int drop = baseline - text.first_baseline;
	compose_move(board->composer, from, compose_bookmark(board->composer), 0, drop);
	text.height += drop;
	return text;
}

/* They end on a common grid, so that the dots of all rows stand under one another. */
static void add_dots(struct board *board, int after_name, int before_figure, int baseline)
{
	GString text = {(char *)DOTS, sizeof DOTS - 1};
	g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(struct span));
	g_array_append_val(spans, ((struct span){.link = NO_REFERENCE}));
	struct block dots = {BLOCK_TEXT, .direction = DIRECTION_LTR, .style = STYLE_DOTS,
			     .text = &text, .spans = spans};
	if (board->dot_pitch == 0)
		board->dot_pitch =
			fmaxf(1, 2.0f * typeset_width(board->composer, &dots) / text.len);

	int first = (int)ceilf(after_name / board->dot_pitch);
	int count = MIN((int)(before_figure / board->dot_pitch) - first, (int)text.len / 2);
	if (count < 2)
		return;
	text.str += text.len - 2 * count;
	text.len = 2 * count;
	set_on_baseline(board, &dots,
			lane_after(board, board->lane, (int)lroundf(first * board->dot_pitch)),
			baseline, false);
}

/* How far a lane's near edge is from the board's. */
static int distance_of(const struct board *board, struct lane lane)
{
	return lane_mirror(lane, board->lane, board->direction).x - board->lane.x;
}

/* A cell that has left its column takes its header along. */
static int set_beneath(const struct board *board, const struct block *cell,
		       const struct block *head, int top)
{
	struct lane lane = board->beneath;
	if (!head || cell->style == STYLE_DETAIL)
		return top + set_cell(board, cell, lane, top, false).height;
	int width = MIN(typeset_width(board->composer, head), lane.width / 2);
	struct setting value = set_cell(
		board, cell,
		lane_after(board, lane, MIN(width + ems(board->composer, 0.5f), lane.width - 1)),
		top, false);
	struct lane own = {lane_align(lane, width, ALIGN_START, board->direction), width};
	int bottom = set_on_baseline(board, head, own, value.first_baseline, false).height;
	return MAX(bottom, top + value.height);
}

/* The headers of prose follow the name's on its line, while there is room. */
static int set_heads_beneath(const struct board *board, const struct cells *cells,
			     struct setting name)
{
	struct lane lane = board->columns[board->name].lane;
	int bottom = name.height, used = name.last_width,
	    top = name.last_baseline - name.first_baseline;
	for (int i = 0; i < board->count; i++) {
		if (!cells->of[i] || board->columns[i].style != STYLE_DETAIL || i == board->name)
			continue;
		used += used > 0 ? ems(board->composer, CELL_GAP) : 0;
		if (used + typeset_width(board->composer, cells->of[i]) > lane.width) {
			used = 0;
			top = bottom;
		}
		struct setting text =
			set_cell(board, cells->of[i], lane_after(board, lane, used), top, false);
		used += text.width;
		bottom = MAX(bottom, top + text.height);
	}
	return bottom;
}

/* At y = 0. Returns its height. */
static int set_row(struct board *board, const struct block *row)
{
	struct composer *composer = board->composer;
	struct cells cells = cells_of(row);
	struct lane names = board->columns[board->name].lane;
	struct setting name = {0};
	compose_group(composer, false);
	if (cells.of[board->name]) {
		/* Where headers differ, as "Tea, Cup, Pot", each also opens a section. */
		struct block cell = *cells.of[board->name];
		if (is_head(row) && board->titled_heads)
			cell.style = STYLE_SECTION;
		name = board->count > 1 ? set_cell(board, &cell, names, 0, false)
					: typeset(composer, &cell, names, 0,
						  (struct text_options){cell.style, ALIGN_CENTER});
	}

	int bottom = name.height;
	bool led = !board->dotted || is_head(row) || name.height == 0 || composer->spec->sketch;
	for (int i = 0; i < board->count; i++) {
		const struct column *column = &board->columns[i];
		if (!cells.of[i] || !is_beside(board, i))
			continue;
		bool figure = column->style == STYLE_FIGURE,
		     dots_to = i > board->name && board->dotted;
		int baseline = dots_to ? name.last_baseline : name.first_baseline;
		struct setting text =
			baseline ? set_on_baseline(board, cells.of[i], column->lane, baseline,
						   figure)
				 : set_cell(board, cells.of[i], column->lane, 0, figure);
		bottom = MAX(bottom, text.height);
		if (dots_to && !led)
			add_dots(board,
				 distance_of(board, names) + name.last_width + ems(composer, 0.1f),
				 distance_of(board, column->lane) - ems(composer, 0.35f) +
					 (figure ? column->width - text.width : 0),
				 baseline);
		led |= dots_to;
	}

	int y = is_head(row)    ? set_heads_beneath(board, &cells, name)
		: board->dotted ? bottom
				: name.height;
	for (int i = 0; i < board->count && !is_head(row); i++)
		if (cells.of[i] && board->columns[i].beneath)
			y = set_beneath(board, cells.of[i], board->columns[i].head, y);
	return MAX(bottom, y);
}

static int add_rule(const struct board *board, int top)
{
	struct composer *composer = board->composer;
	compose_piece(composer, PIECE_FILL,
		      (struct rect){board->lane.x, top, board->lane.width, composer->hairline},
		      SHADE_HAIRLINE);
	return top + composer->hairline;
}

static bool is_item(const struct block *block)
{
	return block && !block->text && !is_head(block);
}

/* A row, a section's name or a note, at y = 0. Returns its height. */
static int set_entry(struct board *board, const struct block *block)
{
	if (block->text) {
		compose_group(board->composer, false);
		return set_cell(board, block, board->lane, 0, false).height;
	}
	int height = set_row(board, block);
	if (is_head(block))
		return add_rule(board, height + ems(board->composer, 0.25f));
	if (!board->dotted && board->count > 1 && is_item(block->next))
		return add_rule(board, height + ems(board->composer, 0.45f));
	return height;
}

static bool opens_section(const struct block *block, const struct block *above)
{
	return block->text ? block->style == STYLE_SECTION : is_head(block) && is_item(above);
}

static void add_entry(struct board *board, struct galley *galley, const struct block *block,
		      const struct block *above)
{
	struct bookmark from = compose_bookmark(board->composer);
	bool opens = opens_section(block, above);
	bool named = is_item(block) && cells_of(block).of[board->name];
	float space = opens ? 1.2f : named || is_head(block) ? 0.45f : 0.1f;
	int height = set_entry(board, block);
	/* Where headers differ, figures that began a column would have none to say what they are.
	 */
	bool headless = board->heads > 1 && !is_head(block) && !(opens && is_head(block->next));
	galley_add(galley, from, height, ems(board->composer, space),
		   headless                  ? PART_NEVER
		   : opens                   ? PART_GLADLY
		   : named && is_item(above) ? PART_IF_NEEDED
					     : PART_NEVER);
}

/* A title's or a footnote's lines, across all the columns. Moves `block` past them. */
static int set_across(const struct board *board, const struct block **block, struct lane lane,
		      int top, bool own_page)
{
	for (; *block && (*block)->text && (*block)->style >= STYLE_TITLE;
	     *block = (*block)->next) {
		enum text_style style = (*block)->style;
		struct text_options options = {style == STYLE_TITLE && !own_page ? STYLE_H3 : style,
					       own_page                            ? ALIGN_CENTER
					       : board->direction == DIRECTION_RTL ? ALIGN_RIGHT
										   : ALIGN_LEFT};
		compose_group(board->composer, false);
		top += typeset(board->composer, *block, lane, top, options).height +
		       ems(board->composer, style_space_after(style));
	}
	return top;
}

static int set_title(const struct board *board, const struct block **block, struct lane lane,
		     int top, bool own_page)
{
	struct composer *composer = board->composer;
	int bottom = set_across(board, block, lane, top, own_page);
	if (bottom == top || !*block || !own_page)
		return bottom;
	struct rect bar = {0, bottom + ems(composer, 0.35f), MIN(ems(composer, 2.4f), lane.width),
			   2 * composer->hairline};
	bar.x = lane_align(lane, bar.width, ALIGN_CENTER, board->direction);
	compose_piece(composer, PIECE_FILL, bar, SHADE_ACCENT);
	return bar.y + bar.height + ems(composer, 1.1f);
}

/* Whether its headers begin with different words. */
static bool has_titled_heads(const struct board *board, const struct block *first)
{
	const struct block *head = board->columns[board->name].head;
	for (const struct block *row = first; row && head; row = row->next) {
		const struct block *cell = is_head(row) ? cells_of(row).of[board->name] : NULL;
		if (cell && !g_string_equal(cell->text, head->text))
			return true;
	}
	return false;
}

int board_flow(struct composer *composer, const struct block *block, struct lane lane, int top)
{
	const struct layout_spec *spec = composer->spec;
	bool own_page = block == composer->layout->document->body->first;
	struct board board = {composer, block->direction};
	struct galley galley;

	measure(&board, block->first);
	board.titled_heads = has_titled_heads(&board, block->first);
	int widest =
		MAX(ems(composer, USUAL_WIDTH), width_beside(&board) + ems(composer, NAME_WANTS));
	galley_init(&galley, composer, lane, MAX(1, composer->board_columns),
		    own_page ? widest : INT_MAX, board.direction);
	board.lane = galley.lane;
	fold_columns(&board);
	place_columns(&board);

	const struct block *above = NULL;
	block = block->first;
	top = set_title(&board, &block, galley.whole, top, own_page);
	/* The one header stands over every column. */
	if (is_head(block) && board.heads == 1) {
		int height = 0;
		for (int column = 0; column < galley.columns; column++) {
			struct bookmark from = compose_bookmark(composer);
			height = set_entry(&board, block);
			compose_move(composer, from, compose_bookmark(composer),
				     galley_offset(&galley, column), top);
		}
		top += height + ems(composer, 0.7f);
		block = block->next;
	}
	for (;
	     block && !(block->text && block->style >= STYLE_TITLE) && !compose_abandoned(composer);
	     above = block, block = block->next)
		add_entry(&board, &galley, block, above);
	top = galley_finish(&galley, top, spec->air);
	return block ? set_across(&board, &block, galley.whole, top + ems(composer, 1.3f), own_page)
		     : top;
}
