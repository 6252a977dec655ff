/* Which slide follows which. A shuffled lap is the deck in the order of a number drawn for each
 * slide and lap, so it needs no list, can be walked backward, and survives slides being added. */
#pragma once

#include "scenes/slides/deck.h"

struct place {
	int card; /* -1 for none */
	int lap;
};

#define NOWHERE ((struct place){-1})

struct sequence {
	const struct deck *deck;
	bool shuffled, loops;
	uint32_t seed;
	/* The slide, if any, that must not open a lap, because it closed the one before. */
	struct seam {
		bool known;
		int lap, card;
		uint64_t lot; /* what it takes instead */
	} seams[4];
};

/* These three pass over broken slides. `direction` is 1 or -1. */
struct place sequence_first(struct sequence *sequence);
struct place sequence_step(struct sequence *sequence, struct place from, int direction);
/* The slide with that mark. If it has gone, the one that followed it, which was at `card`. */
struct place sequence_find(struct sequence *sequence, uint64_t mark, struct place was);
/* How many come before it in its lap. */
int sequence_rank(struct sequence *sequence, struct place place);
