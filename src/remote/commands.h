/* What others may ask of a player: the control socket, its verbs, and the admin process. */
#pragma once

#include "player/player.h"

struct commands;

/* `socket` is NULL for the default. Fails only if a given one cannot be had. */
struct commands *commands_start(struct player *player, const char *socket, struct error *error);
/* Takes NULL. Call just before the player is destroyed, whose loop must not turn again. */
void commands_stop(struct commands *commands);
