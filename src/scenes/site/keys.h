/* The keys of a site scene. */
#pragma once

#include "base/param.h"

enum {
	SITE_PAGE,
	SITE_HEADER,
	SITE_SCROLL,
	SITE_READER,
	SITE_TEXT,
	SITE_ACCENT,
	SITE_FONT,
	SITE_LETTERING,
	SITE_TEXT_SIZE,
	SITE_STRETCH,
	SITE_VOLUME,
	SITE_QR_CAPTION,
};

extern const struct param site_params[];

/* The family that the keys ask for, or NULL for the built-in one. */
const char *site_family(const struct settings *settings);
