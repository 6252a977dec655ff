/* An outside address as a QR code, for the visitor's own phone. */
#include <qrencode.h>

#include "text/typeset.h"

#include "base/text.h"

enum { QUIET_MODULES = 4, LONGEST_SHOWN = 96 };

/* Black on white whatever the site's colours, since not every phone reads the reverse. Returns
 * the side of the square, which is a whole number of pixels a module. */
static int add_code(struct composer *composer, const QRcode *code, struct lane lane, int top,
		    int largest)
{
	int modules = code->width + 2 * QUIET_MODULES, module = MAX(1, largest / modules);
	struct rect square = {lane_align(lane, modules * module, ALIGN_CENTER, DIRECTION_LTR), top,
			      modules * module, modules * module};

	compose_piece(composer, PIECE_FILL, square, SHADE_WHITE);
	for (int y = 0; y < code->width; y++) {
		const unsigned char *row = code->data + y * code->width;
		for (int x = 0, end; x < code->width; x = end + 1) {
			for (end = x; end < code->width && row[end] & 1;)
				end++;
			struct rect dark = {square.x + (QUIET_MODULES + x) * module,
					    top + (QUIET_MODULES + y) * module, (end - x) * module,
					    module};
			if (end > x)
				compose_piece(composer, PIECE_FILL, dark, SHADE_BLACK);
		}
	}
	return square.height;
}

static int add_words(struct composer *composer, const struct block *block, struct lane lane,
		     int top)
{
	return typeset(composer, block, lane, top,
		       (struct text_options){block->style, ALIGN_CENTER})
		.height;
}

/* On the card's top corner, or as near as the view allows. */
static void add_close_mark(struct composer *composer, struct document *document, struct rect card)
{
	int side = MIN(ems(composer, 2.1f), card.height / 3);
	struct rect rect = {MIN(card.x + card.width - side * 2 / 3, composer->spec->width - side),
			    MAX(card.y - side / 3, 0), side, side};
	int link = document_add_reference(document, REFERENCE_PAGE, "site:back");
	const struct block *cross =
		document_add_text(document, NULL, STYLE_SECTION, "×", NO_REFERENCE);
	typeset_in_disc(composer, cross, rect, link, SHADE_TEXT, SHADE_BACKGROUND);
}

struct layout *layout_card(struct document *document, const struct layout_spec *spec,
			   const char *address, const char *caption)
{
	g_autofree char *start = text_first(address, LONGEST_SHOWN);
	g_autofree char *shown = g_strconcat(start, g_str_equal(start, address) ? "" : "…", NULL);
	struct composer composer;
	composer_init(&composer, document, spec);

	int shorter = MIN(spec->width, spec->height);
	int padding = MIN(ems(&composer, 1.6f), shorter / 20);
	struct rect card = {.width = MIN(spec->width - 2 * padding, ems(&composer, 21))};
	card.x = (spec->width - card.width) / 2;
	struct lane lane = {card.x + padding, card.width - 2 * padding};
	struct bookmark first = compose_bookmark(&composer);
	QRcode *code = QRcode_encodeString8bit(address, 0, QR_ECLEVEL_M);
	int height = spec->height - spec->covered_height, words = 0, above = padding;

	/* The words first, since the code has the height that they leave. */
	compose_piece(&composer, PIECE_FILL, card, SHADE_BACKGROUND);
	if (code)
		words += add_words(
			&composer,
			document_add_text(document, NULL, STYLE_H4, caption, NO_REFERENCE), lane,
			words);
	words += add_words(&composer,
			   document_add_text(document, NULL, STYLE_CAPTION, shown, NO_REFERENCE),
			   lane, words + padding / 6);
	struct bookmark after_words = compose_bookmark(&composer);
	if (code) {
		int side = CLAMP(height - words - 4 * padding, shorter * 2 / 5, shorter * 9 / 16);
		above += add_code(&composer, code, lane, padding, MIN(lane.width, side)) +
			 padding * 2 / 3;
		QRcode_free(code);
	}
	compose_move(&composer, first, after_words, 0, above);
	card.height = above + words + padding;
	card.y = MAX(0, (height - card.height) / 2);
	compose_move(&composer, first, compose_bookmark(&composer), 0, card.y);
	LAYOUT_ITEM(composer.layout, piece, first.piece)->rect = card;
	add_close_mark(&composer, document, card);
	return composer_finish(&composer, spec->height);
}
