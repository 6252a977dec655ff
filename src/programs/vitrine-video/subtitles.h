/* Reads subtitles into a script. */
#pragma once

#include "programs/vitrine-video/script.h"

/* SRT or WebVTT, as one track. */
bool subtitles_read_file(struct script *script, int file, struct error *error);
/* All the tracks of a clip. If it is much longer than `until`, and that is not 0, only so far. */
bool subtitles_read_clip(struct script *script, int file, int64_t until, struct error *error);
