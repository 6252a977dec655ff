/* `vitrine devices`: the screens and input devices that this user can reach, for an installer. */
#pragma once

#include "backend/backend.h"

/* What --json prints. With a `config`, an output that has a screen also gives a player's `choice`
 * of mode, `phantom`, `analogue`, `planes`, `plane_takes_video`, and whether the card is `free`. */
json_t *devices_describe(const struct backend_config *config, bool beside_player);
/* Returns the exit status: 1 if a device could not be opened. */
int devices_print(bool json);
