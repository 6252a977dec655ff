/* Naming what a page has that the reader cannot show. */
#pragma once

#include "programs/vitrine-page/scribe.h"

/* For each element that a browser would show. Returns whether nothing of it can be. */
bool omissions_note(struct scribe *scribe, const GumboElement *element, struct context *context);
/* For an element that is not shown, such as a <meta>. */
void omissions_note_redirection(struct scribe *scribe, const GumboElement *element);
