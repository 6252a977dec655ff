/* A cause in words fit for a technician. Functions that take one fill it when they fail. */
#pragma once

#include <stdbool.h>

struct error {
	char text[768];
};

/* Part of a cause that may pass, and is no fault of the file that it names. */
#define ERROR_CROWDED "the other decoders leave"

/* Returns false, so that `return error_set(...)` ends a function. "%m" is errno's text. */
bool error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Puts context in front of the cause. Returns false. */
bool error_prefix(struct error *error, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
