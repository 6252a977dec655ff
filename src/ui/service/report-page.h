/* The report of `vitrine doctor`, the worst first, a screenful at a time. */
#pragma once

#include "ui/canvas.h"

/* Draws its checks from the place `first` on. Gives the place of the first that did not fit, or 0
 * if none is left. */
int report_page_compose(struct canvas *canvas, const json_t *report, int first, struct box area);
