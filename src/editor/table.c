#include "editor/table.h"

#include <string.h>

#include "base/json-text.h"
#include "base/spreadsheet.h"
#include "base/text.h"
#include "editor/line-ends.h"

enum { MOST_PLACES = 10 * MAX_SHEET_CELLS };

struct field {
	const char *value;
	const char *written; /* as the file has it, or had it; or NULL */
	int length;
	bool is_new;
};

struct table {
	const char *text, *body; /* the rows begin past a BOM and a declared separator */
	struct sheet_dialect dialect;
	GArray *read;    /* holds the values */
	GPtrArray *rows; /* of arrays of struct field; each has one at least */
	GPtrArray *ends; /* each row's line end */
	const char *first_end;
	unsigned width;
	bool all_quoted, is_unended;
};

/* The player guesses a file's dialect from its text, so a change could sway it. These are the
 * means against that, the mildest first. */
enum { QUOTE_NEW = 1, QUOTE_QUOTES = 2, DECLARE = 4, ALL_MEANS = 7 };

static const struct field EMPTY = {""};

static struct field *field_at(const GArray *row, unsigned column)
{
	return &g_array_index(row, struct field, column);
}

/* With no `end`, it ends as the row above does. */
static GArray *insert_row(struct table *table, unsigned before, const char *end)
{
	if (!end)
		end = before > 0 ? table->ends->pdata[before - 1] : table->first_end;
	g_ptr_array_insert(table->ends, (int)before, (void *)end);
	GArray *row = g_array_new(false, false, sizeof(struct field));
	g_ptr_array_insert(table->rows, (int)before, row);
	return row;
}

static void fill(GArray *row, unsigned width)
{
	while (row->len < width)
		g_array_append_val(row, EMPTY);
}

static int margin_of(const struct field *field)
{
	int margin = 0;
	while (margin < field->length && strchr(" \t", field->written[margin]))
		margin++;
	return margin;
}

static bool is_quoted(const struct table *table, const struct field *field)
{
	int margin = margin_of(field);
	return margin < field->length && field->written[margin] == table->dialect.quote;
}

static void table_finish(struct table *table)
{
	g_clear_pointer(&table->read, g_array_unref);
	g_clear_pointer(&table->rows, g_ptr_array_unref);
	g_clear_pointer(&table->ends, g_ptr_array_unref);
}

#define CLEAN_TABLE __attribute__((cleanup(table_finish))) struct table

static const char *line_end_at(const char *at)
{
	return !*at ? NULL : *at == '\n' ? "\n" : at[1] == '\n' ? "\r\n" : "\r";
}

/* Past what is `count` bytes once its line ends are unified. */
static const char *skip(const char *at, int count)
{
	for (; count > 0 && *at; count--)
		at += 1 + (at[0] == '\r' && at[1] == '\n');
	return at;
}

static void find_fields(struct table *table)
{
	const char *at = table->body;
	int start = table->dialect.start, quoted = 0, bare = 0;
	for (unsigned i = 0; i < table->read->len; i++) {
		const struct row *read = &g_array_index(table->read, struct row, i);
		GArray *row = insert_row(table, i, NULL);
		const char *end = at;
		for (unsigned j = 0; j < read->cells->len; j++) {
			const struct cell *cell = row_cell(read, j);
			end = skip(at, cell->end - start);
			struct field field = {cell->text, at, (int)(end - at)};
			g_array_append_val(row, field);
			quoted += is_quoted(table, &field);
			bare += *field.value && !is_quoted(table, &field);
			start = cell->end + 1;
			at = skip(end, 1);
		}
		table->is_unended = !*end;
		if (*end)
			table->ends->pdata[i] = (void *)line_end_at(end);
		table->width = MAX(table->width, row->len);
	}
	table->all_quoted = quoted > 1 && bare == 0;
}

static bool table_init(struct table *table, const char *text, bool tabs, struct error *error)
{
	*table = (struct table){text,
				.first_end = line_end_at(text + strcspn(text, "\r\n")) ?: "\n"};
	const char *first = text + (g_str_has_prefix(text, TEXT_BOM) ? strlen(TEXT_BOM) : 0);
	g_autofree char *unified = line_ends_unify(first);
	if (!(table->read = spreadsheet_split(unified, tabs, &table->dialect, error)))
		return false;
	table->body = skip(first, table->dialect.start);
	table->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	table->ends = g_ptr_array_new();
	find_fields(table);
	return (size_t)table->width * table->rows->len <= MOST_PLACES ||
	       error_set(error,
			 "its %u rows of up to %u cells are more than the limit of %d in all",
			 table->rows->len, table->width, MOST_PLACES);
}

json_t *table_read(const char *text, bool tabs, struct error *error)
{
	CLEAN_TABLE table;
	if (!table_init(&table, text, tabs, error))
		return NULL;
	json_t *rows = json_array();
	json_auto_t *empty = json_string("");
	for (unsigned i = 0; i < table.rows->len; i++) {
		const GArray *row = table.rows->pdata[i];
		json_t *cells = json_array();
		for (unsigned j = 0; j < table.width; j++)
			json_array_append_new(cells, j < row->len
							     ? json_string(field_at(row, j)->value)
							     : json_incref(empty));
		json_array_append_new(rows, cells);
	}
	return rows;
}

static bool needs_quotes(const struct table *table, const struct field *field, int means)
{
	const char *value = field->value;
	if (!field->is_new)
		return means & QUOTE_QUOTES && *value == '"' && !is_quoted(table, field);
	if (means & QUOTE_NEW || is_quoted(table, field))
		return true;
	return *value && (table->all_quoted || strchr(value, table->dialect.separator) ||
			  strchr(value, '\n') || (table->dialect.quote && strchr(value, '"')) ||
			  strchr(" \t", value[0]) || strchr(" \t", value[strlen(value) - 1]));
}

static void append_field(GString *text, const struct table *table, const struct field *field,
			 const char *line_end, int means)
{
	bool quoted = needs_quotes(table, field, means);
	if (!quoted && !field->is_new) {
		g_string_append_len(text, field->written ?: "", field->length);
		return;
	}
	int margin = margin_of(field), end = field->length;
	while (end > margin && strchr(" \t", field->written[end - 1]))
		end--;
	g_autoptr(GString) value = g_string_new(field->value);
	g_string_replace(value, "\n", line_end, 0);
	if (quoted)
		g_string_replace(value, "\"", "\"\"", 0);
	const char *quote = quoted ? "\"" : "", *old = field->written ?: "";
	g_string_append_printf(text, "%.*s%s%s%s%.*s", margin, old, quote, value->str, quote,
			       field->length - end, old + end);
}

static char *write_table(const struct table *table, int means)
{
	GString *text = g_string_new_len(table->text, table->body - table->text);
	bool declares = means & DECLARE && table->dialect.start == 0;
	if (declares)
		g_string_append_printf(text, "sep=%c", table->dialect.separator);
	if (declares || (table->dialect.start > 0 && !strchr("\r\n", table->body[-1])))
		g_string_append(text, table->first_end);
	for (unsigned i = 0; i < table->rows->len; i++) {
		const GArray *row = table->rows->pdata[i];
		const char *end = table->ends->pdata[i];
		size_t start = text->len;
		for (unsigned j = 0; j < row->len; j++) {
			if (j > 0)
				g_string_append_c(text, table->dialect.separator);
			append_field(text, table, field_at(row, j), end, means);
		}
		bool is_blank =
			row->len == 1 && !text->str[start + strspn(text->str + start, " \t")];
		if (i + 1 < table->rows->len || !table->is_unended || is_blank)
			text_append_lines(text, end, strlen(end));
	}
	return g_string_free(text, false);
}

static bool reads_as(const char *text, bool tabs, const struct table *meant, struct error *error)
{
	CLEAN_TABLE table;
	if (!table_init(&table, text, tabs, error))
		return false;
	bool same = table.rows->len == meant->rows->len;
	for (unsigned i = 0; same && i < table.rows->len; i++) {
		const GArray *row = table.rows->pdata[i], *other = meant->rows->pdata[i];
		same = row->len == other->len;
		for (unsigned j = 0; same && j < row->len; j++)
			same = g_str_equal(field_at(row, j)->value, field_at(other, j)->value);
	}
	return same || error_set(error, "its separator and its quotes cannot hold that");
}

/* A row or a column; with `or_last`, the place before one or after them all. */
static bool need_index(const json_t *edit, const char *name, unsigned count, bool or_last,
		       unsigned *index, struct error *error)
{
	const json_t *given = json_object_get(edit, name);
	json_int_t number = json_is_integer(given)                       ? json_integer_value(given)
			    : or_last && (!given || json_is_null(given)) ? (json_int_t)count
									 : -1;
	*index = (unsigned)number;
	return (number >= 0 && number < (json_int_t)count + or_last) ||
	       error_set(error, "the edit's \"%s\" is not in the table", name);
}

static bool set_cell(struct table *table, const json_t *edit, const char *value,
		     struct error *error)
{
	unsigned row, column;
	if (!value || !need_index(edit, "row", table->rows->len, false, &row, error) ||
	    !need_index(edit, "column", table->width, false, &column, error))
		return false;
	GArray *fields = table->rows->pdata[row];
	if (g_str_equal(column < fields->len ? field_at(fields, column)->value : "", value))
		return true;
	fill(fields, column + 1);
	field_at(fields, column)->value = value;
	field_at(fields, column)->is_new = true;
	return true;
}

static bool add_row(struct table *table, const json_t *edit, struct error *error)
{
	unsigned before;
	if (!need_index(edit, "before", table->rows->len, true, &before, error))
		return false;
	fill(insert_row(table, before, NULL), MAX(table->width, 1));
	return true;
}

static bool remove_row(struct table *table, const json_t *edit, struct error *error)
{
	unsigned row;
	if (!need_index(edit, "row", table->rows->len, false, &row, error))
		return false;
	g_ptr_array_remove_index(table->rows, row);
	g_ptr_array_remove_index(table->ends, row);
	return true;
}

static bool move_row(struct table *table, const json_t *edit, struct error *error)
{
	unsigned row, before;
	if (!need_index(edit, "row", table->rows->len, false, &row, error) ||
	    !need_index(edit, "before", table->rows->len, true, &before, error))
		return false;
	int place = (int)(before - (before > row));
	g_ptr_array_insert(table->rows, place, g_ptr_array_steal_index(table->rows, row));
	g_ptr_array_insert(table->ends, place, g_ptr_array_steal_index(table->ends, row));
	return true;
}

static bool add_column(struct table *table, const json_t *edit, struct error *error)
{
	unsigned before;
	if (!need_index(edit, "before", table->width, true, &before, error))
		return false;
	if (table->rows->len == 0)
		insert_row(table, 0, NULL);
	for (unsigned i = 0; i < table->rows->len; i++) {
		GArray *row = table->rows->pdata[i];
		bool is_blank = row->len == 1 && !*field_at(row, 0)->value;
		if (row->len == table->width || (row->len > before && !is_blank))
			g_array_insert_val(row, before, EMPTY);
	}
	return true;
}

static bool remove_column(struct table *table, const json_t *edit, struct error *error)
{
	unsigned column;
	if (!need_index(edit, "column", table->width, false, &column, error))
		return false;
	if (table->width == 1)
		return error_set(error, "a table keeps one column at least");
	for (unsigned i = 0; i < table->rows->len; i++) {
		GArray *row = table->rows->pdata[i];
		if (row->len > column)
			fill(g_array_remove_index(row, column), 1);
	}
	return true;
}

static bool reshape(struct table *table, const char *op, const json_t *edit, struct error *error)
{
	static const struct {
		const char *name;
		bool (*apply)(struct table *, const json_t *, struct error *);
	} operations[] = {{"add-row", add_row},
			  {"remove-row", remove_row},
			  {"move-row", move_row},
			  {"add-column", add_column},
			  {"remove-column", remove_column}};
	for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
		if (g_str_equal(op, operations[i].name))
			return operations[i].apply(table, edit, error);
	return error_set(error, "no edit \"%.80s\"", op);
}

char *table_edit(const char *text, bool tabs, const json_t *edit, struct error *error)
{
	CLEAN_TABLE table;
	if (!table_init(&table, text, tabs, error))
		return NULL;
	const char *op = json_need_text(edit, "op", error);
	bool is_cell = !g_strcmp0(op, "cell");
	g_autofree char *value =
		is_cell ? line_ends_unify(json_need_text(edit, "value", error)) : NULL;
	if (!op ||
	    !(is_cell ? set_cell(&table, edit, value, error) : reshape(&table, op, edit, error)))
		return NULL;
	for (int means = 0; means <= ALL_MEANS; means++) {
		g_autofree char *changed = write_table(&table, means);
		if (reads_as(changed, tabs, &table, error))
			return g_steal_pointer(&changed);
	}
	return NULL;
}
