/* Reads subtitles into a script. */
#pragma once

#include "programs/vitrine-video/script.h"

/* SRT or WebVTT, as one track. */
bool subtitles_read_file(struct script *script, int file, struct error *error);
/* All the tracks of a clip. */
bool subtitles_read_clip(struct script *script, int file, struct error *error);
