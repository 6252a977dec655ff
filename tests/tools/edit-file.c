/* Answers each line {path, bytes, edit} with {error, bytes, microseconds} and with what is then
 * read from the bytes, by the editor and by the player. Bytes are in base64; `edit` may be left
 * out. An `edit` of {base, theirs, ours} merges those texts, and gives `clashes`. */
#include <stdio.h>

#include "base/charset.h"
#include "base/member.h"
#include "base/path.h"
#include "base/spreadsheet.h"
#include "base/text.h"
#include "editor/document.h"
#include "show/ini-edit.h"
#include "show/ini-merge.h"
#include "show/language.h"

static json_t *describe_section(const struct show *show, const struct show_scene *section)
{
	json_t *keys = json_array();
	const struct entry *entry;
	for (unsigned i = 0; (entry = entry_at(section, i)); i++)
		json_array_append_new(keys, json_pack("[sssi]", entry->key, entry->language ?: "",
						      entry->text, entry->line));
	bool owned = section->is_zone && section->owner >= 0;
	return json_pack("{ss? si ss? sb so}", "name", section->name, "line", section->line,
			 "owner", owned ? show_scene(show, section->owner)->name : NULL, "zone",
			 section->is_zone, "keys", keys);
}

static json_t *played_show(const GString *bytes)
{
	static const struct layer_type *const none[] = {NULL};
	static const struct catalog catalog = {none, none};
	g_autofree char *text = g_memdup2(bytes->str, bytes->len + 1);
	if (text_unify(text, bytes->len))
		return json_null();
	const struct show *show = show_parse(text, "/", "show.ini", &catalog);
	json_t *sections = json_pack("[o]", describe_section(show, show->head));
	for (int i = 0; i < show_section_count(show); i++)
		json_array_append_new(sections, describe_section(show, show_scene(show, i)));
	show_unref(show);
	return sections;
}

static json_t *played_board(const GString *bytes, bool tabs)
{
	struct error error;
	g_autoptr(GArray) rows = spreadsheet_read(bytes->str, bytes->len, tabs, &error);
	json_t *board = rows ? json_array() : json_null();
	for (unsigned i = 0; rows && i < rows->len; i++) {
		const struct row *row = &g_array_index(rows, struct row, i);
		json_t *cells = json_array();
		for (unsigned j = 0; j < row->cells->len; j++)
			json_array_append_new(cells, json_pack("[is]", row_cell(row, j)->column,
							       row_cell(row, j)->text));
		json_array_append_new(board, cells);
	}
	return board;
}

static json_t *played_page(const GString *bytes, bool html)
{
	struct error error;
	g_autofree char *text =
		charset_decode(g_string_new_len(bytes->str, (gssize)bytes->len), html, &error);
	return text ? json_string(text) : json_null();
}

static json_t *answer(const json_t *request)
{
	const char *path = member_text_or_null(request, "path");
	const json_t *edit = json_object_get(request, "edit");
	gsize size;
	g_autofree guchar *given = g_base64_decode(member_text_or_null(request, "bytes"), &size);
	g_autoptr(GString) bytes = g_string_new_len((char *)given, (gssize)size);
	json_t *clashes = json_array();
	const char *base, *theirs, *ours;
	if (!json_unpack((json_t *)edit, "{ss ss ss}", "base", &base, "theirs", &theirs, "ours",
			 &ours)) {
		g_autofree char *merged = ini_merge(base, theirs, ours, clashes);
		g_string_assign(bytes, merged);
		edit = NULL;
	}
	bool ini = path_is_ini(path), is_line_edit = ini && !json_object_get(edit, "text");
	struct error error, unread;
	gint64 began = g_get_monotonic_time();
	bool done = !edit || (is_line_edit ? ini_edit(bytes, edit, &error)
					   : document_edit(bytes, path, edit, &error));
	json_int_t took = g_get_monotonic_time() - began;
	g_autofree char *encoded = g_base64_encode((guchar *)bytes->str, bytes->len);
	json_t *played = ini ? played_show(bytes)
			 : path_has_extension(path, "csv tsv")
				 ? played_board(bytes, path_has_extension(path, "tsv"))
				 : played_page(bytes, path_has_extension(path, "html"));
	return json_pack("{ss? ss sI so? so so so}", "error", done ? NULL : error.text, "bytes",
			 encoded, "microseconds", took, "outline", ini ? ini_outline(bytes) : NULL,
			 "read", document_read(bytes, path, &unread) ?: json_string(unread.text),
			 "played", played, "clashes", clashes);
}

int main(void)
{
	g_autofree char *line = NULL;
	for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
		json_auto_t *request = json_loads(line, JSON_ALLOW_NUL, NULL),
			    *reply = answer(request);
		g_autofree char *text = json_dumps(reply, 0);
		puts(text);
		fflush(stdout);
	}
	return 0;
}
