/* The picture in a sound file's tags. */
#pragma once

#include "programs/vitrine-video/demuxer.h"

/* The front cover, or else the first picture; or NULL. */
const AVStream *cover_find(const struct demuxer *demuxer);
/* Answers VIDEO_COVER and VIDEO_COVER_ON_BLUR. */
bool cover_write(int file, const struct video_request *request, int result, struct error *error);
