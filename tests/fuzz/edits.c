/* A line of JSON, [PATH, EDIT, ...], and then the bytes of the file that those edits change. */
#include "base/member.h"
#include "base/path.h"
#include "editor/document.h"
#include "editor/line-ends.h"
#include "fuzz.h"
#include "show/ini-edit.h"

static bool is_op(const json_t *edit, const char *op)
{
	return !g_strcmp0(member_text_or_null(edit, "op"), op);
}

static bool has_value(const json_t *outline, const json_t *value)
{
	for (size_t i = 0; i < json_array_size(outline); i++) {
		const json_t *keys = json_object_get(json_array_get(outline, i), "keys");
		for (size_t j = 0; j < json_array_size(keys); j++)
			if (json_equal(json_object_get(json_array_get(keys, j), "value"), value))
				return true;
	}
	return false;
}

static void check_ini(const GString *old, const GString *file, const json_t *edit)
{
	json_auto_t *before = ini_outline(old), *after = ini_outline(file);
	const json_t *values = json_object_get(edit, "values");
	for (size_t i = 0; is_op(edit, "set") && i < json_array_size(values); i++)
		assert(has_value(after, json_array_get(values, i)));
	bool may_add_show = !json_is_string(json_object_get(edit, "section"));
	size_t added = json_array_size(after) - json_array_size(before);
	if (is_op(edit, "set") || is_op(edit, "move"))
		assert(added <= may_add_show);
	if (is_op(edit, "add"))
		assert(added <= 1);
}

static void check_document(const GString *file, const char *path, const json_t *edit)
{
	struct error error;
	json_auto_t *read = document_read(file, path, &error);
	assert(read);
	bool whole = is_op(edit, "write");
	if (!whole && !is_op(edit, "cell"))
		return;
	const json_t *row =
		json_array_get(json_object_get(read, "rows"), member_whole(edit, "row"));
	const json_t *found = whole ? json_object_get(read, "text")
				    : json_array_get(row, member_whole(edit, "column"));
	g_autofree char *meant =
		line_ends_unify(member_text_or_null(edit, whole ? "text" : "value"));
	assert(!g_strcmp0(json_string_value(found), meant));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const char *start = (const char *)bytes, *end = memchr(bytes, '\n', size);
	json_auto_t *script = end ? json_loadb(start, end - start, JSON_ALLOW_NUL, NULL) : NULL;
	const char *path = json_string_value(json_array_get(script, 0));
	if (!path)
		return 0;
	g_autoptr(GString) file = g_string_new_len(end + 1, start + size - end - 1);
	for (size_t i = 1; i < json_array_size(script); i++) {
		const json_t *edit = json_array_get(script, i);
		g_autoptr(GString) old = g_string_new_len(file->str, (gssize)file->len);
		struct error error = {0};
		bool by_line = path_is_ini(path) && !is_op(edit, "write");
		if (!(by_line ? ini_edit(file, edit, &error)
			      : document_edit(file, path, edit, &error))) {
			fuzz_expect_cause(&error);
			assert(g_string_equal(old, file));
		} else if (by_line) {
			check_ini(old, file, edit);
		} else {
			check_document(file, path, edit);
		}
	}
	return 0;
}
