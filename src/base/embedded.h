/* Files built into the program: all of shaders/ and assets/admin/. */
#pragma once

#include <stddef.h>

struct embedded_file {
	const char *name;  /* from that folder on */
	const char *bytes; /* followed by a NUL */
	size_t size;
};

/* Each ends with an entry that has no name. */
extern const struct embedded_file embedded_shaders[], embedded_admin[];

const struct embedded_file *embedded_find(const struct embedded_file *files, const char *name);
