/* A document in the making: its blocks, the text that is being written, and what it refers to. */
#pragma once

#include "programs/vitrine-page/elements.h"

enum { MAX_TEXT_BYTES = 1 << 20 };

/* What an element hands down to its children. */
struct context {
	struct block *parent;
	enum text_style style;
	enum direction direction;
	enum alignment alignment;
	const char *language;
	unsigned marks;
	int link;
	int ink, wash, cell_wash;
	float font_size; /* in a browser's pixels, or 0 */
	int depth, list_depth;
	struct numbering *numbering; /* of the list whose items come next */
	bool in_card;
	bool in_content; /* where a <header> heads only an article */
	bool in_hero, in_form;
	bool keeps_lines;
};

struct scribe {
	struct markup *markup;
	struct styles *styles;
	struct document *document;
	struct block *open; /* the block that text is going into, if any */
	/* All is passed over as far as the end of this, which has become an item's marker. */
	const GumboElement *marker;

	GHashTable *slug_counts, *colors, *attachments;
	GHashTable *shapes; /* of all the drawings, by id; made when one is first wanted */
	size_t text_bytes, drawn_bytes;
	int omissions;
	float body_size;
	bool titled;      /* the place for a title has passed */
	bool after_title; /* a top heading was the last block */
};

void scribe_init(struct scribe *scribe, struct markup *markup);
/* Destroys the document too. */
void scribe_finish(struct scribe *scribe);

bool scribe_in_header(const struct scribe *scribe, const struct context *context);
struct block *scribe_add_block(struct scribe *scribe, const struct context *context,
			       enum block_kind kind);
void scribe_add_text(struct scribe *scribe, const struct context *context, const char *text);
/* A picture that stands in the line of text. */
struct block *scribe_add_inset(struct scribe *scribe, const struct context *context);
void scribe_close_text(struct scribe *scribe);
/* By its `id` or `name`, for what comes next. */
void scribe_add_anchors(struct scribe *scribe, const GumboElement *element);
int scribe_add_reference(struct scribe *scribe, const GumboElement *element,
			 enum reference_kind kind, const char *written);
/* Keeps the bytes with the document, and makes the reference lead to them if there is room. */
void scribe_attach(struct scribe *scribe, int reference, const GString *bytes);
/* The index of a colour of CSS; `fallback` if the value, which may be NULL, names none. */
int scribe_color(struct scribe *scribe, const char *value, int fallback);
/* Says what is not shown. `element` may be NULL. */
void scribe_omit(struct scribe *scribe, const GumboElement *element, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
