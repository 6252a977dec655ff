#include "base/spreadsheet.h"

#include <csv.h>
#include <string.h>

#include "base/text.h"

/* The likeliest to be meant comes first. */
static const char SEPARATORS[] = "\t;,";

/* Spreadsheets save many empty cells, which do not count towards a board's limits. */
enum { ROOM_FOR_EMPTY = 4 };

struct reading {
	GArray *rows;
	struct row row; /* with no cells until one is found */
	int line, cell_line, column, cell_count;
	bool whole; /* empty cells and rows are kept */
	int offset; /* of the byte being read */
};

static char *decode(const char *bytes, size_t size, struct error *error)
{
	g_autofree char *text = g_string_free(g_string_new_len(bytes, size), FALSE);
	text_from_utf16(&text, &size);
	int bad_line = text_unify(text, size);
	if (bad_line == 0)
		return g_steal_pointer(&text);
	error_set(error, "%d: this text is not UTF-8; save it again as \"CSV UTF-8\"", bad_line);
	return NULL;
}

/* 2 if the sign surely parts cells, and 1 if it may be punctuation: "tea, milk" or "2,50". */
static int weigh_sign(const char *line, const char *at)
{
	bool decimal = *at == ',' && at > line && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]);
	return *at != '\t' && (at[1] == ' ' || decimal) ? 1 : 2;
}

static int weigh_line(const char *line, char separator)
{
	int weight = 0;
	bool quoted = false;
	for (const char *at = line; *at && *at != '\n'; at++) {
		if (*at == '"')
			quoted = !quoted && (at == line || strchr("\t;,\"", at[-1]));
		else if (*at == separator && !quoted)
			weight = MAX(weight, weigh_sign(line, at));
	}
	return weight;
}

/* The one that parts the most lines. */
static char choose_separator(const char *text)
{
	char best = ',';
	int most = 0;
	for (const char *separator = SEPARATORS; *separator; separator++) {
		int weight = weigh_line(text, *separator);
		for (const char *end = text; (end = strchr(end, '\n'));)
			weight += weigh_line(++end, *separator);
		if (weight > most) {
			most = weight;
			best = *separator;
		}
	}
	return best;
}

/* Excel's first line, "sep=;", which it may have saved again in quotes or with empty cells. */
static char take_declared_separator(const char *text, int *start)
{
	const char *at = text + (*text == '"');
	if (g_ascii_strncasecmp(at, "sep=", 4) != 0 || !(g_ascii_ispunct(at[4]) || at[4] == '\t'))
		return '\0';
	char separator = at[4];
	const char *end = at + 5 + strspn(at + 5, "\"\t;, ");
	if (*end && *end != '\n')
		return '\0';
	*start = (int)(end - text) + (*end == '\n');
	return separator;
}

static void clear_cell(void *cell)
{
	g_free(((struct cell *)cell)->text);
}

static void clear_row(void *row)
{
	g_clear_pointer(&((struct row *)row)->cells, g_array_unref);
}

/* Without the space around it, of any kind. Other controls have no shape, and become spaces. */
static char *tidy(const char *bytes, size_t size)
{
	const char *end = bytes + size;
	while (bytes < end && g_unichar_isspace(g_utf8_get_char(bytes)))
		bytes = g_utf8_next_char(bytes);
	while (bytes < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
		end = g_utf8_prev_char(end);
	char *text = bytes < end ? g_strndup(bytes, end - bytes) : NULL;
	for (char *at = text; at && *at; at++)
		if (g_ascii_iscntrl(*at) && *at != '\n')
			*at = ' ';
	return text;
}

static void on_cell(void *bytes, size_t size, void *data)
{
	struct reading *reading = data;
	struct cell cell = {reading->column++, reading->offset,
			    reading->whole ? g_strndup(size ? bytes : "", size)
			    : size         ? tidy(bytes, size)
					   : NULL};
	if (cell.text && !reading->row.cells) {
		reading->row.line = reading->cell_line;
		reading->row.cells = g_array_new(FALSE, FALSE, sizeof cell);
		g_array_set_clear_func(reading->row.cells, clear_cell);
	}
	if (cell.text) {
		g_array_append_val(reading->row.cells, cell);
		reading->cell_count++;
	}
}

static void on_row(int ending G_GNUC_UNUSED, void *data)
{
	struct reading *reading = data;
	if (reading->whole && !reading->row.cells)
		on_cell(NULL, 0, reading);
	if (reading->row.cells)
		g_array_append_val(reading->rows, reading->row);
	reading->row = (struct row){.after_gap = !reading->row.cells};
	reading->column = 0;
}

static bool too_many(const struct reading *reading)
{
	int room = reading->whole ? ROOM_FOR_EMPTY : 1;
	return (int)reading->rows->len > room * MAX_SHEET_ROWS ||
	       reading->cell_count > room * MAX_SHEET_CELLS;
}

/* A byte at a time, to know the line, and to be strict only inside quotes: there a slip would
 * swallow the cells that follow, while outside them 12" is just a size. */
static bool feed(struct csv_parser *parser, const char *text, struct reading *reading)
{
	for (; text[reading->offset] && !too_many(reading);
	     reading->line += text[reading->offset++] == '\n') {
		if (!parser->quoted)
			reading->cell_line = reading->line;
		csv_set_opts(parser, CSV_REPALL_NL | (parser->quoted ? CSV_STRICT : 0));
		if (csv_parse(parser, text + reading->offset, 1, on_cell, on_row, reading) != 1)
			return false;
	}
	csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI);
	return too_many(reading) || csv_fini(parser, on_cell, on_row, reading) == 0;
}

static GArray *parse(const char *text, struct sheet_dialect dialect, bool whole,
		     struct error *error)
{
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct row));
	struct reading reading = {rows,
				  {.after_gap = dialect.start > 0},
				  1 + (dialect.start > 0),
				  .whole = whole,
				  .offset = dialect.start};
	struct csv_parser parser;

	g_array_set_clear_func(rows, clear_row);
	csv_init(&parser, 0);
	csv_set_delim(&parser, dialect.separator);
	csv_set_quote(&parser, dialect.quote);
	csv_set_blk_size(&parser, strlen(text) + 1);
	bool parsed = feed(&parser, text, &reading);
	csv_free(&parser);
	clear_row(&reading.row);

	if (!parsed)
		error_set(
			error,
			"%d: a cell starts with a quotation mark and does not end with one; put the whole cell in quotes, and double those inside it",
			reading.cell_line);
	else if (too_many(&reading))
		error_set(error, "%d: a board has at most %d rows and %d cells; split it",
			  reading.cell_line, MAX_SHEET_ROWS, MAX_SHEET_CELLS);
	return parsed && !too_many(&reading) ? g_steal_pointer(&rows) : NULL;
}

static GArray *read_rows(const char *text, bool tabs, bool whole, struct sheet_dialect *dialect,
			 struct error *error)
{
	*dialect = (struct sheet_dialect){.quote = '"'};
	dialect->separator = take_declared_separator(text, &dialect->start)
				     ?: tabs ? '\t'
					     : choose_separator(text);
	GArray *rows = parse(text, *dialect, whole, error);
	if (rows || dialect->separator != '\t')
		return rows;
	/* Between tabs Excel quotes cells, and Sheets never does. */
	dialect->quote = '\0';
	return parse(text, *dialect, whole, error);
}

static bool is_small(size_t size, struct error *error)
{
	return size <= MAX_SHEET_BYTES ||
	       error_set(error, "the board is larger than %d MB; split it", MAX_SHEET_BYTES >> 20);
}

GArray *spreadsheet_read(const char *bytes, size_t size, bool tabs, struct error *error)
{
	g_autofree char *text = is_small(size, error) ? decode(bytes, size, error) : NULL;
	return text ? read_rows(text, tabs, false, &(struct sheet_dialect){0}, error) : NULL;
}

GArray *spreadsheet_split(const char *text, bool tabs, struct sheet_dialect *dialect,
			  struct error *error)
{
	return is_small(strlen(text), error) ? read_rows(text, tabs, true, dialect, error) : NULL;
}
