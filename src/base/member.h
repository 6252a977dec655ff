/* Reading a JSON object that may be NULL, lack the member, or hold another type there. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

static inline const char *member_text_or_null(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static inline const char *member_text(const json_t *object, const char *key)
{
	return member_text_or_null(object, key) ?: "";
}

/* 0 for a number that is written with a point. */
static inline json_int_t member_whole(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

static inline double member_number(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

static inline bool member_is_true(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}
