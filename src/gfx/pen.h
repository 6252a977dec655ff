/* Redraws a texture that covers the view in hatching, with lines along its edges if wanted. */
#pragma once

#include "base/param.h"
#include "gfx/gfx.h"

#define PARAM_PEN_SPACING \
	{ \
		"spacing", PARAM_INTEGER, NULL, \
			"Pixels between one layer's lines along a row, on a 1080p screen; left out, 7 for engraved lines and 10 for even ones.", \
			PARAM_PANEL, 4, 40, .label = "Line spacing" \
	}

/* The choices of a `lines` key. */
enum pen_lines { PEN_ENGRAVED, PEN_EVEN };
#define PEN_LINES_CHOICES PARAM_CHOICES("engraved", "even")

/* The tone of an engraved model where the light only grazes it. */
#define PEN_GRAZED 0.31f

enum { PEN_MOST_AREAS = 34 };

struct pen_style {
	enum pen_lines lines;
	int spacing; /* pixels at 1080p */
	float solid; /* the brightness below which the gaps between even lines are inked too */
	bool outline;
	bool traced; /* the outline is found by pen_trace(), which is cheaper for a small texture */
	bool cut_out; /* there is paper only where the texture has some blue; not with `traced` */
	struct color ink, paper;
	float brightness[3]; /* the weights of red, green and blue */
	float contrast[3];   /* how much a change in each counts towards an outline */
	/* Optional, and not with `traced` or `cut_out`: the map of gfx/levels.h, which turns
	 * brightness into tone. */
	const struct texture *map;
};

/* Zeroed means none. */
struct pen {
	struct pen_style style;
	struct texture tones;
	int period; /* of the pattern, in pixels */
	struct program *program;
	struct rect view;
	float reach; /* how many pixels away it reads */
};

/* That key's value, which is filled in if it was left out. */
int pen_spacing(struct value *value, enum pen_lines lines);
/* Replaces what `pen` held. `scale` is the view's. */
bool pen_init(struct pen *pen, struct gfx *gfx, const struct pen_style *style, struct rect view,
	      float scale, struct error *error);
void pen_finish(struct pen *pen, struct gfx *gfx);
/* For prepare(): fills `traced`, a target of the same size, for pen_draw(). Outside the areas it
 * is bare paper. */
void pen_trace(const struct pen *pen, struct gfx *gfx, const struct texture *texture,
	       const struct texture *traced, const struct rect *areas, int count);
/* Each sets every pixel of up to PEN_MOST_AREAS areas: from the texture, or to bare paper. */
void pen_draw(const struct pen *pen, struct gfx *gfx, const struct texture *texture,
	      const struct rect *areas, int count);
void pen_draw_blank(const struct pen *pen, struct gfx *gfx, const struct rect *areas, int count);
