/* A finished drawing, on its way to the scene's album. */
#pragma once

#include "media/picture.h"
#include "media/saver.h"
#include "scenes/draw/sheet.h"

struct keepsake {
	struct sheet *sheet;
	struct picture *art; /* of the sheet's size, with its pixels kept; or NULL */
	struct color paper;
};

/* Takes over the sheet and the art, and fills in the rest of `saving`. A drawing in which no paint
 * shows is not saved. */
void keepsake_save(struct keepsake keepsake, struct saver *saver, struct saving saving);
