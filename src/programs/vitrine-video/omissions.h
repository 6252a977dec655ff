/* What a file holds or asks for and does not get, in words that end "It is shown without".
 * Each is added to a list of problems. */
#pragma once

#include "programs/vitrine-video/demuxer.h"

/* These need a demuxer that has not been rewound. */
void omissions_of_sound(const struct demuxer *demuxer, GPtrArray *notes);
void omissions_of_pictures(const struct demuxer *demuxer, GPtrArray *notes);

void omissions_of_frame(const AVFrame *frame, GPtrArray *notes);
void omissions_note(GPtrArray *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);
