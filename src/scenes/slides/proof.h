/* For `vitrine check`: sets every caption, and decodes every slide small. */
#pragma once

#include "scenes/slides/deck.h"

enum { PROVED_AT_ONCE = 8 };

/* Zeroed to begin with. */
struct proof {
	GQueue captions;       /* of texts that are yet to be set */
	struct canvas *canvas; /* NULL until it has begun */
	int next;
	struct trial {
		const struct card *card;
		int left, together; /* cards from that one on; and how many the picture is of */
		struct picture *picture;
	} trials[PROVED_AT_ONCE];
};

void proof_finish(struct proof *proof);
/* As layer_type.check. */
bool proof_advance(struct proof *proof, const struct layer_env *env, const struct view *view,
		   const struct deck *deck);
