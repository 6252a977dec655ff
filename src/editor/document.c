#include "editor/document.h"

#include <string.h>

#include "base/charset.h"
#include "base/json-text.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/line-ends.h"
#include "editor/table.h"

#define HTML "html htm xhtml"
#define PAGES HTML " md markdown"
#define TABLES "csv tsv"
#define CODE "frag glsl fs fsh css js"

bool document_is_text(const char *path)
{
	return path_has_extension(path, PAGES " " TABLES " " CODE " ini txt srt vtt json") &&
	       !path_may_hold_passwords(path);
}

/* Makes UTF-8 of `bytes`, if they are in another encoding that the player takes for such a file.
 * Gives its name, to be freed, or NULL. */
static char *decode(GString *bytes, const char *path)
{
	g_autofree char *encoding = charset_of(bytes, path_has_extension(path, HTML));
	bool taken = encoding &&
		     (path_has_extension(path, PAGES) || g_str_has_prefix(encoding, "UTF-16"));
	return taken && charset_convert(bytes, encoding, "UTF-8") ? g_steal_pointer(&encoding)
								  : NULL;
}

/* In code, stray bytes can only be in comments, and are let be. */
static char *plain_text(const GString *decoded, const char *path, struct error *error)
{
	g_autofree char *text = g_memdup2(decoded->str, decoded->len + 1);
	int bad_line = text_unify(text, decoded->len);
	if (!bad_line)
		return g_steal_pointer(&text);
	if (path_has_extension(path, CODE) && strlen(decoded->str) == decoded->len)
		return g_utf8_make_valid(text, -1);
	error_set(error, "%s:%d: " TEXT_NOT_UTF8, path, bad_line);
	return NULL;
}

static GString *copy_of(const GString *bytes)
{
	return g_string_new_len(bytes->str, (gssize)bytes->len);
}

/* A table's causes may start with a line's number. */
static bool blame(const char *path, struct error *error)
{
	return error_prefix(error, "%s:%s", path, g_ascii_isdigit(error->text[0]) ? "" : " ");
}

json_t *document_read(const GString *bytes, const char *path, struct error *error)
{
	g_autoptr(GString) decoded = copy_of(bytes);
	g_free(decode(decoded, path));
	g_autofree char *text = plain_text(decoded, path, error);
	if (!text)
		return NULL;
	json_t *document = json_pack("{ss}", "text", text);
	if (!path_has_extension(path, TABLES))
		return document;
	struct error problem;
	json_t *rows = table_read(decoded->str, path_has_extension(path, "tsv"), &problem);
	if (!rows)
		blame(path, &problem);
	json_object_set_new(document, rows ? "rows" : "problem", rows ?: json_string(problem.text));
	return document;
}

static bool reads_as(const GString *bytes, const char *path, const char *meant)
{
	g_autoptr(GString) decoded = copy_of(bytes);
	g_free(decode(decoded, path));
	return decoded->len == strlen(meant) && g_str_equal(decoded->str, meant);
}

/* Reading it back finds both a character that was lost and a declaration that was changed. */
static void encode(GString *bytes, const char *path, const char *text, const char *encoding)
{
	g_string_assign(bytes, text);
	/* The player takes its settings in UTF-8 alone. */
	if (encoding && !path_is_ini(path))
		charset_convert(bytes, "UTF-8", encoding);
	if (reads_as(bytes, path, text))
		return;
	g_string_assign(bytes, g_str_has_prefix(text, TEXT_BOM) ? "" : TEXT_BOM);
	g_string_append(bytes, text);
}

bool document_edit(GString *bytes, const char *path, const json_t *edit, struct error *error)
{
	const char *op = json_need_text(edit, "op", error);
	if (!op)
		return blame(path, error);
	bool whole = g_str_equal(op, "write");
	if (!whole && !path_has_extension(path, TABLES))
		return error_set(error, "%s: no edit \"%.80s\" for such a file", path, op);
	g_autoptr(GString) decoded = copy_of(bytes);
	g_autofree char *encoding = decode(decoded, path), *old = plain_text(decoded, path, error);
	if (!old && !whole)
		return false;
	if (!old)
		g_string_truncate(decoded, 0);
	g_autofree char *changed =
		whole ? line_ends_restore(json_need_text(edit, "text", error), decoded)
		      : table_edit(decoded->str, path_has_extension(path, "tsv"), edit, error);
	if (!changed)
		return blame(path, error);
	if (!old || !g_str_equal(decoded->str, changed) || path_is_ini(path))
		encode(bytes, path, changed, encoding);
	return true;
}
