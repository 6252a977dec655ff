/* The dim blur of itself that stands around a picture which does not fill its frame. */
#pragma once

#include "base/geometry.h"
#include "base/image.h"

/* Sets every pixel of `canvas` outside `hole`, from the opaque `part` of `source`, enlarged to
 * cover the canvas. The two images may be one. */
void blur_around(struct image *canvas, struct rect hole, const struct image *source,
		 struct rect part);
