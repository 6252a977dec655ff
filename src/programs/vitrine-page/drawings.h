/* An <svg> within HTML, written out as a file of its own. */
#pragma once

#include "programs/vitrine-page/scribe.h"

/* Whether it shows anything, and is not only a store of shapes for others to use. */
bool drawing_shows(const GumboElement *svg);
/* `width` and `height` may be 0. Free the result. */
GString *drawing_write(struct scribe *scribe, const GumboElement *svg, float width, float height);
