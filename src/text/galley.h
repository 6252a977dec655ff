/* Lines that were set in one long column, dealt out over several of about the same height. */
#pragma once

#include "text/compose.h"

struct galley {
	struct composer *composer;
	struct lane whole;
	struct lane lane; /* the first column, in which everything is set */
	int columns, gutter;
	enum direction direction;
	GArray *slugs;
};

/* Whether a column may begin with a slug. */
enum parting { PART_NEVER, PART_IF_NEEDED, PART_GLADLY };

/* Columns are at most `widest`, and stand in the middle of `lane`. */
void galley_init(struct galley *galley, struct composer *composer, struct lane lane, int columns,
		 int widest, enum direction direction);
/* Takes all that was set since `from`, which starts at y = 0, as one slug. */
void galley_add(struct galley *galley, struct bookmark from, int height, int space_above,
		enum parting parting);
/* How far a column lies from the first. */
int galley_offset(const struct galley *galley, int column);
/* Moves the slugs to their places, with up to `air` more between them in all. Frees the galley,
 * and returns the bottom edge. */
int galley_finish(struct galley *galley, int top, int air);
