/* Walks a tree of HTML elements and builds the document's blocks. */
#pragma once

#include "programs/vitrine-page/sheets.h"

/* As flat_write() gives it, or NULL if the page is past a limit. `sheets` is as for
 * sheets_gather(). */
GByteArray *reader_flatten(struct markup *markup, enum document_part part,
			   const struct sheet *sheets, struct error *error);
