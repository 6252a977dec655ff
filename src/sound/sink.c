#include "sound/sink.h"

#include <glib.h>
#include <glob.h>
#include <string.h>

enum { BLOCK = 128, SCREEN_AT = 8, CTA_TAG = 2, BASIC_AUDIO = 0x40, AUDIO_DATA = 1 };

static bool offers_sound(const uint8_t *block)
{
	if (block[0] != CTA_TAG)
		return false;
	for (int at = 4; at < MIN(block[2], BLOCK); at += 1 + (block[at] & 0x1f))
		if (block[at] >> 5 == AUDIO_DATA)
			return true;
	return block[3] & BASIC_AUDIO;
}

struct sink sink_parse(const char *connector, const uint8_t *edid, size_t size)
{
	struct sink sink = {.has_sound = !edid};
	g_strlcpy(sink.connector, connector, sizeof sink.connector);
	if (edid && size >= BLOCK)
		memcpy(&sink.screen, edid + SCREEN_AT, sizeof sink.screen);
	for (size_t at = BLOCK; edid && at + BLOCK <= size; at += BLOCK)
		sink.has_sound |= offers_sound(edid + at);
	sink.has_sound &= g_str_has_prefix(connector, "HDMI") || g_str_has_prefix(connector, "DP");
	return sink;
}

static char *read_attribute(const char *folder, const char *name, size_t *size)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	char *bytes = NULL;
	g_file_get_contents(path, &bytes, size, NULL);
	return bytes;
}

struct sink sink_find(const char *connector)
{
	struct sink sink = sink_parse(connector ? connector : "", NULL, 0);
	glob_t folders = {0};
	glob("/sys/class/drm/card*-*", 0, NULL, &folders);
	for (size_t i = 0, size = 0; i < folders.gl_pathc; i++) {
		const char *folder = folders.gl_pathv[i], *name = strchr(folder, '-') + 1;
		if (connector && !g_str_equal(name, connector))
			continue;
		g_autofree char *status = read_attribute(folder, "status", NULL);
		if (!status || !g_str_has_prefix(status, "connected"))
			continue;
		g_autofree char *edid = read_attribute(folder, "edid", &size);
		sink = sink_parse(name, (const uint8_t *)edid, size);
		break;
	}
	globfree(&folders);
	return sink;
}
