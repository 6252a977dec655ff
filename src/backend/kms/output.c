#include "backend/kms/output.h"

#include <errno.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeAtomicReq, drmModeAtomicFree)

GArray *connector_rank_modes(const struct card *card, const drmModeConnector *screen,
			     const struct backend_config *config, int max_side, bool is_a_pi)
{
	g_autoptr(drmModePropertyBlobRes) edid = connector_edid(card, screen);
	const struct mode_wish wish = {
		modes_find(screen->modes, screen->count_modes, config),
		edid ? edid->data : NULL,
		(int)screen->mmWidth,
		(int)screen->mmHeight,
		config->max_side ? MIN(config->max_side, max_side) : max_side,
		is_a_pi || config->imitation != IMITATE_NONE,
	};
	return modes_rank(screen->modes, screen->count_modes, &wish);
}

/* An index into the card's CRTCs, or -1. */
static int choose_crtc(const struct card *card, const drmModeRes *all,
		       const drmModeConnector *connector)
{
	uint32_t possible = drmModeConnectorGetPossibleCrtcs(card->fd, connector);
	/* Keeping the CRTC that the console lit spares the screen a blink. */
	uint64_t lit = 0;
	card_property(card, connector->connector_id, "CRTC_ID", &lit);
	int chosen = -1;
	for (int i = 0; i < all->count_crtcs; i++)
		if (possible & 1u << i && (chosen < 0 || all->crtcs[i] == lit))
			chosen = i;
	return chosen;
}

/* One that cannot tell whether it is connected is the last resort. */
int route_rank(const struct route *route, const struct route_wish *wish)
{
	const drmModeConnector *connector = route->connector;
	if (!connector)
		return 0;
	if (wish->name)
		return g_ascii_strcasecmp(wish->name, route->name) == 0;
	bool favourite = connector->connector_id == wish->favourite;
	if (connector_is_analogue_tv(connector) ||
	    (route->phantom && !wish->phantoms && !favourite))
		return 0;
	return 1 + favourite + 2 * (connector->connection == DRM_MODE_CONNECTED) +
	       4 * !route->phantom;
}

bool route_find(struct route *route, const struct card *card, const struct route_wish *wish)
{
	*route = (struct route){0};
	int crtc_index = 0;
	g_autoptr(drmModeRes) all = drmModeGetResources(card->fd);
	for (int i = 0; all && i < all->count_connectors; i++) {
		struct route found = {drmModeGetConnector(card->fd, all->connectors[i])};
		if (found.connector && connector_works(found.connector)) {
			g_autoptr(drmModePropertyBlobRes) edid =
				connector_edid(card, found.connector);
			connector_name(found.connector, found.name, sizeof found.name);
			found.phantom = !edid && route_doubtful(&found);
			int its_crtc = choose_crtc(card, all, found.connector);
			if (its_crtc >= 0 && route_rank(&found, wish) > route_rank(route, wish)) {
				route_finish(route);
				*route = found;
				route->crtc = all->crtcs[its_crtc];
				crtc_index = its_crtc;
				continue;
			}
		}
		route_finish(&found);
	}
	if (route->connector)
		route->plane_count = card_planes_find(card, crtc_index, route->planes);
	if (!route->plane_count)
		route_finish(route);
	return route->connector != NULL;
}

void route_finish(struct route *route)
{
	drmModeFreeConnector(route->connector);
	*route = (struct route){0};
}

bool route_broken(const struct route *route, const struct card *card)
{
	uint64_t link = DRM_MODE_LINK_STATUS_GOOD;
	card_property(card, route->connector->connector_id, "link-status", &link);
	return link != DRM_MODE_LINK_STATUS_GOOD;
}

bool route_doubtful(const struct route *route)
{
	const drmModeConnector *connector = route->connector;
	const drmModeModeInfo *best = modes_preferred(connector->modes, connector->count_modes);
	return !route_built_in(route) && (!(best->type & DRM_MODE_TYPE_PREFERRED) ||
					  (best->hdisplay == 1024 && best->vdisplay == 768));
}

bool route_built_in(const struct route *route)
{
	switch (route->connector->connector_type) {
	case DRM_MODE_CONNECTOR_DSI:
	case DRM_MODE_CONNECTOR_DPI:
	case DRM_MODE_CONNECTOR_SPI:
	case DRM_MODE_CONNECTOR_LVDS:
	case DRM_MODE_CONNECTOR_eDP:
		return true;
	default:
		return false;
	}
}

struct request {
	const struct card *card;
	drmModeAtomicReq *atomic;
};

/* A property that the driver lacks needs no resetting. */
static void set(const struct request *request, uint32_t object, const char *name, uint64_t value)
{
	uint32_t property = card_property(request->card, object, name, NULL);
	if (property)
		drmModeAtomicAddProperty(request->atomic, object, property, value);
}

/* Of two values for one property libdrm commits the later, so a route can be added on top. */
static void clear_everything(const struct request *request)
{
	g_autoptr(drmModeRes) all = drmModeGetResources(request->card->fd);
	g_autoptr(drmModePlaneRes) planes = drmModeGetPlaneResources(request->card->fd);
	if (!all || !planes)
		return;
	for (int i = 0; i < all->count_connectors; i++)
		set(request, all->connectors[i], "CRTC_ID", 0);
	for (int i = 0; i < all->count_crtcs; i++) {
		set(request, all->crtcs[i], "ACTIVE", 0);
		set(request, all->crtcs[i], "MODE_ID", 0);
	}
	for (uint32_t i = 0; i < planes->count_planes; i++) {
		set(request, planes->planes[i], "FB_ID", 0);
		set(request, planes->planes[i], "CRTC_ID", 0);
	}
}

static bool add_shot(const struct request *request, const struct route *route,
		     const struct mode_choice *choice, const struct shot *shot, int lit)
{
	const struct planes *planes = &shot->planes;
	float across = (float)choice->mode.hdisplay / choice->width,
	      down = (float)choice->mode.vdisplay / choice->height;
	if (planes->count > route->plane_count)
		return false;
	for (int i = 0; i < planes->count; i++) {
		const struct plane *plane = &planes->list[i];
		uint32_t framebuffer = plane->buffer
					       ? card_framebuffer(request->card, plane->buffer)
					       : swap_image_framebuffer(shot->surface, i > 0);
		if (!card_plane_show(&route->planes[i], request->atomic, route->crtc, framebuffer,
				     plane, plane_place(plane, across, down)))
			return false;
	}
	for (int i = planes->count; i < MIN(lit, route->plane_count); i++)
		card_plane_hide(&route->planes[i], request->atomic);
	return true;
}

/* A TV that lists deep colour would be sent it, at a rate that long cables do not carry. */
static void set_signal(const struct request *request, uint32_t connector, enum rgb_range range)
{
	static const char *const ranges[] = {
		[RGB_AUTO] = "Automatic", [RGB_FULL] = "Full", [RGB_LIMITED] = "Limited 16:235"};
	set(request, connector, "link-status", DRM_MODE_LINK_STATUS_GOOD);
	set(request, connector, "max bpc", 8);
	int choice = card_choice(request->card,
				 card_property(request->card, connector, "Broadcast RGB", NULL),
				 ranges[range]);
	if (choice >= 0)
		set(request, connector, "Broadcast RGB", choice);
}

int route_start(const struct route *route, const struct card *card,
		const struct mode_choice *choice, enum rgb_range range, const struct shot *shot)
{
	uint32_t mode;
	int result = drmModeCreatePropertyBlob(card->fd, &choice->mode, sizeof choice->mode, &mode);
	if (result < 0)
		return result;
	g_autoptr(drmModeAtomicReq) atomic = drmModeAtomicAlloc();
	const struct request request = {card, atomic};
	clear_everything(&request);
	set(&request, route->connector->connector_id, "CRTC_ID", route->crtc);
	set_signal(&request, route->connector->connector_id, range);
	set(&request, route->crtc, "MODE_ID", mode);
	set(&request, route->crtc, "ACTIVE", 1);
	result =
		add_shot(&request, route, choice, shot, 0)
			? drmModeAtomicCommit(card->fd, atomic, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL)
			: -EINVAL;
	drmModeDestroyPropertyBlob(card->fd, mode);
	return result;
}

int route_flip(const struct route *route, const struct card *card, const struct mode_choice *choice,
	       const struct shot *shot, int lit, void *data)
{
	g_autoptr(drmModeAtomicReq) atomic = drmModeAtomicAlloc();
	return add_shot(&(struct request){card, atomic}, route, choice, shot, lit)
		       ? drmModeAtomicCommit(card->fd, atomic,
					     DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT,
					     data)
		       : -EINVAL;
}

int route_test(const struct route *route, const struct card *card, const struct mode_choice *choice,
	       const struct shot *shot)
{
	g_autoptr(drmModeAtomicReq) atomic = drmModeAtomicAlloc();
	return add_shot(&(struct request){card, atomic}, route, choice, shot, MAX_PLANES)
		       ? drmModeAtomicCommit(card->fd, atomic, DRM_MODE_ATOMIC_TEST_ONLY, NULL)
		       : -EINVAL;
}

int routes_stop(const struct card *card)
{
	g_autoptr(drmModeAtomicReq) atomic = drmModeAtomicAlloc();
	clear_everything(&(struct request){card, atomic});
	return drmModeAtomicCommit(card->fd, atomic, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
}
