/* Ties the speaker to the unit, the screen and the show. Once a scene has been heard, the device is
 * held for as long as the show has that scene. */
#pragma once

#include "media/speaker.h"
#include "show/unit.h"
#include "stage/stage.h"

struct sounding;

struct sounding *sounding_create(sd_event *loop, const struct unit *unit,
				 const struct stage *stage);
/* After the stage. Takes NULL. */
void sounding_destroy(struct sounding *sounding);
struct speaker *sounding_speaker(const struct sounding *sounding);

/* Whenever the output or the unit has changed. */
void sounding_configure(struct sounding *sounding, const struct output *output);
void sounding_meet_show(struct sounding *sounding, const struct show *show);
void sounding_describe(struct sounding *sounding, json_t *status, GPtrArray *problems);
