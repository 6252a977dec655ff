#include "programs/vitrine-page/rows.h"

#include <string.h>

#include "base/css.h"

enum { MOST_CELLS = 16, LONGEST_CELL = 240, WIDE_GAP = 8 };

/* 0 where that depends on the room. */
static int count_tracks(const char *tracks)
{
	int count = 0;
	for (; tracks && *tracks; tracks += strspn(tracks, CSS_SPACES)) {
		bool repeats = g_str_has_prefix(tracks, "repeat(");
		int times = repeats ? (int)css_length(tracks + strlen("repeat(")) : *tracks != '[';
		if (repeats && times <= 0)
			return 0;
		count += times;
		tracks = css_find(tracks, CSS_SPACES);
	}
	return count;
}

bool row_child_shows(struct styles *styles, const GumboElement *child)
{
	struct bulk bulk = {0};
	element_weigh(styles, child, &bulk, 1);
	return bulk.characters > 0 || bulk.pictures > 0 || bulk.drawings > 0 || bulk.prose;
}

static bool is_icon(const GumboElement *element, const struct bulk *bulk)
{
	g_autoptr(GString) text = g_string_new(NULL);
	if (bulk->characters == 0 || bulk->characters > 5 ||
	    bulk->links + bulk->pictures + bulk->drawings > 0)
		return false;
	element_append_text(element, text);
	for (const char *at = text->str; *at; at = g_utf8_next_char(at))
		if (g_unichar_isalnum(g_utf8_get_char(at)))
			return false;
	return text->len < 100;
}

struct row row_of(struct styles *styles, const GumboElement *element)
{
	const struct declared *css = styles_of(styles, element, PSEUDO_NONE);
	const char *display = css->of[CSS_DISPLAY];
	bool grid = css_says(display, "grid"), wordy = true, icon = false;
	if (!css_says(display, "flex grid table-row table inline-flex inline-grid") ||
	    element_is_tabular(element))
		return (struct row){ARRANGED_PLAINLY};
	if (css_says(css->of[CSS_FLEX_DIRECTION], "column column-reverse") && !grid)
		return (struct row){ARRANGED_STACKED};

	const GumboElement *first = NULL;
	int count = 0, shown = 0, links = 0;
	for (unsigned i = 0; i < element->children.length; i++) {
		const GumboElement *child = element_child(element, i);
		struct bulk bulk = {0};
		if (((GumboNode *)element->children.data[i])->type == GUMBO_NODE_TEXT)
			return (struct row){ARRANGED_SPACED};
		if (!child || element_is_hidden(styles, child))
			continue;
		count++;
		if (!row_child_shows(styles, child))
			continue;
		element_weigh(styles, child, &bulk, LONGEST_CELL + 1);
		if (shown++ == 0)
			icon = is_icon(first = child, &bulk);
		links += child->tag == GUMBO_TAG_A || child->tag == GUMBO_TAG_BUTTON ||
			 (child->tag == GUMBO_TAG_LI && bulk.links > 0);
		wordy &= bulk.characters > 0 && bulk.characters <= LONGEST_CELL &&
			 bulk.pictures == 0 && !bulk.prose && bulk.blocks <= 1 &&
			 !css_says(styles_of(styles, child, PSEUDO_NONE)->of[CSS_DISPLAY],
				   "flex grid table-row contents");
	}
	if (icon && shown == 2 && !g_str_has_prefix(display, "inline"))
		return (struct row){ARRANGED_ICON, .first = first};
	/* A grid's empty cells keep the others in their columns. A row's are only spacers. */
	int columns = grid ? count_tracks(css->of[CSS_GRID_COLUMNS]) : shown;
	bool whole = !grid || (columns > 0 && count % columns == 0);
	if (wordy && whole && links < shown && columns > 1 && columns <= MOST_CELLS &&
	    !g_str_has_prefix(display, "inline"))
		return (struct row){ARRANGED_CELLS, columns};
	return (struct row){grid ? ARRANGED_STACKED : ARRANGED_SPACED};
}

enum gap row_gap(const struct declared *css, bool after)
{
	float gap = css_length(css->of[after ? CSS_MARGIN_RIGHT : CSS_MARGIN_LEFT]) +
		    css_length(css->of[after ? CSS_PADDING_RIGHT : CSS_PADDING_LEFT]);
	bool floats = css_says(css->of[CSS_FLOAT], "left right");
	bool boxed =
		floats || css_says(css->of[CSS_DISPLAY], "inline-block inline-flex table-cell");
	if (gap >= WIDE_GAP || css_says(css->of[CSS_FLOAT], "right") ||
	    (boxed && (css->of[CSS_WIDTH] || css->of[CSS_MIN_WIDTH])))
		return GAP_WIDE;
	return gap > 0 || boxed || css_says(css->of[CSS_POSITION], "absolute") ? GAP_SMALL
									       : GAP_NONE;
}
