/* The keys that every scene and zone has. */
#pragma once

#include "base/param.h"

enum {
	COMMON_BACKGROUND,
	COMMON_EFFECTS,
	COMMON_CAPTION,
	COMMON_BUTTON,
	COMMON_PANEL,
	COMMON_WHEN,
	COMMON_DURATION, /* these are for scenes alone... */
	COMMON_KEY,
	COMMON_SOUND,
	COMMON_GO, /* ...and these for zones */
	COMMON_AT,
	COMMON_ON,
};

enum { MAX_BUTTONS = 6 };

extern const struct param common_params[];

/* Splits "Read more -> story". The caller frees both parts with g_free(). */
bool button_parse(const char *text, char **label, char **scene, struct error *error);

bool button_check(const char *text, struct error *error);

/* A key by its XKB name ("F1", "Shift+Tab"), or a button by its evdev name ("BTN_0"). */
struct binding {
	uint32_t key;
	int code;
	bool shift;
};

bool binding_parse(const char *text, struct binding *binding, struct error *error);
