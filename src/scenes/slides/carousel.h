/* The slide that is shown, its two neighbours, and the way from one to another. */
#pragma once

#include "scenes/slides/dissolve.h"
#include "scenes/slides/leafing.h"

/* For others to read. Zero it, and give it `spec` and `sequence`. */
struct carousel {
	struct slide_spec spec; /* the place is the first slide's */
	struct sequence sequence;
	struct leafing leafing;
	struct slide *shown;
	int rank, rank_before; /* of that in its lap, and of the one before it */
	struct error problem;  /* the last slide's that failed */

	struct side {
		bool known;
		struct place place;
		struct slide
			*slide; /* NULL until it is wanted; `place` may have moved on from it */
		bool used;      /* it is a clip that has been played */
	} sides[2];
	int heading; /* -1 or 1 while it waits to turn to that side; else 0 */
	int64_t fade;
	bool tapped;              /* for its owner to set: a finger asked for the turn */
	struct dissolve dissolve; /* from one of the sides' slides */
	float offset;             /* these two as last drawn */
	bool has_neighbour;
	const char *shaders[4];
};

/* Closes the slides. The next update opens the one that was shown, where it was. */
void carousel_close(struct carousel *carousel);
/* Turns as soon as that slide is ready; a second call goes further. False if there is none. */
bool carousel_turn(struct carousel *carousel, int step, int64_t fade);
/* Gives slides that only lacked memory another try, as each new lap does. False if none did. */
bool carousel_forgive(struct carousel *carousel);
/* Fills in how it looks, and when it next moves. Returns whether another slide has come up. */
bool carousel_update(struct carousel *carousel, const struct tick *tick,
		     struct layer_status *status);
void carousel_draw(const struct carousel *carousel);
