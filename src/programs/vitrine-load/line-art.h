/* Line art, made fit to lie over paint. */
#pragma once

#include "base/geometry.h"
#include "base/image.h"

/* Takes the paper out of `area` and leaves the ink, which looks the same over white as it did.
 * Lines that have no paper about them are left as they are. */
void line_art_lift(struct image *image, struct rect area);
