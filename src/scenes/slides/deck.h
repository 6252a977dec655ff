/* The slides that a folder or a PDF holds, by name or by date. They are found on the worker. */
#pragma once

#include "base/collection.h"
#include "layer/layer.h"

enum { MOST_SLIDES = 20000 };

enum card_kind { CARD_NONE, CARD_PICTURE, CARD_CLIP, CARD_PAGE };

/* What is known of a slide before it is opened. */
struct card {
	const char *name; /* from the show's folder */
	enum card_kind kind;
	int page;
	int64_t taken;
	uint64_t mark;        /* deck_mark() */
	bool broken, crowded; /* for its player to set; the second if only for want of memory */
};

struct deck {
	struct card *cards; /* these once it is ready */
	int count;
	struct collection *collection; /* NULL for a single file */
	struct error problem;          /* once it has failed */
};

struct deck *deck_open(const struct layer_env *env);
/* Takes NULL. */
void deck_close(struct deck *deck);
/* LAYER_LOADING, LAYER_READY or LAYER_FAILED. Warns of whatever is left out. */
enum layer_state deck_update(struct deck *deck, const struct tick *tick);

/* Whether it is for the decoder of clips, now that its bytes have been read. */
bool deck_is_moving(const struct card *card, enum file_kind kind);
/* A number for a slide that stays the same whatever else the deck holds. */
uint64_t deck_mark(const char *name, int page);
/* Words a picture's or a clip's problem for the slide, with the line of `slides`. */
void deck_blame(const struct layer_env *env, const struct card *card, const char *problem,
		struct error *error);
