/* The cells of a CSV or TSV file, as spreadsheets save them. */
#pragma once

#include "base/error.h"
#include "text/document.h"

enum { MAX_SHEET_BYTES = 1 << 20, MAX_SHEET_ROWS = 5000, MAX_SHEET_CELLS = 40000 };

struct cell {
	int column; /* in the file, from 0 */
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

static inline const struct cell *row_cell(const struct row *row, unsigned index)
{
	return &g_array_index(row->cells, struct cell, index);
}
