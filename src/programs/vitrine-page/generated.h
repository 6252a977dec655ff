/* The text that style sheets put before and after elements, and the counters that they number by.
 */
#pragma once

#include "programs/vitrine-page/styles.h"

/* Those in scope, the innermost last. */
struct counters {
	struct counter {
		const char *name; /* interned */
		int value, depth;
	} all[64];
	int count;
};

/* Call it for each element that is shown, in order. */
void counters_step(struct counters *counters, const struct declared *css, int depth);
/* NULL if there is none; "" if it is only drawn. Free with g_free(). */
char *generated_text(struct counters *counters, struct styles *styles, const GumboElement *element,
		     enum pseudo pseudo, int depth);
/* As a `list-style-type` has it, which may be NULL. */
void generated_append_number(GString *text, int number, const char *style);
