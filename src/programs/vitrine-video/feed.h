/* Sends a clip's frames for as long as the player hands them back, and goes where it is told. */
#pragma once

#include "programs/vitrine-video/source.h"

/* With no `source` the file plays as sound alone; if it cannot, `error` may be left as it was. The
 * socket is -1 for silence. `notes` are told to the player as they grow. Returns only on failure.
 */
bool feed_play(struct source *source, const struct video_request *request, int file,
	       int sound_socket, GPtrArray *notes, struct error *error);
