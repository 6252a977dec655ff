/* Which elements a rule of CSS is for, on a page that nobody touches. */
#pragma once

#include "programs/vitrine-page/markup.h"

enum pseudo { PSEUDO_NONE, PSEUDO_BEFORE, PSEUDO_AFTER, PSEUDOS };

struct selector {
	struct test *tests;
	int count, specificity;
	enum pseudo pseudo;
	/* What any element that it matches has, in lower case: "#id", ".class", "tag" or "". */
	const char *key;
};

/* False for one that can never match. Else finish it; its strings are kept in `names`. */
bool selector_parse(struct selector *selector, const char *text, GStringChunk *names);
void selector_finish(struct selector *selector);
/* Takes its work from `steps`, and matches nothing once they are spent. */
bool selector_matches(const struct selector *selector, const GumboElement *element, long *steps);
