/* The style sheets of a page, in the order in which it gives them. */
#pragma once

#include "programs/vitrine-page/scribe.h"

/* The file of one of the page's REFERENCE_SHEETs. */
struct sheet {
	int ordinal;
	const char *bytes;
	size_t size;
};

/* Adds them to the scribe's styles, and a reference for each that is a file. `files` ends with one
 * of no bytes. Returns whether the page links to one that is not among those. */
bool sheets_gather(struct scribe *scribe, const struct sheet *files);
