/* Gathers the facts about a unit, and judges none. It sets no mode, wakes no TV and keeps no
 * device. Of the settings it takes only whether they are set, so that the facts can be shown to
 * anybody. */
#pragma once

#include <jansson.h>

#include "backend/backend.h"
#include "show/unit.h"

struct survey {
	const char *root; /* of the kernel's files; devices are asked only if it is "/" */
	const struct backend_config *screen; /* as a player would ask for it */
};

/* The fact called `player`, from a player's status or the reason for having none. */
json_t *survey_player(const json_t *status, const char *cause);
/* The fact called `unit`. It reads no file. */
json_t *survey_unit(const struct unit *unit);
/* Adds each fact that is not there yet, but for those two and `renderer`. Blocks. */
void survey_gather(json_t *facts, const struct survey *survey);
/* Adds `renderer`. Mesa may then hold a card until the program ends, so do it last. */
void survey_renderer(json_t *facts);
/* The player's status, or NULL. */
const json_t *survey_status(const json_t *facts);
/* The connector in use, or else the first that has a screen, as `vitrine devices` has it; or NULL.
 */
const json_t *survey_screen(const json_t *facts);
