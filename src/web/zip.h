/* Zips, sent as they are made. One that fails on the way breaks the connection, and so does not
 * look whole. */
#pragma once

#include "web/exchange.h"

/* Of a show's folder. */
struct answer answer_zip(const char *folder);
/* Of the show that the player at `socket` plays, or of what its visitors saved. */
struct answer answer_players_zip(const char *socket, bool saved);
