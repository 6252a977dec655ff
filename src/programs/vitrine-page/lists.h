/* Lists and their markers. Word and Google Docs nest theirs only by indenting them, and Word's
 * are mere paragraphs that begin with a typed marker. */
#pragma once

#include "programs/vitrine-page/scribe.h"

struct numbering {
	int next, step;
	const char *style; /* a `list-style-type`; NULL for bullets */
};

/* Each makes `context` that of what is within. `numbering` must last as long as that. */
void lists_open(struct scribe *scribe, const GumboElement *list, struct context *context,
		struct numbering *numbering);
/* `generated` is the text that a style sheet puts before it, or NULL. Returns whether that has
 * become the marker. */
bool lists_open_item(struct scribe *scribe, const GumboElement *item, struct context *context,
		     const char *generated);
/* Does nothing, and returns false, unless Word meant the paragraph as an item. */
bool lists_open_paragraph(struct scribe *scribe, const GumboElement *paragraph,
			  struct context *context);
/* An item that is in no list, with the text of `icon` as its marker. */
void lists_open_with_icon(struct scribe *scribe, const GumboElement *icon, struct context *context);
