/* The bar that stays still: a way back, the site's name, and its menu at the far end. */
#include "text/typeset.h"

/* Something in the bar, first laid out with its corner at the origin. */
struct entry {
	struct bookmark from, to;
	int width, height;
	bool in_menu;
};

static int widest(const struct composer *composer)
{
	return composer->spec->width - 2 * composer->margin;
}

static void make_hot(struct composer *composer, struct bookmark from, int link)
{
	for (unsigned i = from.piece; i < composer->layout->pieces->len; i++)
		LAYOUT_ITEM(composer->layout, piece, i)->link = link;
}

static struct entry add_back(struct composer *composer, const struct block *arrow)
{
	struct entry entry = {compose_bookmark(composer), .width = ems(composer, 2.1f)};
	struct rect rect = {0, 0, entry.width, entry.height = entry.width};

	typeset_in_disc(composer, arrow, rect, arrow->link, SHADE_PANEL, SHADE_TEXT);
	return entry;
}

static struct entry add_logo(struct composer *composer, const struct block *block,
			     const struct reference *picture)
{
	struct entry entry = {compose_bookmark(composer)};
	struct box frame = {0, 0, ems(composer, 9), ems(composer, 1.6f)};
	struct box fitted = box_fit(picture->width, picture->height, frame, FIT_CONTAIN);
	entry.width = MAX(1, (int)fitted.width);
	entry.height = MAX(1, (int)fitted.height);
	compose_frame(composer, block, (struct rect){0, 0, entry.width, entry.height},
		      entry.height);
	return entry;
}

static struct entry add_words(struct composer *composer, const struct block *block, bool in_menu)
{
	struct entry entry = {compose_bookmark(composer), .in_menu = in_menu};
	int link = compose_live_link(composer, block->link);
	struct setting text = typeset(
		composer, block, (struct lane){0, widest(composer)}, 0,
		(struct text_options){in_menu ? STYLE_MENU : STYLE_BRAND, ALIGN_LEFT, true});

	entry.width = text.width;
	entry.height = text.lines_height;
	if (link == NO_REFERENCE)
		return entry;
	if (in_menu && document_reference(composer->layout->document, link)->current)
		compose_piece(composer, PIECE_FILL,
			      (struct rect){0, text.lines_height + ems(composer, 0.12f), text.width,
					    3 * composer->hairline / 2},
			      SHADE_ACCENT);
	make_hot(composer, entry.from, link);
	compose_target(
		composer,
		rect_grow((struct rect){0, 0, text.width, text.lines_height}, ems(composer, 0.25f)),
		link, false);
	return entry;
}

static void add_entry(struct composer *composer, GArray *entries, struct entry entry)
{
	entry.to = compose_bookmark(composer);
	g_array_append_val(entries, entry);
}

/* Whether the header opens with the site's name, and not with the first of several links. */
static bool has_brand(const struct document *document)
{
	const struct block *first = document->header->first;
	return first && (first->kind == BLOCK_MEDIA || first->link == NO_REFERENCE ||
			 g_array_index(first->spans, struct span, 0).marks & MARK_BOLD);
}

static void add_own_entries(struct composer *composer, GArray *entries)
{
	const struct document *document = composer->layout->document;
	bool branding = has_brand(document);
	for (const struct block *block = document->header->first; block; block = block->next) {
		const struct reference *picture =
			block->text ? NULL : document_reference(document, block->media);
		const struct block *words = picture ? block->label : block;
		if (picture && picture->width > 0) {
			struct entry logo = add_logo(composer, block, picture);
			logo.in_menu = !branding;
			add_entry(composer, entries, logo);
		} else if (words && (words->link != NO_REFERENCE || words->length > 1)) {
			/* A lone sign between links only separated them. */
			add_entry(composer, entries, add_words(composer, words, !branding));
		}
		/* A logo may be followed by the name, within the same link. */
		branding &= picture && block->next && block->next->link == block->link;
	}
}

static int space_after(const struct composer *composer, const struct entry *entry)
{
	return ems(composer, entry->in_menu ? 1.6f : 0.7f);
}

/* Returns the height of all the lines. */
static int arrange(struct composer *composer, const GArray *entries, enum direction direction)
{
	int room = widest(composer), line_height = ems(composer, 2.1f), menu_width = 0;
	for (unsigned i = 0; i < entries->len; i++) {
		const struct entry *entry = &g_array_index(entries, struct entry, i);
		line_height = MAX(line_height, entry->height);
		if (entry->in_menu)
			menu_width +=
				entry->width + (menu_width ? space_after(composer, entry) : 0);
	}

	int padding = MIN(ems(composer, 0.75f), composer->spec->height / 40), x = 0, y = padding;
	bool menu_begun = false;
	for (unsigned i = 0; i < entries->len; i++) {
		const struct entry *entry = &g_array_index(entries, struct entry, i);
		bool opens_menu = entry->in_menu && !menu_begun;
		menu_begun |= entry->in_menu;
		if (x > 0 && x + (opens_menu ? menu_width : entry->width) > room) {
			x = 0;
			y += line_height;
		} else if (opens_menu) {
			x = MAX(x, room - menu_width);
		}
		int left = direction == DIRECTION_RTL ? room - x - entry->width : x;
		compose_move(composer, entry->from, entry->to, composer->margin + left,
			     y + (line_height - entry->height) / 2);
		x += entry->width + space_after(composer, entry);
	}
	return y + line_height + padding;
}

static const struct block *add_linked_text(struct document *document, const char *text,
					   const char *address)
{
	return document_add_text(document, NULL, STYLE_BUTTON, text,
				 document_add_reference(document, REFERENCE_PAGE, address));
}

struct layout *layout_header(struct document *document, const struct layout_spec *spec,
			     const char *title, bool with_back)
{
	enum direction direction =
		document->header->direction == DIRECTION_RTL ? DIRECTION_RTL : DIRECTION_LTR;
	g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
	struct composer composer;
	composer_init(&composer, document, spec);

	if (with_back) {
		const char *arrow = direction == DIRECTION_RTL ? "→" : "←";
		add_entry(&composer, entries,
			  add_back(&composer, add_linked_text(document, arrow, "site:back")));
	}
	if (title && *title && !has_brand(document))
		add_entry(
			&composer, entries,
			add_words(&composer, add_linked_text(document, title, "site:home"), false));
	add_own_entries(&composer, entries);
	return composer_finish(&composer,
			       entries->len ? arrange(&composer, entries, direction) : 0);
}
