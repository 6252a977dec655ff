/* The live view's picture. However many watch, the player is asked as for one, and only while
 * someone waits here. */
#pragma once

#include "web/exchange.h"

struct screen {
	GMutex mutex;
	GBytes *jpeg;
	int64_t frame, asked_at;
	int64_t first_frame; /* added to the numbers of this player's frames */
};

/* A JPEG of a frame other than the query's `after`, with its number in Vitrine-Frame; or nothing,
 * if none comes within moments. With no socket, the player is not asked. */
struct answer screen_serve(struct screen *screen, const char *socket, struct exchange *exchange);
/* Asks the player now. */
void screen_refresh(struct screen *screen, const char *socket);
/* Another player is about to take the socket. */
void screen_forget(struct screen *screen);
/* A small JPEG of the screen as it is now, or NULL. */
GBytes *screen_thumbnail(const char *socket);
