#include "programs/vitrine-page/board.h"

#include <string.h>

#include "base/spreadsheet.h"
#include "base/text.h"

/* In characters. */
enum { FIGURE_LETTERS = 4, USUAL_TAG = 14, LONGEST_TAG = 26 };

/* They stand where a price or an hour would, and so do not make their row a header. */
static const char *const STAND_INS[] = {
	"free",    "closed",      "gratis", "gratuit", "gratuito", "frei", "kostenlos", "fermé",
	"cerrado", "geschlossen", "chiuso", "fechado", "gesloten", "無料", "免费",      "무료",
	"مجاني",   "مغلق",        "-",      "–",       "—",        NULL};

struct column {
	int in_file;
	int filled, figures, characters, longest;
	enum text_style style;
};

struct board {
	const struct row *rows;
	int row_count;
	int first, last; /* of the rows that have several cells */
	struct column columns[MAX_TABLE_COLUMNS];
	int column_count;
	struct document *document;
	struct block *block;
};

/* A number with at most a unit or a short word: "€4,50", "12 CHF", "from £5", "10am–5pm". */
static bool is_figure(const char *text)
{
	int digits = 0, letters = 0, length = 0;
	for (const char *at = text; *at; at = g_utf8_next_char(at), length++) {
		digits += g_unichar_isdigit(g_utf8_get_char(at));
		letters += g_unichar_isalpha(g_utf8_get_char(at));
	}
	if (length > LONGEST_FIGURE)
		return false;
	g_autofree char *folded = text_fold(text);
	return digits > 0 ? letters <= FIGURE_LETTERS : g_strv_contains(STAND_INS, folded);
}

/* Its place among the columns that are in use, or -1. */
static int column_of(const struct board *board, const struct cell *cell)
{
	for (int i = 0; i < board->column_count; i++)
		if (board->columns[i].in_file == cell->column)
			return i;
	return -1;
}

static bool add_column(struct board *board, const struct cell *cell)
{
	if (board->column_count == MAX_TABLE_COLUMNS)
		return false;
	int place = board->column_count++;
	for (; place > 0 && board->columns[place - 1].in_file > cell->column; place--)
		board->columns[place] = board->columns[place - 1];
	board->columns[place] = (struct column){cell->column};
	return true;
}

static bool has_figure(const struct row *row)
{
	for (unsigned i = 0; i < row->cells->len; i++)
		if (is_figure(row_cell(row, i)->text))
			return true;
	return false;
}

static bool is_labelled(const struct row *row)
{
	return row->cells->len > 1 && g_str_has_suffix(row_cell(row, 0)->text, ":");
}

/* The row of a header that has narrower rows above it, such as "Updated:, 1 May"; else 0. */
static int skip_preamble(const struct board *board)
{
	unsigned widest = 0;
	for (int i = 0; i + 1 < board->row_count; i++) {
		const struct row *row = &board->rows[i];
		bool labelled = is_labelled(row);
		if (row->cells->len == 1)
			continue;
		if ((has_figure(row) && !labelled) ||
		    row_cell(row, 0)->column > row_cell(&row[1], 0)->column)
			break;
		if (widest > 0 && row->cells->len > widest && !has_figure(row))
			return i;
		if (widest > 0 && !labelled)
			break;
		widest = MAX(widest, row->cells->len);
	}
	return 0;
}

static bool find_columns(struct board *board, struct error *error)
{
	board->first = board->row_count;
	for (int i = skip_preamble(board); i < board->row_count; i++) {
		const struct row *row = &board->rows[i];
		if (row->cells->len == 1)
			continue;
		board->first = MIN(board->first, i);
		board->last = i;
		for (unsigned j = 0; j < row->cells->len; j++)
			if (column_of(board, row_cell(row, j)) < 0 &&
			    !add_column(board, row_cell(row, j)))
				return error_set(error, "%d: a board has at most %d columns",
						 row->line, MAX_TABLE_COLUMNS);
	}
	return true;
}

/* A title, a section or a note. One cell further along is the rest of the item above. */
static bool stands_alone(const struct board *board, int index)
{
	const struct row *row = &board->rows[index];
	return index < board->first ||
	       (row->cells->len == 1 && column_of(board, row_cell(row, 0)) <= 0);
}

static void weigh_columns(struct board *board)
{
	/* The first row may be a header. */
	for (int i = board->first + (board->first < board->last); i <= board->last; i++) {
		const struct row *row = &board->rows[i];
		for (unsigned j = 0; j < row->cells->len && !stands_alone(board, i); j++) {
			const struct cell *cell = row_cell(row, j);
			struct column *column = &board->columns[column_of(board, cell)];
			int length = (int)g_utf8_strlen(cell->text, -1);
			column->filled++;
			column->figures += is_figure(cell->text);
			column->characters += length;
			column->longest = MAX(column->longest, length);
		}
	}
}

static void style_columns(struct board *board)
{
	bool named = false;
	for (struct column *column = board->columns; column < board->columns + board->column_count;
	     column++) {
		bool prose = column->longest > LONGEST_TAG ||
			     column->characters > USUAL_TAG * column->filled;
		if (column->figures > 0 && 2 * column->figures >= column->filled)
			column->style = STYLE_FIGURE;
		else
			column->style = !named ? STYLE_ITEM : prose ? STYLE_DETAIL : STYLE_TAG;
		named |= column->style == STYLE_ITEM;
	}
	if (!named)
		board->columns[0].style = STYLE_ITEM;
}

static bool rows_equal(const struct row *a, const struct row *b)
{
	bool equal = a->cells->len == b->cells->len;
	for (unsigned i = 0; equal && i < a->cells->len; i++)
		equal = g_str_equal(row_cell(a, i)->text, row_cell(b, i)->text);
	return equal;
}

/* A header has words where the rows below have figures. Further down, where one word may be "ask",
 * it takes two that differ, as in "Tea, Cup, Pot". */
static bool is_header(const struct board *board, int index)
{
	const struct row *row = &board->rows[index];
	const char *word = NULL;
	bool differ = false, figures = has_figure(row), priced = false;
	if (index >= board->last || row->cells->len == 1)
		return false;
	for (unsigned i = 0; i < row->cells->len; i++) {
		const struct cell *cell = row_cell(row, i);
		if (board->columns[column_of(board, cell)].style == STYLE_FIGURE &&
		    !is_figure(cell->text)) {
			differ |= word && !g_str_equal(word, cell->text);
			word = cell->text;
		}
	}
	if (index > board->first)
		return (differ && !figures) || (rows_equal(row, &board->rows[board->first]) &&
						is_header(board, board->first));
	for (int i = 0; i < board->column_count; i++)
		priced |= board->columns[i].style == STYLE_FIGURE;
	return word || column_of(board, row_cell(row, 0)) > 0 || !(priced || figures);
}

static void add_line(struct board *board, int index, enum text_style style)
{
	const struct row *row = &board->rows[index];
	g_autoptr(GString) line = g_string_new(row_cell(row, 0)->text);
	for (unsigned i = 1; i < row->cells->len; i++) {
		/* What stands beside a title goes under it. */
		if (style == STYLE_TITLE) {
			document_add_text(board->document, board->block, style, line->str,
					  NO_REFERENCE);
			g_string_truncate(line, 0);
			style = STYLE_SUBTITLE;
		}
		g_string_append_printf(line, "%s%s", line->len ? "  " : "", row_cell(row, i)->text);
	}
	document_add_text(board->document, board->block, style, line->str, NO_REFERENCE);
}

static void add_row(struct board *board, int index)
{
	const struct row *row = &board->rows[index];
	struct block *block = document_add_block(board->document, board->block, BLOCK_ROW);
	bool header = is_header(board, index);
	for (unsigned i = 0; i < row->cells->len; i++) {
		int column = MAX(0, column_of(board, row_cell(row, i)));
		enum text_style style = header ? STYLE_HEAD : board->columns[column].style;
		document_add_text(board->document, block, style, row_cell(row, i)->text,
				  NO_REFERENCE)
			->columns = column + 1;
	}
}

/* Of lone cells one under another, one names the section and the rest are notes. */
static int add_section(struct board *board, int from)
{
	int end = from, name = from;
	for (; end < board->row_count && stands_alone(board, end); end++)
		if (board->rows[end].after_gap)
			name = end;
	for (int i = from; i < end; i++)
		add_line(board, i,
			 end == board->row_count ? STYLE_FOOTNOTE
			 : i == name             ? STYLE_SECTION
						 : STYLE_DETAIL);
	return end;
}

/* Whether the line above the first row is one of several sections, and so no title. */
static bool opens_with_section(const struct board *board)
{
	for (int i = board->first + 1; i < board->last; i++)
		if (stands_alone(board, i) && !stands_alone(board, i + 1))
			return is_header(board, i + 1) == is_header(board, board->first);
	return false;
}

static void add_rows(struct board *board)
{
	bool listed = board->column_count == 0;
	int body = listed ? 1 : MAX(0, board->first - opens_with_section(board));
	board->block = document_add_block(board->document, board->document->body, BLOCK_BOARD);
	for (int i = 0; i < body; i++)
		add_line(board, i,
			 i == 0 && !is_labelled(board->rows) ? STYLE_TITLE : STYLE_SUBTITLE);
	for (int i = body; i < board->row_count;)
		if (!listed && stands_alone(board, i))
			i = add_section(board, i);
		else
			add_row(board, i++);
}

GByteArray *board_flatten(const char *bytes, size_t size, enum page_format format,
			  struct error *error)
{
	g_autoptr(GArray) rows = spreadsheet_read(bytes, size, format == FORMAT_TSV, error);
	if (!rows)
		return NULL;
	struct board board = {(const struct row *)rows->data, (int)rows->len};
	if (!find_columns(&board, error))
		return NULL;
	if (board.column_count > 0)
		weigh_columns(&board);
	style_columns(&board);

	board.document = document_create("");
	if (board.row_count > 0)
		add_rows(&board);
	GByteArray *flat = flat_write(board.document);
	document_destroy(board.document);
	return flat;
}
