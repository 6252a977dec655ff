/* Blocks side by side: columns and tables. */
#include "text/flow.h"

/* In ems. */
static const float NARROWEST_COLUMN = 11, NARROWEST_CELL = 3.2f, LETTER_WIDTH = 0.56f;

/* Pictures in a row share it by their shapes, and so come out equally high. */
static float share_of(const struct composer *composer, const struct block *row,
		      const struct block *column)
{
	if (!row->gallery || column->first->kind != BLOCK_MEDIA)
		return 1;
	const struct reference *media =
		document_reference(composer->layout->document, column->first->media);
	return media->width > 0 ? clampf((float)media->width / (float)media->height, 0.5f, 2.5f)
				: 1;
}

int grid_columns(struct composer *composer, const struct block *block, struct lane lane, int top)
{
	int count = 0, gutter = ems(composer, 1.5f);
	float shares = 0;
	for (const struct block *column = block->first; column; column = column->next) {
		count += column->first != NULL;
		shares += column->first ? share_of(composer, block, column) : 0;
	}
	if (count == 0)
		return top;

	/* As many abreast as fit, evened out over the rows that this takes. */
	int most = MAX(1, (lane.width + gutter) / (ems(composer, NARROWEST_COLUMN) + gutter));
	int rows = (count + most - 1) / most, abreast = (count + rows - 1) / rows;
	/* Three cards on a portrait screen look better stacked than as two and one. */
	if (count == 3 && abreast == 2)
		abreast = 1;
	int room = lane.width - (abreast - 1) * gutter, bottom = top, placed = 0, x = lane.x;

	for (const struct block *column = block->first; column; column = column->next) {
		if (!column->first)
			continue;
		if (placed > 0 && placed % abreast == 0) {
			top = bottom + ems(composer, 2);
			x = lane.x;
		}
		struct lane own = {x, room / abreast};
		if (count == abreast)
			own.width = (int)((float)room * share_of(composer, block, column) / shares);
		x += own.width + gutter;
		placed++;
		int own_bottom =
			flow_block(composer, column, lane_mirror(own, lane, block->direction), top);
		bottom = MAX(bottom, own_bottom);
	}
	return bottom;
}

/* Steps through a table's cells, minding those that reach down from the rows above. */
struct table_walk {
	int row, column;
	int taken_until[MAX_TABLE_COLUMNS]; /* the first row in which each column is free again */
};

/* The cell's first column, or -1 if it does not fit. */
static int claim_columns(struct table_walk *walk, const struct block *cell, int *span)
{
	while (walk->column < MAX_TABLE_COLUMNS && walk->taken_until[walk->column] > walk->row)
		walk->column++;
	int first = walk->column;
	if (first == MAX_TABLE_COLUMNS)
		return -1;
	*span = MIN(cell->columns, MAX_TABLE_COLUMNS - first);
	while (walk->column < first + *span)
		walk->taken_until[walk->column++] = walk->row + cell->rows;
	return first;
}

struct table_columns {
	int count;
	float least[MAX_TABLE_COLUMNS], wanted[MAX_TABLE_COLUMNS]; /* in ems */
	int edges[MAX_TABLE_COLUMNS + 1];
};

/* From counts of letters: laying cells out to measure them would double at each nested table. */
static bool weigh_columns(const struct block *table, struct table_columns *columns)
{
	struct table_walk walk = {0};
	for (const struct block *row = table->first; row; row = row->next, walk.row++) {
		walk.column = 0;
		const struct block *cell = row->kind == BLOCK_ROW ? row->first : NULL;
		for (; cell; cell = cell->next) {
			int span, column = claim_columns(&walk, cell, &span);
			if (column < 0)
				return false;
			columns->count = MAX(columns->count, column + 1);
			bool pictured = cell->first && cell->first->kind == BLOCK_MEDIA;
			float least = LETTER_WIDTH * CLAMP(cell->longest_word, 2, 18) + 1;
			float wanted = LETTER_WIDTH * (pictured ? 20 : MIN(cell->length, 70)) + 1;
			columns->least[column] = fmaxf(columns->least[column], least / span);
			columns->wanted[column] = fmaxf(columns->wanted[column], wanted / span);
		}
	}
	return columns->count > 0;
}

static bool share_width(const struct composer *composer, struct table_columns *columns, int width)
{
	float room = width / composer->layout->em, least = 0, wanted = 0;
	if (room < NARROWEST_CELL * columns->count)
		return false;
	for (int i = 0; i < columns->count; i++) {
		columns->least[i] = fmaxf(columns->least[i], 2);
		columns->wanted[i] = fmaxf(columns->wanted[i], columns->least[i] + 0.1f);
		least += columns->least[i];
		wanted += columns->wanted[i];
	}
	float generosity = clampf((room - least) / (wanted - least), 0, 1);
	float total = mixf(least, wanted, generosity), edge = 0;
	for (int i = 0; i < columns->count; i++) {
		edge += mixf(columns->least[i], columns->wanted[i], generosity);
		columns->edges[i + 1] = (int)lroundf(width * edge / total);
	}
	return true;
}

static int flow_cells(struct composer *composer, const struct block *row, struct lane lane, int top,
		      const struct table_columns *columns, struct table_walk *walk,
		      enum direction direction)
{
	int bottom = top;
	for (const struct block *cell = row->first; cell; cell = cell->next) {
		int span = 1, first = claim_columns(walk, cell, &span);
		int end = MIN(first + span, columns->count);
		struct lane own = {lane.x + columns->edges[first],
				   columns->edges[end] - columns->edges[first]};
		if (end < columns->count)
			own.width -= MIN(ems(composer, 1), own.width / 4);
		int own_bottom = flow_block(composer, cell, lane_mirror(own, lane, direction), top);
		bottom = MAX(bottom, own_bottom);
	}
	return bottom;
}

int grid_table(struct composer *composer, const struct block *table, struct lane lane, int top)
{
	struct table_columns columns = {0};
	struct table_walk walk = {0};
	/* Where the columns cannot stand side by side, each row's cells are stacked. */
	bool abreast =
		weigh_columns(table, &columns) && share_width(composer, &columns, lane.width);
	int padding = ems(composer, 0.6f);

	for (const struct block *row = table->first; row; row = row->next, walk.row++) {
		walk.column = 0;
		top += row == table->first ? 0 : padding;
		compose_group(composer, false);
		composer->held_group++;
		if (abreast && row->kind == BLOCK_ROW)
			top = flow_cells(composer, row, lane, top, &columns, &walk,
					 table->direction);
		else
			top = flow_block(composer, row, lane, top);
		if (row->kind == BLOCK_ROW) {
			struct rect line = {lane.x, top + padding, lane.width, composer->hairline};
			compose_piece(composer, PIECE_FILL, line, SHADE_HAIRLINE);
			top = line.y + line.height;
		}
		composer->held_group--;
	}
	return top;
}
