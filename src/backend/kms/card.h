/* A DRM device that can drive screens, and the properties of its objects. */
#pragma once

#include <glib.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "base/error.h"

#define CARD_PATTERN "/dev/dri/card[0-9]*"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeRes, drmModeFreeResources)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModePlaneRes, drmModeFreePlaneResources)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModePropertyRes, drmModeFreeProperty)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModePropertyBlobRes, drmModeFreePropertyBlob)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeConnector, drmModeFreeConnector)

#define CARD_NONE ((struct card){-1, -1})

enum card_answer { CARD_OPEN, CARD_WITHOUT_KMS, CARD_REFUSED };

struct card {
	int fd; /* -1 when closed */
	/* For clips' buffers. Mesa has handles to them too, and handles are not counted, so ours
	 * need a file of their own. Open from card_open_buffers() on. */
	int buffer_fd;
	char path[32];
};

/* `error` is set unless the answer is CARD_OPEN. */
enum card_answer card_open(struct card *card, const char *path, struct error *error);
/* Once we are its master. */
void card_open_buffers(struct card *card);
void card_close(struct card *card);
/* Becomes DRM master, unless another program is. */
bool card_claim(const struct card *card, struct error *error);
/* The property's id, or 0 if the object has none of that name. `value` may be NULL. */
uint32_t card_property(const struct card *card, uint32_t object, const char *name, uint64_t *value);
/* The number of one of an enumerated property's values; -1 if there is none. */
int card_choice(const struct card *card, uint32_t property, const char *name);

/* As the kernel spells it: "HDMI-A-1". */
void connector_name(const drmModeConnector *connector, char *name, size_t size);
/* Whether a screen is there and has said what it can show. */
bool connector_works(const drmModeConnector *connector);
/* Composite video and its kin, which always claim to have a screen. */
bool connector_is_analogue_tv(const drmModeConnector *connector);
/* NULL unless the screen has sent at least one whole block. */
drmModePropertyBlobRes *connector_edid(const struct card *card, const drmModeConnector *connector);
