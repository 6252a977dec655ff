/* The places where sound can come out, as the kernel lists them. Needs no ALSA library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_OUTLETS = 48 };

enum outlet_kind { OUTLET_HDMI, OUTLET_JACK, OUTLET_USB }; /* HDMI includes DisplayPort */

struct outlet {
	char card[16]; /* "vc4hdmi0" */
	char name[32]; /* "vc4-hdmi-0" */
	enum outlet_kind kind;
	char device[64]; /* for snd_pcm_open() */
	uint32_t screen; /* the maker and model of the screen that it reaches, by its ELD; or 0 */
	bool unwired;    /* the driver offers it, but this board has no socket for it */
};

struct outlets {
	int count;
	struct outlet all[MAX_OUTLETS];
};

void outlets_find(struct outlets *outlets);
/* The same, from the texts of /proc/asound/cards, /proc/asound/pcm and the board's model. */
void outlets_parse(struct outlets *outlets, const char *cards, const char *devices,
		   const char *board);
