/* Arrays as a glTF stores them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum component {
	COMPONENT_BYTE = 5120,
	COMPONENT_UNSIGNED_BYTE,
	COMPONENT_SHORT,
	COMPONENT_UNSIGNED_SHORT,
	COMPONENT_UNSIGNED_INT = 5125,
	COMPONENT_FLOAT,
};

/* Rows of such numbers. */
struct rows {
	const uint8_t *bytes; /* NULL if all are zero */
	size_t count, stride;
	enum component component;
};
