#include "programs/vitrine-fleet/bounded.h"

#include <glib.h>

json_t *bounded_text(const json_t *value, size_t most_bytes)
{
	const char *text = json_string_value(value);
	if (!text)
		return NULL;
	const char *end;
	g_utf8_validate_len(text, strnlen(text, most_bytes), &end);
	g_autofree char *line = g_strndup(text, end - text);
	for (char *letter = line; *letter; letter++)
		if (g_ascii_iscntrl(*letter))
			*letter = ' ';
	return json_sprintf("%s%s", line, *end ? "…" : "");
}

json_t *bounded_list(const json_t *value, size_t most, size_t most_bytes)
{
	json_t *list = json_is_array(value) ? json_array() : NULL;
	for (size_t i = 0; i < MIN(json_array_size(value), most); i++)
		json_array_append_new(list, bounded_text(json_array_get(value, i), most_bytes));
	return list;
}
