/* From whatever a decoder gives to the two layouts that frames are copied in. */
#pragma once

#include <libswscale/swscale.h>

#include "programs/vitrine-video/source.h"

/* The format of every frame, chosen from the first. */
struct video_format convert_choose(struct source *source, const AVFrame *first,
				   const struct video_request *request);
/* `scaler` starts NULL, and is kept between frames. */
bool convert_frame(struct SwsContext **scaler, const AVFrame *frame,
		   const struct video_format *format, struct buffer *buffer);
