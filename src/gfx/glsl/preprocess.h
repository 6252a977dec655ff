/* GLSL's preprocessor, with #include. It forgives what any host does: a macro may be defined
 * again, ## pastes, and an unknown name in an #if is 0. #line is ignored, so that every token is
 * known by the file and the line that hold it. */
#pragma once

#include "gfx/glsl/tokens.h"

struct glsl_file {
	const char *name; /* for messages */
	const char *text; /* with "\n" at the ends of its lines */
	const char *path; /* for the includer alone */
};

/* Finds what `from` includes by that name. The result outlives the tokens, and is the same for the
 * same file: each goes in just once. */
struct glsl_includer {
	const struct glsl_file *(*find)(void *data, const struct glsl_file *from,
					const char *written, struct error *error);
	void *data;
};

struct glsl_unit {
	GArray *tokens;
	GArray *extensions; /* the name in each #extension that is required or enabled... */
	GArray *behaviours; /* ...and which of those it is */
	GHashTable *asked;  /* the names that an #ifdef or a `defined` has asked about */
	GStringChunk *words;
};

/* Reads the files, up to a NULL, one after another. The unit needs finishing in any case, and after
 * a failure holds what came before it. `includer` may be zeroed. */
bool glsl_preprocess(struct glsl_unit *unit, const struct glsl_file *const *files,
		     struct glsl_includer includer, struct error *error);
void glsl_unit_finish(struct glsl_unit *unit);
#define auto_glsl_unit __attribute__((cleanup(glsl_unit_finish)))
