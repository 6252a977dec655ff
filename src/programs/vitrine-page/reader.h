/* Walks a tree of HTML elements and builds the document's blocks. */
#pragma once

#include "programs/vitrine-page/markup.h"

/* As flat_write() gives it, or NULL if the page is past a limit. */
GByteArray *reader_flatten(struct markup *markup, enum document_part part, struct error *error);
