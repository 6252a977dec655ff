/* Keeps vitrine-admin running, so that nothing from the network reaches the player's process. */
#pragma once

#include "player/player.h"
#include "remote/configure.h"

struct admin;

/* Whether unit.ini turns on the admin page or MQTT. */
bool admin_is_wanted(const struct unit *unit);
struct admin *admin_start(struct player *player, struct configure *configure, const char *socket);
/* The rest are safe on NULL. This passes on a new name or new groups; logins and jobs go on. */
void admin_follow_unit(struct admin *admin);
void admin_stop(struct admin *admin);
/* Adds what it has reported to the status's problems. */
void admin_describe(const struct admin *admin, json_t *status);
