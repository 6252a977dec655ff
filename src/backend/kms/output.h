/* The route from buffers to one screen: planes, CRTC and connector, and the commits along it. */
#pragma once

#include "backend/kms/modes.h"
#include "backend/kms/plane.h"
#include "backend/kms/shot.h"

struct route {
	drmModeConnector *connector; /* NULL if there is no route */
	char name[32];
	bool phantom; /* it has only the kernel's stand-in modes, and perhaps no screen at all */
	uint32_t crtc;
	struct card_plane planes[MAX_PLANES];
	int plane_count;
};

/* modes_rank(), from all that the connector tells, for a GPU that draws sides up to `max_side`. */
GArray *connector_rank_modes(const struct card *card, const drmModeConnector *screen,
			     const struct backend_config *config, int max_side, bool is_a_pi);

struct route_wish {
	const char *name;   /* that screen and no other; or NULL */
	uint32_t favourite; /* a connector that wins among equals, and is never taken for a phantom
			     */
	bool phantoms;      /* a connector that says nothing of its screen will do */
};

/* The higher wins; 0 if it will not do. */
int route_rank(const struct route *route, const struct route_wish *wish);
/* Probes the card afresh. */
bool route_find(struct route *route, const struct card *card, const struct route_wish *wish);
void route_finish(struct route *route);
/* Whether the link has dropped, so that the mode must be set again. */
bool route_broken(const struct route *route, const struct card *card);
/* Whether these may be stand-in modes, from a TV that has not yet woken. */
bool route_doubtful(const struct route *route);
bool route_built_in(const struct route *route);

/* Commits return 0 or a negative errno. This one blocks, sends no event, and turns every other
 * screen of the card off. */
int route_start(const struct route *route, const struct card *card,
		const struct mode_choice *choice, enum rgb_range range, const struct shot *shot);
/* Returns at once; a page-flip event that carries `data` follows. `lit` planes are in use now. */
int route_flip(const struct route *route, const struct card *card, const struct mode_choice *choice,
	       const struct shot *shot, int lit, void *data);
/* What a flip would say, without making it. */
int route_test(const struct route *route, const struct card *card, const struct mode_choice *choice,
	       const struct shot *shot);
int routes_stop(const struct card *card);
