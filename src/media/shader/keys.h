/* From the keys of a shader scene to its recipe. */
#pragma once

#include "media/shader/recipe.h"

enum recipe_key {
	KEY_SHADER,
	KEY_IMAGE,
	KEY_BASE,
	KEY_COMMON,
	KEY_BUFFER_A,
	KEY_CHANNELS = KEY_BUFFER_A + LETTERED_BUFFERS,
	KEY_BUFFER_A_CHANNELS,
	RECIPE_KEYS = KEY_BUFFER_A_CHANNELS + LETTERED_BUFFERS
};

/* Zeroed if it is not given. */
struct recipe_value {
	const char *text, *path;
	const char *place; /* "show.ini:3: ", to begin a message; perhaps empty */
};

/* The recipe needs finishing in any case. */
bool keys_read(struct recipe *recipe, const char *folder,
	       const struct recipe_value values[RECIPE_KEYS], struct error *error);
