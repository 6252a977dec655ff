/* What a file says of its pictures in its header, or only now and then, is put on every frame. */
#pragma once

#include "programs/vitrine-video/aperture.h"
#include "programs/vitrine-video/demuxer.h"

struct declared {
	int width, height; /* of the frames that the next two are about */
	struct margins crop;
	AVRational aspect;
	AVRational coded_aspect; /* for frames that give none */
	int32_t matrix[9];       /* as libavutil/display.h has it; zeros for none */
	float peak;
	AVBufferRef *icc;
	enum AVCodecID codec;
	struct header header; /* its order holds until some frame is marked as interlaced */
};

/* From a demuxer that has not been rewound. */
void declared_init(struct declared *declared, const struct demuxer *demuxer, int file);
void declared_finish(struct declared *declared);
void declared_apply(struct declared *declared, struct picture *picture);
/* The nearest quarter turn, mirrored or not, as video_format has it. Gives how many degrees that
 * is out. */
double declared_turn(const struct declared *declared, int turn[4]);
