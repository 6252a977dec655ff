#include "backend/kms/card.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "backend/kms/node.h"

enum card_answer card_open(struct card *card, const char *path, struct error *error)
{
	*card = CARD_NONE;
	g_strlcpy(card->path, path, sizeof card->path);
	card->fd = node_open(path, O_RDWR | O_NONBLOCK, error);
	if (card->fd < 0)
		return CARD_REFUSED;
	enum card_answer answer = CARD_OPEN;
	if (!drmIsKMS(card->fd)) {
		error_set(error, "%s drives no screens", path);
		answer = CARD_WITHOUT_KMS;
	} else if (drmSetClientCap(card->fd, DRM_CLIENT_CAP_ATOMIC, 1) != 0) {
		error_set(error, "the driver of %s has no atomic mode setting", path);
		answer = CARD_REFUSED;
	}
	if (answer != CARD_OPEN)
		card_close(card);
	return answer;
}

void card_open_buffers(struct card *card)
{
	card->buffer_fd = node_open(card->path, O_RDWR, &(struct error){0});
}

void card_close(struct card *card)
{
	if (card->buffer_fd >= 0)
		close(card->buffer_fd);
	if (card->fd >= 0)
		close(card->fd);
	card->fd = card->buffer_fd = -1;
}

bool card_claim(const struct card *card, struct error *error)
{
	return drmIsMaster(card->fd) || drmSetMaster(card->fd) == 0 ||
	       error_set(error, "another program is using %s; waiting for it to let go",
			 card->path);
}

uint32_t card_property(const struct card *card, uint32_t object, const char *name, uint64_t *value)
{
	drmModeObjectProperties *all =
		drmModeObjectGetProperties(card->fd, object, DRM_MODE_OBJECT_ANY);
	uint32_t id = 0;
	for (uint32_t i = 0; all && i < all->count_props && !id; i++) {
		drmModePropertyRes *property = drmModeGetProperty(card->fd, all->props[i]);
		if (property && strcmp(property->name, name) == 0) {
			id = property->prop_id;
			if (value)
				*value = all->prop_values[i];
		}
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(all);
	return id;
}

int card_choice(const struct card *card, uint32_t property, const char *name)
{
	g_autoptr(drmModePropertyRes) choices =
		property ? drmModeGetProperty(card->fd, property) : NULL;
	for (int i = 0; choices && i < choices->count_enums; i++)
		if (strcmp(choices->enums[i].name, name) == 0)
			return (int)choices->enums[i].value;
	return -1;
}

void connector_name(const drmModeConnector *connector, char *name, size_t size)
{
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);
	snprintf(name, size, "%s-%u", type ? type : "Unknown", connector->connector_type_id);
}

bool connector_works(const drmModeConnector *connector)
{
	return connector->connection != DRM_MODE_DISCONNECTED && connector->count_modes > 0;
}

bool connector_is_analogue_tv(const drmModeConnector *connector)
{
	switch (connector->connector_type) {
	case DRM_MODE_CONNECTOR_Composite:
	case DRM_MODE_CONNECTOR_SVIDEO:
	case DRM_MODE_CONNECTOR_Component:
	case DRM_MODE_CONNECTOR_9PinDIN:
	case DRM_MODE_CONNECTOR_TV:
		return true;
	default:
		return false;
	}
}

drmModePropertyBlobRes *connector_edid(const struct card *card, const drmModeConnector *connector)
{
	uint64_t blob = 0;
	card_property(card, connector->connector_id, "EDID", &blob);
	g_autoptr(drmModePropertyBlobRes) edid =
		blob ? drmModeGetPropertyBlob(card->fd, blob) : NULL;
	return edid && edid->length >= 128 ? g_steal_pointer(&edid) : NULL;
}
