/* Blocks side by side, in columns. */
#include "text/flow.h"

/* In ems. */
static const float NARROWEST_COLUMN = 11;

/* Pictures in a row share it by their shapes, and so come out equally high. */
static float share_of(const struct composer *composer, const struct block *row,
		      const struct block *column)
{
	if (!row->gallery || column->first->kind != BLOCK_MEDIA)
		return 1;
	const struct reference *media =
		document_reference(composer->layout->document, column->first->media);
	return media->width > 0 ? clampf((float)media->width / (float)media->height, 0.5f, 2.5f)
				: 1;
}

int grid_columns(struct composer *composer, const struct block *block, struct lane lane, int top)
{
	int count = 0, gutter = ems(composer, 1.5f);
	float shares = 0;
	for (const struct block *column = block->first; column; column = column->next) {
		count += column->first != NULL;
		shares += column->first ? share_of(composer, block, column) : 0;
	}
	if (count == 0)
		return top;

	/* As many abreast as fit, evened out over the rows that this takes. */
	int most = MAX(1, (lane.width + gutter) / (ems(composer, NARROWEST_COLUMN) + gutter));
	int rows = (count + most - 1) / most, abreast = (count + rows - 1) / rows;
	/* Three cards on a portrait screen look better stacked than as two and one. */
	if (count == 3 && abreast == 2)
		abreast = 1;
	int room = lane.width - (abreast - 1) * gutter, bottom = top, placed = 0, x = lane.x;

	for (const struct block *column = block->first; column; column = column->next) {
		if (!column->first)
			continue;
		if (placed > 0 && placed % abreast == 0) {
			top = bottom + ems(composer, 2);
			x = lane.x;
		}
		struct lane own = {x, room / abreast};
		if (count == abreast)
			own.width = (int)((float)room * share_of(composer, block, column) / shares);
		x += own.width + gutter;
		placed++;
		int own_bottom =
			flow_block(composer, column, lane_mirror(own, lane, block->direction), top);
		bottom = MAX(bottom, own_bottom);
	}
	return bottom;
}
