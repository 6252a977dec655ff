/* The verb `configure`: changes the unit's settings for good (show/configured.h), or lists them. */
#pragma once

#include "control/server.h"
#include "player/player.h"
#include "remote/wifi-trial.h"

struct configure;

/* `changed` is called once the player's unit has new values. */
struct configure *configure_create(struct player *player, void (*changed)(void *), void *data);
/* Finishes the write in hand, and answers nothing more. Takes NULL. */
void configure_destroy(struct configure *configure);

/* With `shared` true, the request was sent to several units. */
void configure_serve(struct configure *configure, struct request *request);
/* The unit has just heard from outside. */
void configure_contact(struct configure *configure, enum contact contact);
/* Adds `wifi_change`, and any problems, to the status. */
void configure_describe(const struct configure *configure, json_t *status);
