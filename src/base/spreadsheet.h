/* The cells of a CSV or TSV file, as spreadsheets save them. */
#pragma once

#include <glib.h>

#include "base/error.h"

enum { MAX_SHEET_BYTES = 1 << 20, MAX_SHEET_ROWS = 5000, MAX_SHEET_CELLS = 40000 };

struct cell {
	int column; /* in the file, from 0 */
	int end;    /* where the separator or the line end after it lies in the text */
	char *text; /* never empty */
};

/* A row that has something in it. */
struct row {
	int line;
	bool after_gap; /* the row above it was empty */
	GArray *cells;  /* from left to right */
};

/* An array of struct row; or NULL, with a cause that may start with its line: "3: ...". With
 * `tabs`, nothing else can separate cells. */
GArray *spreadsheet_read(const char *bytes, size_t size, bool tabs, struct error *error);

struct sheet_dialect {
	char separator, quote; /* `quote` is 0 where none is special */
	int start;             /* of the rows, past a line that declares the separator */
};

/* The same for those who change a file, from unified text: it has every row and cell, empty or
 * not, and tidies none. A blank line has one cell. */
GArray *spreadsheet_split(const char *text, bool tabs, struct sheet_dialect *dialect,
			  struct error *error);

static inline const struct cell *row_cell(const struct row *row, unsigned index)
{
	return &g_array_index(row->cells, struct cell, index);
}
