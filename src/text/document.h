/* A page as a tree of blocks, with no sizes yet. Nothing here touches a file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/geometry.h"

#define MARKDOWN_EXTENSIONS "md markdown"
#define BOARD_EXTENSIONS "csv tsv"
#define PROSE_EXTENSIONS MARKDOWN_EXTENSIONS " html htm xhtml"
#define PAGE_EXTENSIONS PROSE_EXTENSIONS " " BOARD_EXTENSIONS

enum {
	MAX_PAGE_FILE_BYTES = 256 << 20,
	MAX_PAGE_BYTES = 16 << 20, /* without the pictures that it embeds */
	MAX_PAGE_COLORS = 1000,
	MAX_PAGE_BLOCKS = 50000,
	MAX_PAGE_NESTING = 200,
	MAX_ASKED_WIDTH = 10000,
	MAX_CELL_SPAN = 1000,
	MAX_TABLE_COLUMNS = 32,
	LONGEST_FIGURE = 24, /* in characters: of a price or a time, which is never broken */
};

enum { NO_REFERENCE = -1 };

enum reference_kind {
	REFERENCE_PAGE,    /* with no address, the page on screen */
	REFERENCE_SCENE,   /* scene:NAME */
	REFERENCE_BACK,    /* site:back */
	REFERENCE_HOME,    /* site:home */
	REFERENCE_OUTSIDE, /* any other scheme */
	REFERENCE_PICTURE,
	REFERENCE_SHEET,    /* of styles */
	REFERENCE_OMISSION, /* `written` says what the page has that is not shown */
	REFERENCE_CLIP,
	REFERENCE_BOARD,
	REFERENCE_BROKEN,
};

/* Where a link leads, or what a picture or a clip shows. */
struct reference {
	enum reference_kind kind;
	char *written;
	char *address; /* unescaped, with no query or anchor; or a scene's name */
	char *anchor;  /* or NULL */
	bool outside;  /* it has a scheme, and so names no file */
	bool by_name;  /* wiki:NAME, which may lie in any folder */
	bool muted;
	int line;        /* 0 if unknown */
	struct box crop; /* in fractions of a picture; zeroed for all of it */
	/* For "data:TYPE": where the whole URI is, in the page's file or else in `attachments`. */
	int embedded_at;
	bool attached;

	/* Left for whoever finds the files. A picture or clip with no size shows its `alt` text. */
	char *path;
	int width, height;
	const struct document *board;
	bool animated;
	bool current; /* it leads to the page that is being shown */
};

enum block_kind {
	BLOCK_TEXT, /* holds the pictures that stand in its lines */
	BLOCK_MEDIA,
	BLOCK_RULE,
	BLOCK_FLOW,    /* any blocks, one under another */
	BLOCK_QUOTE,   /* the same, set off */
	BLOCK_LIST,    /* items */
	BLOCK_ITEM,    /* a flow with a marker */
	BLOCK_COLUMNS, /* flows side by side */
	BLOCK_BUTTONS, /* texts, each in a pill */
	BLOCK_TABLE,   /* rows */
	BLOCK_ROW,     /* flows; in a board, texts */
	BLOCK_BOARD,   /* rows, and texts that run across them */
};

enum text_style {
	STYLE_BODY,
	STYLE_H1,
	STYLE_H2,
	STYLE_H3,
	STYLE_H4,
	STYLE_H5,
	STYLE_H6,
	STYLE_LEAD,
	STYLE_QUOTE,
	STYLE_CODE,
	STYLE_CAPTION,
	STYLE_CELL,
	STYLE_MARKER,
	STYLE_BUTTON,
	STYLE_BRAND,
	STYLE_MENU,
	/* A board's: its cells, its sections, and last what runs across all its columns. */
	STYLE_ITEM,
	STYLE_FIGURE,
	STYLE_TAG,
	STYLE_DETAIL,
	STYLE_HEAD,
	STYLE_DOTS,
	STYLE_SECTION,
	STYLE_TITLE,
	STYLE_SUBTITLE,
	STYLE_FOOTNOTE,
};

enum mark {
	MARK_BOLD = 1 << 0,
	MARK_ITALIC = 1 << 1,
	MARK_CODE = 1 << 2,
	MARK_STRUCK = 1 << 3,
	MARK_UNDERLINED = 1 << 4,
	MARK_RAISED = 1 << 5,
	MARK_LOWERED = 1 << 6,
	MARK_SMALL = 1 << 7,
	MARK_HIGHLIGHT = 1 << 8,
};

/* Spans follow each other without gaps; each ends where the next starts. */
struct span {
	int start; /* in bytes */
	unsigned marks;
	int link;
	int ink, wash; /* among the document's colours: of the letters, and behind them; or 0 */
	int picture;   /* the index of the block that stands in for its one character; or 0 */
};

enum direction { DIRECTION_AUTO, DIRECTION_LTR, DIRECTION_RTL };
enum alignment { ALIGN_START, ALIGN_CENTER, ALIGN_END, ALIGN_LEFT, ALIGN_RIGHT };
enum breadth { BREADTH_COLUMN, BREADTH_WIDE, BREADTH_FULL };

struct block {
	enum block_kind kind;
	int index; /* in document.blocks */
	struct block *first, *last, *next;
	enum direction direction; /* never DIRECTION_AUTO in a finished document */
	enum alignment alignment;
	const char *language; /* interned, or NULL */
	int link;             /* in which the block begins */
	bool in_card;         /* that link holds whole blocks, and its shape says that it is one */

	enum text_style style;
	GString *text;
	GArray *spans;

	struct block *label; /* an item's marker, or the `alt` text of a picture */
	int media;           /* the reference of a BLOCK_MEDIA */
	enum breadth breadth;
	bool gallery;                  /* columns that are each one picture */
	bool callout;                  /* a quote that stands on a panel */
	int wash;                      /* the colour of that, or of a cell, as in a span */
	int asked_width, asked_height; /* in a browser's pixels, or 0 */
	int columns, rows; /* that a table's cell spans; a board's lies in column `columns` */

	/* Of all the text within, in characters. */
	int length, longest_word;
	bool tall_script; /* has letters beyond the European alphabets */
};

enum styling {
	STYLING_NONE,
	STYLING_TOUCHED,  /* it has styles or scripts, and reads well without them */
	STYLING_LAID_OUT, /* they place or make what it shows */
};

struct document {
	char *name;
	enum styling styling;
	struct block *body, *header; /* flows; the header's holds only texts and pictures */
	GPtrArray *blocks;           /* in reading order */
	GArray *references;
	GHashTable *anchors;  /* from a name to the index of the first block at or after it */
	GPtrArray *colors;    /* as Pango reads them; the first is "" */
	GString *attachments; /* data: URIs that had to be rewritten, as from an <svg> */
};

enum document_part { DOCUMENT_PAGE, DOCUMENT_HEADER /* all of it goes into `header` */ };

struct document *document_create(const char *name);
void document_destroy(struct document *document);

/* `parent` may be NULL. */
struct block *document_add_block(struct document *document, struct block *parent,
				 enum block_kind kind);
/* A finished block of plain text. */
struct block *document_add_text(struct document *document, struct block *parent,
				enum text_style style, const char *text, int link);
/* `kind` is REFERENCE_PAGE for any link, whose true kind is then read from `written`. */
int document_add_reference(struct document *document, enum reference_kind kind,
			   const char *written);
/* Counts the text in every block, and settles their directions. */
void document_finish(struct document *document);
/* The index of the block that an anchor names, which may be one past the last; or -1. */
int document_find_anchor(const struct document *document, const char *anchor);

static inline struct reference *document_reference(const struct document *document, int index)
{
	return &g_array_index(document->references, struct reference, index);
}

/* The board that this block is, or that it shows from another file; or NULL. */
const struct block *block_board(const struct document *document, const struct block *block);

static inline bool style_is_heading(enum text_style style)
{
	return style >= STYLE_H1 && style <= STYLE_H6;
}
