/* The player's side of the live view: small pictures out, mouse and touch in. */
#pragma once

#include "control/server.h"
#include "player/player.h"

struct live_view;

struct live_view *live_view_create(struct player *player);
void live_view_destroy(struct live_view *view);

/* {"after": FRAME} gets a picture and its "frame"; or no result, if nothing has been drawn since
 * or it is too soon to spare the time. {"side": PIXELS} is for a rare thumbnail, which is never too
 * soon. */
void live_view_watch(struct live_view *view, struct request *request);
/* {"events": [{"type": "down", "finger": 0, "x": 0.5, "y": 0.5}, ...]}; with no "finger", the
 * mouse. Whatever is held is let go after a few seconds without such a request. */
void live_view_input(struct live_view *view, struct request *request);
