/* Blocks one under another (flow.c), side by side (grid.c), as a table (table.c) or a price board
 * (board.c), and in type that fills the view (fit.c). */
#pragma once

#include "text/compose.h"

/* Each returns the bottom edge. */
int flow_blocks(struct composer *composer, const struct block *parent, struct lane lane, int top);
int flow_block(struct composer *composer, const struct block *block, struct lane lane, int top);

int grid_columns(struct composer *composer, const struct block *block, struct lane lane, int top);
int table_flow(struct composer *composer, const struct block *block, struct lane lane, int top);
int board_flow(struct composer *composer, const struct block *block, struct lane lane, int top);

/* The space between two blocks. `nested` ones stand closer than those of a page that scrolls. */
int flow_space(const struct composer *composer, const struct block *above,
	       const struct block *below, bool nested);
/* NULL if it does not fit in type of `least_em`. */
struct layout *fit_page(const struct document *document, const struct layout_spec *spec,
			float least_em);
