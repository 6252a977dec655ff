/* Shows a sheet under its line art, drawing only the squares that have something in them. */
#pragma once

#include "media/picture.h"
#include "scenes/draw/sheet.h"

/* Zeroed means none. */
struct easel {
	struct sheet_shape shape;
	/* Writing to a texture waits for the frame that reads it, so two take turns. */
	struct texture shown, spare;
	int *spare_lacks, lacking;
	uint8_t *contents; /* for each square */
};

/* For a new sheet, whose changes it has yet to take. Replaces what `easel` held. */
bool easel_init(struct easel *easel, struct gfx *gfx, struct sheet_shape shape,
		struct error *error);
void easel_finish(struct easel *easel, struct gfx *gfx);
/* Of the sheet's size, and surveyed in squares. */
void easel_survey_art(struct easel *easel, const struct picture *art);
/* For prepare(). */
void easel_take_changes(struct easel *easel, struct gfx *gfx, struct sheet *sheet);
/* Over what is there, stretched to `place`. `art` may be NULL. */
void easel_draw(const struct easel *easel, struct gfx *gfx, const struct picture *art,
		struct box place);
