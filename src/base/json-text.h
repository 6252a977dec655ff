/* Text in a request, as C can hold it. */
#pragma once

#include <jansson.h>
#include <string.h>

#include "base/error.h"

/* NULL for anything but a string with no NUL in it. */
static inline const char *json_text(const json_t *value)
{
	const char *text = json_string_value(value);
	return text && strlen(text) == json_string_length(value) ? text : NULL;
}

static inline const char *json_need_text(const json_t *edit, const char *field, struct error *error)
{
	const char *text = json_text(json_object_get(edit, field));
	if (!text)
		error_set(error, "the edit needs text as its \"%s\"", field);
	return text;
}
