/* A picture in fewer bytes, for a GPU that is short of memory bandwidth: 16 bits a pixel, and a
 * small texture of what those leave out. Flat and smooth areas keep their colours; elsewhere a
 * channel is out by about four levels at the most. */
#pragma once

#include "gfx/lens.h"

/* Zeroed means none. */
struct packed {
	struct texture coarse;
	struct texture rest;       /* for each 2x2 pixels */
	struct texture draft_rest; /* for all of them */
	bool draft;
	struct color background_rest;
};

/* Whether this GPU gains by it, and can work it out. */
bool packed_is_worthwhile(const struct gfx *gfx);
/* Builds what the functions below need, to be seen through `lens`. */
void packed_load(struct gfx *gfx, const struct lens *lens);
void packed_finish(struct packed *packed, struct gfx *gfx);

/* Packs a part of `source`, which it makes smooth. */
bool packed_copy(struct packed *packed, struct gfx *gfx, struct texture *source, struct rect area,
		 struct error *error);
/* A draft is drawn straight into `coarse`, over `background`, which this changes to suit. That
 * colour comes out exact; `dither`, to be held meanwhile, keeps pictures from banding. */
bool packed_begin_draft(struct packed *packed, struct gfx *gfx, struct rect view,
			struct color *background, struct lens *dither, struct error *error);
/* For a shader besides "copy" that may draw into a draft. */
void packed_load_dither(struct gfx *gfx, const char *shader);

void packed_draw(const struct packed *packed, struct gfx *gfx);
