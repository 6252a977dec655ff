/* `vitrine devices`: the screens and input devices that this user can reach, for an installer. */
#pragma once

#include "backend/backend.h"

/* What --json prints. With a `config`, each output that has a screen also gives the `choice` of
 * mode that a player would make, its `planes`, `plane_takes_video`, and whether the card is `free`.
 */
json_t *devices_describe(const struct backend_config *config, bool beside_player);
/* Returns the exit status: 1 if a device could not be opened. */
int devices_print(bool json);
