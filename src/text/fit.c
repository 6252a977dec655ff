/* A page in the largest type at which all of it is in view. */
#include "text/flow.h"
#include "text/galley.h"

enum { MOST_COLUMNS = 4, HALVINGS = 8, LAST_STEPS = 8 };

/* Sizes are tried by stretching the page around type of this one, for which the fonts are loaded
 * only once. */
static const float SKETCH_EM = 32;
/* In ems. */
static const float NARROWEST_PAGE = 11, LOWEST_PAGE = 2.5f, NARROWEST_COLUMN = 15,
		   WIDEST_PROSE = 40;
/* One more column has to earn its place, and all the more once the type is large. */
static const float GAIN_OF_A_COLUMN = 1.08f, GAIN_WHEN_LARGE = 1.5f, LARGE = 1.4f;
static const float LAST_STEP = 0.98f;

struct size {
	float em;
	int columns;
};

static int room_of(const struct layout_spec *spec)
{
	return MAX(1, spec->height - spec->header_height - spec->covered_height);
}

static int count_boards(const struct document *document)
{
	int count = 0;
	for (const struct block *block = document->body->first; block; block = block->next)
		count += block_board(document, block) != NULL;
	return count;
}

static bool is_heading(const struct block *block)
{
	return block && block->text && style_is_heading(block->style);
}

static bool heads_page(const struct block *block)
{
	return block && block->text &&
	       (block->style == STYLE_H1 || block->style == STYLE_LEAD || block->style == STYLE_H6);
}

static int space_above(const struct composer *composer, const struct block *above,
		       const struct block *block)
{
	return above ? MIN(flow_space(composer, above, block, true), ems(composer, 1.4f)) : 0;
}

/* Boards have columns of their own. On other pages, all that follows the title is dealt out. */
static int flow_page(struct composer *composer, struct lane lane, int columns)
{
	const struct document *document = composer->layout->document;
	const struct block *block = document->body->first, *above = NULL;
	bool boards = count_boards(document) > 0;
	struct galley galley;
	int y = 0;

	galley_init(&galley, composer, lane, boards ? 1 : columns,
		    boards ? INT_MAX : ems(composer, WIDEST_PROSE), document->body->direction);
	for (; block && (boards || heads_page(block)); above = block, block = block->next) {
		composer->board_columns = block_board(document, block) ? columns : 1;
		y = flow_block(composer, block, galley.whole,
			       y + space_above(composer, above, block));
	}
	y += block ? space_above(composer, above, block) : 0;
	for (; block; above = block, block = block->next) {
		struct bookmark from = compose_bookmark(composer);
		bool belongs = is_heading(above) || (block->text && block->style == STYLE_CAPTION);
		int height = flow_block(composer, block, galley.lane, 0);
		galley_add(&galley, from, height, space_above(composer, above, block),
			   belongs             ? PART_NEVER
			   : is_heading(block) ? PART_GLADLY
					       : PART_IF_NEEDED);
	}
	return galley_finish(&galley, y, 0);
}

/* As high as the room, with the page in its middle; `spare` is what is left of that. */
static struct layout *lay_out(const struct document *document, const struct layout_spec *spec,
			      int columns, int *spare)
{
	struct composer composer;
	composer_init(&composer, document, spec);
	int room = room_of(spec), edge = MAX(MIN(spec->width, room) / 16, ems(&composer, 0.7f));
	int margin = CLAMP(spec->width / 16, edge, 2 * edge);

	*spare = room - 2 * edge -
		 flow_page(&composer, (struct lane){margin, spec->width - 2 * margin}, columns);
	compose_move(&composer, (struct bookmark){0}, compose_bookmark(&composer), 0,
		     edge + MAX(0, *spare) * 9 / 20);
	composer.layout->fitted = true;
	return composer_finish(&composer, room);
}

/* Broken words and folded columns are a price worth paying only to stay readable. */
static bool is_good(const struct layout *layout, const struct layout_spec *spec, struct size size,
		    int spare)
{
	return spare >= 0 && (!layout->cramped ||
			      (size.columns == 1 && size.em <= 1.25f * layout_readable_em(spec)));
}

/* No page of so many letters and rows could fit, so that a long one is not even tried. */
static bool is_hopeless(const struct document *document, const struct layout_spec *spec,
			struct size size)
{
	float letters = (float)document->body->length, lines = 0;
	for (const struct block *block = document->body->first; block; block = block->next) {
		const struct block *board = block_board(document, block);
		for (const struct block *row = board ? board->first : NULL; row; row = row->next)
			lines++;
		letters += board && board != block ? (float)board->length : 0;
	}
	float across = spec->width / size.em, down = room_of(spec) / size.em;
	return across < NARROWEST_COLUMN * size.columns * (size.columns > 1) ||
	       lines > down * size.columns || letters > 4 * across * down;
}

static bool fits(const struct document *document, const struct layout_spec *spec, struct size size)
{
	if (is_hopeless(document, spec, size) || (spec->abandon && *spec->abandon))
		return false;
	struct layout_spec sketch = *spec;
	sketch.width = (int)(spec->width * SKETCH_EM / size.em);
	sketch.height = (int)(room_of(spec) * SKETCH_EM / size.em);
	sketch.header_height = sketch.covered_height = 0;
	sketch.em = SKETCH_EM;
	sketch.sketch = true;

	int spare;
	struct layout *layout = lay_out(document, &sketch, size.columns, &spare);
	bool good = is_good(layout, spec, size, spare);
	layout_destroy(layout);
	return good;
}

/* With an `em` of 0 if none from `least` up will do. */
static struct size find_size(const struct document *document, const struct layout_spec *spec,
			     float least)
{
	float most = fmaxf(least, fminf(spec->width / NARROWEST_PAGE, room_of(spec) / LOWEST_PAGE));
	struct size best = {0};
	for (int columns = 1; columns <= MOST_COLUMNS; columns++) {
		float gain = best.em > LARGE * layout_usual_em(spec) ? GAIN_WHEN_LARGE
								     : GAIN_OF_A_COLUMN;
		struct size low = {fmaxf(least, best.em * gain), columns};
		if (low.em > most || !fits(document, spec, low))
			continue;
		float high = most;
		for (int i = 0; i < HALVINGS && high * LAST_STEP > low.em; i++) {
			struct size middle = {sqrtf(low.em * high), columns};
			if (fits(document, spec, middle))
				low = middle;
			else
				high = middle.em;
		}
		best = low;
	}
	return best;
}

struct layout *fit_page(const struct document *document, const struct layout_spec *spec,
			float least_em)
{
	struct size size = find_size(document, spec, least_em);
	struct layout_spec sized = *spec;
	int boards = count_boards(document), spare;

	/* At its own size, rounding may yet make it a little larger than its sketch. */
	for (int step = 0; size.em > 0 && step < LAST_STEPS; step++) {
		sized.em = size.em;
		struct layout *layout = lay_out(document, &sized, size.columns, &spare);
		bool good = is_good(layout, spec, size, spare) ||
			    (spare >= 0 && step == LAST_STEPS - 1);
		if (good && (boards == 0 || spare < size.em))
			return layout;
		layout_destroy(layout);
		if (good) {
			sized.air = spare * 3 / 4 / boards;
			return lay_out(document, &sized, size.columns, &spare);
		}
		size.em *= fminf(LAST_STEP,
				 sqrtf(room_of(spec) / (float)(room_of(spec) - MIN(spare, 0))));
	}
	return NULL;
}
