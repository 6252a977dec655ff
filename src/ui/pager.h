/* Where a visitor is in a paged scene: a dot for each page, or for many a thumb on a track. */
#pragma once

#include "ui/canvas.h"

/* In the middle of a strip of this height above the view's floor. Nothing for a single page. */
void pager_put(struct canvas *canvas, int page, int pages, float strip);
/* As widget_warn(), for a page's caption. */
bool pager_warn(const struct canvas *canvas, const struct label *label, const char *text);
