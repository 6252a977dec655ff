/* `ctl download`. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Writes the player's show, or what its visitors saved, to `path`: all of it, or nothing. Gives a
 * reply (control/verbs.h). */
json_t *download_zip(const char *socket, bool saved, const char *path);
