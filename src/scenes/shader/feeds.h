/* What each uniform is fed, by its name in any of the conventions. */
#pragma once

#include "media/shader/recipe.h"

enum quantity {
	/* Those that never change by themselves. */
	FEED_SIZE,
	FEED_RESIZED,
	FEED_ONE,
	FEED_IDENTITY_3,
	FEED_IDENTITY_4,
	FEED_SAMPLE_RATE,
	FEED_FRAME_RATE,
	FEED_FRAME_MILLISECONDS,
	FEED_CHANNEL_SIZES,
	/* Those of one source. */
	FEED_SAMPLER,
	FEED_SOURCE_SIZE,
	FEED_SOURCE_LENGTH,
	FEED_SOURCE_LOADED,
	FEED_SOURCE_TIME, /* the first of the clock's */
	FEED_CHANNEL_TIMES,
	FEED_TIME,
	FEED_STEP,
	FEED_FRAME,
	FEED_DATE,
	FEED_POINTER, /* the first of the pointer's */
	FEED_HOVER,
	FEED_MOUSE,
	FEED_TOUCHES,
	FEED_TOUCH_COUNT,
};

struct feed {
	const char *name;
	enum quantity quantity;
	struct source source; /* for a quantity that has one */
};

/* False if nobody feeds it; then `error` says so, and what may be meant. A sampler that reads
 * nothing keeps its feed, so that it reads black and not what was drawn last; any other feed then
 * has no name. */
bool feeds_find(struct feed *feed, const struct recipe *recipe, const struct recipe_pass *pass,
		const char *name, bool is_sampler, struct error *error);
/* Whether every shader is fed under that name. */
bool feeds_know(const char *name);

static inline bool feed_follows_clock(const struct feed *feed)
{
	return feed->quantity >= FEED_SOURCE_TIME && feed->quantity < FEED_POINTER;
}

static inline bool feed_follows_pointer(const struct feed *feed)
{
	return feed->quantity >= FEED_POINTER;
}
