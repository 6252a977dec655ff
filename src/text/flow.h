/* Blocks one under another (flow.c), and side by side (grid.c). */
#pragma once

#include "text/compose.h"

/* Each returns the bottom edge. */
int flow_blocks(struct composer *composer, const struct block *parent, struct lane lane, int top);
int flow_block(struct composer *composer, const struct block *block, struct lane lane, int top);

int grid_columns(struct composer *composer, const struct block *block, struct lane lane, int top);
int grid_table(struct composer *composer, const struct block *table, struct lane lane, int top);
