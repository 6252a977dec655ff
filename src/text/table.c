/* Tables. No word or figure is broken: where the columns do not fit, the type shrinks a little, and
 * past that each row's cells are stacked, beside the heads of their columns. */
#include <string.h>

#include "text/flow.h"
#include "text/typeset.h"

enum { MOST_COLUMNS = 128, MOST_HEAD_ROWS = 3 };
/* What is repeated on each stacked row must be short, in characters. */
enum { LONGEST_REPEATED = 100, REPEATED_COLUMNS = 3, REPEATED_HEADS = 7 };

/* In ems. */
static const float LETTER_WIDTH = 0.56f, CELL_GAP = 1, CELL_PADDING = 0.6f, NARROWEST_CELL = 1,
		   NARROWEST_PROSE = 6, NARROWEST_PICTURE = 2.5f, WIDEST_HEAD = 12;
static const float SMALLEST_TYPE = 0.7f, ROOMY = 0.75f;

struct column {
	float least, wanted; /* in ems, with the gap */
	const struct block *heads[MOST_HEAD_ROWS];
	bool filled; /* it has a cell of its own below the heads */

	const struct block *cell; /* the last to take it, which may reach down from a row above */
	int free_from;            /* the first row in which it is free again */
};

struct table {
	struct composer *composer;
	const struct block *block;
	struct lane lane;
	int count, head_rows;
	bool overfull, shaded, tight;
	bool roughly; /* its words are given more than they need, and not measured */
	float head_least, head_wanted, cell_least; /* of any column, for stacking */
	struct column columns[MOST_COLUMNS];
	int edges[MOST_COLUMNS + 1];
	int row, column; /* where the next cell goes */
};

static const struct block *row_from(const struct block *block)
{
	while (block && block->kind != BLOCK_ROW)
		block = block->next;
	return block;
}

static void rewind_table(struct table *table)
{
	table->row = table->column = 0;
	for (int i = 0; i < MOST_COLUMNS; i++)
		table->columns[i].free_from = 0;
}

static void end_row(struct table *table)
{
	table->row++;
	table->column = 0;
}

/* The cell's first column, or -1 if there is none left. `table->column` is then past its last. */
static int claim_columns(struct table *table, const struct block *cell)
{
	while (table->column < MOST_COLUMNS && table->columns[table->column].free_from > table->row)
		table->column++;
	int first = table->column;
	for (; table->column < MIN(first + cell->columns, MOST_COLUMNS); table->column++) {
		table->columns[table->column].cell = cell;
		table->columns[table->column].free_from = table->row + cell->rows;
	}
	return first < MOST_COLUMNS ? first : -1;
}

/* A table within is only estimated: measuring it would be done again at each level. */
static float least_of(const struct table *table, const struct block *block)
{
	if (block->text)
		return typeset_least_ems(table->composer, block, table->roughly);
	if (block->kind == BLOCK_MEDIA)
		return NARROWEST_PICTURE;
	if (block->kind == BLOCK_TABLE)
		return LETTER_WIDTH * MIN(block->longest_word, LONGEST_FIGURE);
	float least = 0;
	for (const struct block *child = block->first; child; child = child->next)
		least = fmaxf(least, least_of(table, child));
	return block->kind == BLOCK_BUTTONS ? least + 2.5f : least;
}

struct look {
	int cells, plain, numbers; /* that have text; and of those */
	bool unfit;                /* to be repeated */
};

static bool is_bold(const struct block *block)
{
	return block->text && (style_is_heading(block->style) ||
			       g_array_index(block->spans, struct span, 0).marks & MARK_BOLD);
}

static struct look look_of(const struct block *row)
{
	struct look look = {0};
	for (const struct block *cell = row ? row->first : NULL; cell; cell = cell->next) {
		const struct block *text = cell->first;
		look.unfit |=
			text && (cell->length > LONGEST_REPEATED || !text->text ||
				 (text->next && (text->next != cell->last || !text->next->text)));
		if (!text || !text->text || cell->length == 0)
			continue;
		look.cells++;
		look.plain += !is_bold(text) || !is_bold(cell->last);
		look.numbers += strpbrk(text->text->str, "0123456789") != NULL;
	}
	return look;
}

/* Word processors mark no heads: theirs are bold, or at least words over numbers. */
static int count_head_rows(const struct block *table)
{
	const struct block *first = row_from(table->first), *row = first;
	int count = 0;
	for (; row && row_from(row->next) && count < MOST_HEAD_ROWS; row = row_from(row->next)) {
		struct look look = look_of(row);
		bool over_numbers = row == first && look.numbers == 0 &&
				    look_of(row_from(row->next)).numbers > 0;
		if (look.unfit || look.cells == 0 || (look.plain > 0 && !over_numbers))
			break;
		count++;
	}
	return count;
}

static void weigh_cell(struct table *table, const struct block *cell, int first)
{
	bool pictured = cell->first && cell->first->kind == BLOCK_MEDIA;
	bool heads = table->row < table->head_rows;
	float span = (float)(table->column - first), unbroken = least_of(table, cell);
	float wanted = LETTER_WIDTH * (pictured ? 20 : MIN(cell->length, 70));
	/* A sentence is not set a word to a line. */
	float least = fmaxf(unbroken, clampf(wanted / 4, NARROWEST_CELL, NARROWEST_PROSE));

	for (int i = first; i < table->column; i++) {
		struct column *column = &table->columns[i];
		column->least = fmaxf(column->least, (least + CELL_GAP) / span);
		column->wanted = fmaxf(column->wanted, (wanted + CELL_GAP) / span);
		if (heads && cell->length > 0)
			column->heads[table->row] = cell;
	}
	table->shaded |= cell->wash > 0;
	table->count = MAX(table->count, first + 1);
	table->columns[first].filled |= !heads && cell->first && cell->columns == 1;
	if (heads) {
		table->head_least = fmaxf(table->head_least, unbroken);
		table->head_wanted = fmaxf(table->head_wanted, wanted);
	} else {
		table->cell_least = fmaxf(table->cell_least, least);
	}
}

static void weigh(struct table *table)
{
	for (const struct block *row = row_from(table->block->first);
	     row && !compose_abandoned(table->composer);
	     row = row_from(row->next), end_row(table)) {
		for (const struct block *cell = row->first; cell; cell = cell->next) {
			int first = claim_columns(table, cell);
			table->overfull |= first < 0;
			if (first >= 0)
				weigh_cell(table, cell, first);
		}
	}
	rewind_table(table);
}

/* Returns the size of type in which the columns stand abreast, or 0 if they cannot. */
static float share_width(struct table *table)
{
	const struct layout *layout = table->composer->layout;
	float least = 0, wanted = 0, room = (float)table->lane.width / layout->em + CELL_GAP;
	for (struct column *column = table->columns; column < table->columns + MOST_COLUMNS;
	     column++) {
		/* A span past the last column wants its room in that one. */
		struct column *own = MIN(column, table->columns + table->count - 1);
		column->wanted = fmaxf(column->wanted, 1.01f * column->least);
		least += column->least;
		wanted += column->wanted;
		if (own != column) {
			own->least += column->least;
			own->wanted += column->wanted;
		}
	}
	/* Type comes in half pixels, so its widths do not quite follow its size. */
	float em =
		room >= least ? layout->em : 0.97f * (float)table->lane.width / (least - CELL_GAP);
	float smallest =
		fmaxf(SMALLEST_TYPE * layout->em, layout_readable_em(table->composer->spec));
	if (em < layout->em && (em < smallest || table->composer->tables > 1))
		return 0;

	table->tight = least > ROOMY * room;
	float generosity = clampf((room - least) / (wanted - least), 0, 1);
	float total = mixf(least, wanted, generosity), edge = 0;
	for (int i = 0; i < table->count; i++) {
		edge += mixf(table->columns[i].least, table->columns[i].wanted, generosity);
		table->edges[i + 1] =
			(int)lroundf(((float)table->lane.width + CELL_GAP * em) * edge / total);
	}
	return em;
}

static struct lane part_of(const struct table *table, int from, int to)
{
	return lane_mirror((struct lane){table->lane.x + from, MAX(1, to - from)}, table->lane,
			   table->block->direction);
}

static int flow_abreast(struct table *table, const struct block *row, int top)
{
	struct composer *composer = table->composer;
	int bottom = top, gap = (int)(CELL_GAP * composer->layout->em), count = 0;
	int padding = ems(composer, CELL_PADDING);
	unsigned washes[MOST_COLUMNS];
	for (const struct block *cell = row->first; cell; cell = cell->next) {
		int first = claim_columns(table, cell), end = MIN(table->column, table->count);
		struct lane lane = part_of(table, table->edges[first], table->edges[end] - gap);
		washes[count] = composer->layout->pieces->len;
		compose_wash(composer,
			     (struct rect){lane.x - gap / 2, top - padding, lane.width + gap},
			     cell->wash, SHADE_PANEL);
		count += composer->layout->pieces->len > washes[count];
		int own_bottom = flow_block(composer, cell, lane, top);
		bottom = MAX(bottom, own_bottom);
	}
	while (count-- > 0)
		LAYOUT_ITEM(composer->layout, piece, washes[count])->rect.height =
			bottom - top + 2 * padding;
	return bottom;
}

/* Where the heads of a stacked table end, or 0 if they must stand above their cells. */
static int width_of_heads(const struct table *table)
{
	float room = (float)table->lane.width / table->composer->layout->em - CELL_GAP;
	float most = fminf(fminf(room / 2, WIDEST_HEAD), room - table->cell_least);
	float width = fmaxf(table->head_least, fminf(table->head_wanted, most));
	return width + table->cell_least <= room ? ems(table->composer, width) : 0;
}

static int flow_labelled(struct table *table, const struct block *cell, int column, int top)
{
	struct composer *composer = table->composer;
	int heads = width_of_heads(table), bottom = top;
	struct lane lane = heads ? part_of(table, 0, heads) : table->lane;

	int end = MIN(column + MIN(cell->columns, REPEATED_HEADS), table->count);
	for (int at = column; at < end && column >= 0; at++) {
		const struct column *own = &table->columns[at];
		for (int i = 0; i < table->head_rows; i++)
			if (own->heads[i] && (at == column || own[-1].heads[i] != own->heads[i]))
				bottom = flow_block(composer, own->heads[i], lane, bottom);
	}
	if (heads && bottom > top)
		lane = part_of(table, heads + ems(composer, CELL_GAP), table->lane.width);
	else
		lane = table->lane;
	top = heads ? top : bottom;
	int own_bottom = flow_block(composer, cell, lane, top);
	compose_wash(composer, (struct rect){lane.x, top, lane.width, own_bottom - top}, cell->wash,
		     SHADE_PANEL);
	return MAX(bottom, own_bottom);
}

static bool spans_all(const struct table *table, const struct block *cell)
{
	return table->count > 1 && cell->columns >= table->count;
}

static int flow_stacked(struct table *table, const struct block *row, int top)
{
	int bottom = top, space = ems(table->composer, 0.25f);
	/* A day or a room that spans rows is said again in each. */
	for (int i = 0; i < REPEATED_COLUMNS && row->first; i++) {
		const struct column *column = &table->columns[i];
		const struct block *cell = column->free_from > table->row ? column->cell : NULL;
		if (cell && (i == 0 || column[-1].cell != cell) && cell->first &&
		    cell->first->text && cell->first == cell->last &&
		    cell->length <= LONGEST_REPEATED && table->row > table->head_rows)
			top = (bottom = flow_labelled(table, cell, i, top)) + space;
	}
	for (const struct block *cell = row->first; cell; cell = cell->next) {
		int first = claim_columns(table, cell);
		bool bare = table->row < table->head_rows || spans_all(table, cell);
		if (cell->first)
			top = (bottom = flow_labelled(table, cell, bare ? -1 : first, top)) + space;
	}
	return bottom;
}

/* Whether each head will be seen beside some cell, and so needs no row of its own. */
static bool heads_are_used(const struct table *table)
{
	for (int i = 0; i < table->count; i++)
		if (!table->columns[i].filled)
			return false;
	return !table->overfull;
}

static int flow_rows(struct table *table, bool abreast, int top)
{
	struct composer *composer = table->composer;
	int padding = ems(composer, CELL_PADDING), first_top = top;
	int overhang = abreast && table->shaded ? ems(composer, CELL_GAP) / 2 : 0;

	for (const struct block *row = table->block->first; row && !compose_abandoned(composer);
	     row = row->next) {
		bool is_row = row->kind == BLOCK_ROW;
		if (is_row && !abreast && table->row < table->head_rows && heads_are_used(table)) {
			end_row(table);
			continue;
		}
		top += top > first_top ? padding : 0;
		compose_group(composer, false);
		composer->held_group++;
		if (is_row) {
			top = (abreast ? flow_abreast : flow_stacked)(table, row, top) + padding;
			compose_piece(composer, PIECE_FILL,
				      (struct rect){table->lane.x - overhang, top,
						    table->lane.width + 2 * overhang,
						    composer->hairline},
				      SHADE_HAIRLINE);
			top += composer->hairline;
			end_row(table);
		} else {
			top = flow_block(composer, row, table->lane, top);
		}
		composer->held_group--;
	}
	return top;
}

/* Returns as share_width() does. */
static float plan(struct table *table, struct composer *composer, const struct block *block,
		  struct lane lane, bool roughly)
{
	*table = (struct table){composer, block, lane, .head_rows = count_head_rows(block),
				.roughly = roughly};
	weigh(table);
	return table->count > 0 && !table->overfull ? share_width(table) : 0;
}

int table_flow(struct composer *composer, const struct block *block, struct lane lane, int top)
{
	g_autofree struct table *table = g_new(struct table, 1);
	struct layout *layout = composer->layout;
	float usual = layout->em;

	composer->tables++;
	float em = plan(table, composer, block, lane, true);
	if (em < usual || table->tight)
		em = plan(table, composer, block, lane, false);
	layout->cramped |= table->count > 0 && em < usual;
	bool stacked = composer->stacked;
	composer->stacked = em == 0;
	layout->em = em > 0 ? em : usual;
	top = flow_rows(table, em > 0, top);
	layout->em = usual;
	composer->stacked = stacked;
	composer->tables--;
	return top;
}
