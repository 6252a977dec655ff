#include "text/galley.h"

/* In ems. */
static const float GUTTER = 2.6f, MOST_AIR = 0.8f;
/* How much taller columns may be for the sake of whole sections. */
static const float WORTH_OF_SECTIONS = 1.2f;

struct slug {
	struct bookmark from, to;
	int height, space_above;
	enum parting parting;
	int column;
};

void galley_init(struct galley *galley, struct composer *composer, struct lane lane, int columns,
		 int widest, enum direction direction)
{
	int gutter = ems(composer, GUTTER);
	int width = CLAMP((lane.width + gutter) / columns - gutter, 1, widest);
	struct lane whole = {.width = columns * (width + gutter) - gutter};
	whole.x = lane_align(lane, whole.width, ALIGN_CENTER, direction);
	*galley = (struct galley){composer,
				  whole,
				  {lane_align(whole, width, ALIGN_START, direction), width},
				  columns,
				  gutter,
				  direction,
				  g_array_new(FALSE, FALSE, sizeof(struct slug))};
}

void galley_add(struct galley *galley, struct bookmark from, int height, int space_above,
		enum parting parting)
{
	struct slug slug = {from, compose_bookmark(galley->composer), height, space_above, parting};
	g_array_append_val(galley->slugs, slug);
}

int galley_offset(const struct galley *galley, int column)
{
	int offset = column * (galley->lane.width + galley->gutter);
	return galley->direction == DIRECTION_RTL ? -offset : offset;
}

static struct slug *slug_at(const struct galley *galley, unsigned index)
{
	return &g_array_index(galley->slugs, struct slug, index);
}

/* Gives each slug its column. Returns whether none is then taller than `height`. */
static bool deal(const struct galley *galley, int height, enum parting least)
{
	int column = 0, used = 0;
	for (unsigned first = 0, end; first < galley->slugs->len; first = end) {
		int run = slug_at(galley, first)->height;
		int space = first > 0 ? slug_at(galley, first)->space_above : 0;
		for (end = first + 1;
		     end < galley->slugs->len && slug_at(galley, end)->parting < least; end++)
			run += slug_at(galley, end)->space_above + slug_at(galley, end)->height;
		bool full = first > 0 && used + space + run > height;
		column += full;
		used = full ? run : used + space + run;
		if (used > height || column == galley->columns)
			return false;
		for (unsigned i = first; i < end; i++)
			slug_at(galley, i)->column = column;
	}
	return true;
}

static int least_height(const struct galley *galley, enum parting least)
{
	int low = 0, high = 0;
	for (unsigned i = 0; i < galley->slugs->len; i++)
		high += slug_at(galley, i)->space_above + slug_at(galley, i)->height;
	while (low < high) {
		int middle = low + (high - low) / 2;
		if (deal(galley, middle, least))
			high = middle;
		else
			low = middle + 1;
	}
	return high;
}

/* Of the spaces that may grow, the most in any one column. */
static int most_spaces(const struct galley *galley)
{
	int most = 1, count = 0;
	for (unsigned i = 1; i < galley->slugs->len; i++) {
		count = slug_at(galley, i)->column == slug_at(galley, i - 1)->column ? count + 1
										     : 0;
		most = MAX(most, count);
	}
	return most;
}

int galley_finish(struct galley *galley, int top, int air)
{
	int whole = least_height(galley, PART_GLADLY), even = least_height(galley, PART_IF_NEEDED);
	if (whole <= even * WORTH_OF_SECTIONS)
		deal(galley, whole, PART_GLADLY);
	else
		deal(galley, even, PART_IF_NEEDED);
	air = MIN(air / most_spaces(galley), ems(galley->composer, MOST_AIR));

	int bottom = top, y = top, column = -1;
	for (unsigned i = 0; i < galley->slugs->len; i++) {
		const struct slug *slug = slug_at(galley, i);
		y = slug->column > column ? top : y + slug->space_above + air;
		column = slug->column;
		compose_move(galley->composer, slug->from, slug->to, galley_offset(galley, column),
			     y);
		y += slug->height;
		bottom = MAX(bottom, y);
	}
	if (galley->columns > 1 && column + 1 < galley->columns)
		galley->composer->layout->cramped = true;
	g_array_unref(galley->slugs);
	return bottom;
}
