/* Keeps vitrine-admin running, so that nothing from the network reaches the player's process. */
#pragma once

#include "player/player.h"

struct admin;

/* Whether unit.ini turns on the admin page or MQTT. */
bool admin_is_wanted(const struct unit *unit);
struct admin *admin_start(struct player *player, const char *socket);
/* Safe on NULL, as is the next. */
void admin_stop(struct admin *admin);
/* Adds what it has reported to the status's problems. */
void admin_describe(const struct admin *admin, json_t *status);
