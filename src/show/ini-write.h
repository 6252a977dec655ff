/* Single lines of a show.ini. Each is tried on the player's own reader, and given only if it says
 * what was meant. All give text for g_free(), or NULL with the cause. */
#pragma once

#include "show/ini-text.h"

/* The same line with another value; its comment keeps its column where it can. */
char *ini_write_value(const struct ini_key *old, const char *value, struct error *error);
/* A new line that looks like `model`, which is one of `neighbours`; both may be NULL. */
char *ini_write_key(const char *key, const char *value, const struct ini_key *model,
		    const GArray *neighbours, struct error *error);
/* A scene's or a zone's line `old` with another name, and with or without its comment. A no-break
 * space in a name is read as a plain one. */
char *ini_write_heading(const char *old, const char *name, bool with_comment, struct error *error);
