/* Gives a shader the meaning that it has in WebGL, whatever compiles it: variables start at zero, a
 * function that ends without a value gives zero, and a global may start as any expression. Source
 * with mistakes in it is passed on for the compiler to find them. */
#pragma once

#include "gfx/glsl/tokens.h"

/* Every name that the rewriting and its callers make up begins so. */
#define GLSL_OURS "vitrine_"

struct glsl_rules {
	int version; /* of GLSL ES: 100, 300 or more */
	int turns;   /* that all of a pixel's loops share; 0 for no limit */
	/* An expression that stands for this varying, or NULL. */
	const char *(*varying)(const char *name);
	/* A uniform that is not fed keeps the value that it is declared with. */
	bool (*is_fed)(const char *name);
};

struct glsl_rewriting {
	GArray *tokens;
	GArray *setup; /* statements that must run first, and follow all of `tokens` */
	GHashTable
		*globals; /* for each variable, and each function with a body: its name's token */
	/* The first `out` variable, or NULL. It is now a plain global. */
	const char *output, *output_type;
	const struct glsl_token *unclosed; /* the name of a function with no end, or NULL */
};

/* The result points into `tokens` and `words`, and needs finishing in any case. A token of it may
 * hold many words. */
bool glsl_rewrite(struct glsl_rewriting *result, const GArray *tokens, GStringChunk *words,
		  const struct glsl_rules *rules, struct error *error);
void glsl_rewriting_finish(struct glsl_rewriting *result);
#define auto_glsl_rewriting __attribute__((cleanup(glsl_rewriting_finish)))
