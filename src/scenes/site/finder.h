/* Finding the files that a page names, and those that it holds within itself. All of it blocks. */
#pragma once

#include "base/error.h"
#include "text/flat.h"

struct finder;

/* `path` is the page's own. Both must outlive it. */
struct finder *finder_create(const char *folder, const char *path);
/* Pictures that came as the document's attachments can be opened only until then. Takes NULL. */
void finder_destroy(struct finder *finder);

/* Gives the reference its path and its true kind; or makes it REFERENCE_BROKEN, and says why. */
bool finder_find(struct finder *finder, const struct document *document, enum document_part part,
		 struct reference *reference, struct error *error);
/* Fills in the request's `sheets`, and adds their paths to `paths`. */
void finder_list_sheets(struct finder *finder, const struct document *document,
			struct page_request *request, GPtrArray *paths);
