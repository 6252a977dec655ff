#include "sound/outlets.h"

#include <fcntl.h>
#include <glib.h>
#include <sound/asound.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/descriptor.h"

enum { ELD_SCREEN_AT = 16 };

struct card {
	int number;
	char id[16], driver[16], name[32];
};

/* Whether the device has an ELD, which is what the graphics driver knows of a screen's sound. */
static bool read_eld(int card, int device, uint32_t *screen)
{
	g_autofree char *path = g_strdup_printf("/dev/snd/controlC%d", card);
	auto_close int control = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (control < 0)
		return false;
	struct snd_ctl_elem_value eld = {
		.id = {.iface = SNDRV_CTL_ELEM_IFACE_PCM, .device = device, .name = "ELD"}};
	bool found = ioctl(control, SNDRV_CTL_IOCTL_ELEM_READ, &eld) == 0;
	memcpy(screen, eld.value.bytes.data + ELD_SCREEN_AT, sizeof *screen);
	return found;
}

static bool mentions_hdmi(const char *text)
{
	return strcasestr(text, "hdmi") != NULL;
}

static void add_card(struct outlets *outlets, const struct card *card, char **devices,
		     const char *board)
{
	int screens = 0, others = 0;
	for (char **line = devices; *line && outlets->count < MAX_OUTLETS; line++) {
		/* "00-03: HDMI 0 : HDMI 0 : playback 1" */
		char *end;
		if (strtol(*line, &end, 10) != card->number || *end != '-' ||
		    !strstr(end, ": playback "))
			continue;
		int device = (int)strtol(end + 1, NULL, 10);
		struct outlet outlet = {.kind = OUTLET_JACK};
		g_strlcpy(outlet.card, card->id, sizeof outlet.card);
		g_strlcpy(outlet.name, card->name, sizeof outlet.name);
		if (g_str_equal(card->driver, "USB-Audio"))
			outlet.kind = OUTLET_USB;
		else if (read_eld(card->number, device, &outlet.screen) ||
			 mentions_hdmi(card->id) || mentions_hdmi(*line))
			outlet.kind = OUTLET_HDMI;
		if (outlet.kind != OUTLET_HDMI && others++)
			continue;
		outlet.unwired =
			g_str_equal(card->id, "Headphones") &&
			g_regex_match_simple("^Raspberry Pi (Zero|400|Compute)", board, 0, 0);
		/* "hdmi" also unmutes the port. "sysdefault" converts to what the card takes, which
		 * for vc4 is only IEC958 subframes, and is there even if "default" is redefined. */
		if (outlet.kind == OUTLET_HDMI && g_str_equal(card->driver, "HDA-Intel"))
			snprintf(outlet.device, sizeof outlet.device, "hdmi:CARD=%s,DEV=%d",
				 card->id, screens++);
		else if (device > 0)
			snprintf(outlet.device, sizeof outlet.device, "plughw:CARD=%s,DEV=%d",
				 card->id, device);
		else
			snprintf(outlet.device, sizeof outlet.device, "sysdefault:CARD=%s",
				 card->id);
		outlets->all[outlets->count++] = outlet;
	}
}

void outlets_parse(struct outlets *outlets, const char *cards, const char *devices,
		   const char *board)
{
	outlets->count = 0;
	g_auto(GStrv) card_lines = g_strsplit(cards, "\n", -1);
	g_auto(GStrv) device_lines = g_strsplit(devices, "\n", -1);
	for (char **line = card_lines; *line; line++) {
		/* " 0 [vc4hdmi0       ]: vc4-hdmi - vc4-hdmi-0" */
		char *end;
		struct card card = {(int)strtol(*line, &end, 10)};
		const char *name = strstr(end, " - ");
		if (end == *line || !name ||
		    sscanf(end, " [%15[^] ] ]: %15s", card.id, card.driver) != 2)
			continue;
		g_strlcpy(card.name, name + 3, sizeof card.name);
		add_card(outlets, &card, device_lines, board);
	}
}

static char *read_or_empty(const char *path)
{
	char *text;
	return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

void outlets_find(struct outlets *outlets)
{
	g_autofree char *cards = read_or_empty("/proc/asound/cards");
	g_autofree char *devices = read_or_empty("/proc/asound/pcm");
	g_autofree char *board = read_or_empty("/sys/firmware/devicetree/base/model");
	outlets_parse(outlets, cards, devices, board);
}
