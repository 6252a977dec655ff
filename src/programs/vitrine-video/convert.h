/* From whatever a decoder gives to the two layouts that frames are copied in. */
#pragma once

#include <libswscale/swscale.h>

#include "programs/vitrine-video/source.h"

/* What is kept between the frames of one clip. It starts as zeros. */
struct converter {
	struct SwsContext *scaler, *second_scaler;
	struct grader *grader;
	struct profile *profile;
	bool has_read_profile;
	AVFrame *planes, *whole; /* on the way: another depth, and RGBA that is yet to be shrunk */
};

/* The format of every frame, chosen from the first. */
struct video_format convert_choose(struct source *source, const struct picture *first,
				   const struct video_request *request);
/* Whether the format's own matrix and range show its samples rightly. */
bool convert_keeps_colour(const struct picture *picture, const struct video_format *format);
/* Whether it has detail that the format would lose and the screen could show. */
bool convert_is_outgrown(const struct picture *picture, const struct video_format *format,
			 const struct video_request *request);
/* A frame of another shape than the format's gets bars. With no format, it fills the buffer. */
bool convert_frame(struct converter *converter, const struct picture *picture,
		   const struct video_format *format, struct buffer *buffer);
void converter_finish(struct converter *converter);
