/* A page, or the card of an outside link, laid out by the worker. */
#pragma once

#include "scenes/site/facsimile.h"
#include "scenes/site/source.h"
#include "text/fonts.h"
#include "text/layout.h"

/* All that a page is made with, besides its files. */
struct press {
	const struct layer_env *env;
	struct worker *worker;
	struct fonts *fonts; /* the worker's alone */
	int width, height;
	float text_size;
	const char *family, *language; /* interned, or NULL */
	float unit;
	int covered_height; /* at the bottom, by a caption and buttons */
	GHashTable *spoilt; /* by a page's path, why its bake failed to play; not the worker's */
	bool low_header;    /* it stands at the bottom, within reach */
};

struct page {
	struct press press;
	char *path;   /* or a card's address */
	char *ending; /* of the address that led here: "#menu", or empty */
	bool with_back, fit;
	enum { PAGE_LOADING, PAGE_LAYING_OUT, PAGE_DONE } stage;
	atomic_bool abandoned;
	struct source *source, *menu; /* the second is the scene's `header` */
	struct document *card;

	/* Once it is done. `body` is NULL if the page was refused, and `header` on a card. */
	struct layout *body, *header;
	struct facsimile *facsimile; /* of a baked page; it owns `body`, and `header` may be NULL */
	bool header_floats;          /* it is only a way back, over the page */
	bool font_missing;
	bool sized_to_view; /* it would be laid out otherwise if more were covered */
};

struct page *page_load(const struct press *press, const char *path, const char *ending,
		       bool with_back);
struct page *page_card(const struct press *press, const char *address);
/* Call it when the layer is woken. Returns whether the page is done. */
bool page_advance(struct page *page);
/* Whether it was fitted to more or less room than there now is. */
bool page_is_outgrown(const struct page *page, const struct press *press);
/* At any time. The worker frees it, after all that reads it. */
void page_discard(struct page *page);
/* Why it was refused. */
const char *page_failure(const struct page *page);
/* Warns of what was wrong with a page that has loaded. */
void page_report(const struct page *page);
/* Only of how it fits its view, with `scroll = no`. */
void page_report_fit(const struct page *page);
