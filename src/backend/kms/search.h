/* Looking through the cards for a screen: their numbers change from boot to boot. */
#pragma once

#include "backend/kms/output.h"

struct search {
	struct card card; /* the caller's to close, with `route`, if a screen was found */
	struct route route;
	bool free_card;     /* some card could be ours, screen or no screen */
	struct error error; /* why nothing was found */
};

/* `held`, if open, has been tried and is only listed. */
bool search_cards(struct search *search, const struct route_wish *wish, const struct card *held);
