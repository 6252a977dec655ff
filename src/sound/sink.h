/* What a screen says of its own sound. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sink {
	char connector[32]; /* "HDMI-A-1"; empty if there is no screen */
	bool has_sound;
	uint32_t screen; /* its maker and model, as in an ELD; or 0 */
};

/* The screen on this connector, or with NULL on the first that has one. */
struct sink sink_find(const char *connector);
/* With `edid` NULL, nothing is known but the connector. */
struct sink sink_parse(const char *connector, const uint8_t *edid, size_t size);
