/* Where frames come from: FFmpeg, or libwebp and libjxl for the animations that FFmpeg cannot read.
 */
#pragma once

#include <glib.h>
#include <libavutil/frame.h>

#include "wire/video.h"

#define ENCRYPTED "it is encrypted (DRM); ask for a copy that is not"
#define NO_FRAME "no frame of it can be decoded; the file is damaged or cut short"

struct picture {
	AVFrame *frame;
	int64_t time;           /* on the file's own clock, or AV_NOPTS_VALUE */
	int64_t duration;       /* or 0 */
	AVFrame *matte;         /* its alpha, where that is a picture of its own; or NULL */
	float peak;             /* of HDR, in nits; or 0 */
	const AVBufferRef *icc; /* or NULL */
};

/* For `icc`. Takes NULL. */
static inline AVBufferRef *bytes_copy(const void *bytes, size_t size)
{
	AVBufferRef *copy = bytes ? av_buffer_alloc(size) : NULL;
	if (copy)
		memcpy(copy->data, bytes, size);
	return copy;
}

/* Where a stream ends, on the file's clock. */
struct extent {
	int64_t last, end; /* the start and the end of what is shown or heard last */
};

struct source {
	/* False at the end. The frame holds until the next call. */
	bool (*read)(struct source *source, struct picture *picture, bool hurry);
	bool (*rewind)(struct source *source, struct error *error);
	/* Optional: reading goes on from a frame at or before this time on the file's clock. After
	 * a failure it can only be closed. */
	bool (*seek)(struct source *source, int64_t time);
	/* With seek(): whether reading on from the frame at `now` is the quicker way to `time`. */
	bool (*is_near)(const struct source *source, int64_t now, int64_t time);
	struct extent (*measure)(struct source *source);
	/* After a frame has been read: the decoder, the turn and the sound. */
	void (*describe)(struct source *source, struct video_format *format);
	void (*close)(struct source *source);
	int64_t wanted; /* the reader's: frames of this lap that are over by then may be left out */
	int64_t length; /* as the file claims, or 0 */
	int64_t end;    /* once read() has said so: the file lasts until at least this time */
	int driver_frames;  /* after describe(): how many frames a hardware decoder keeps */
	struct error fault; /* why there are no frames, if that is known and is no damage */
};

static inline bool source_blame(const struct source *source, struct error *error)
{
	return error_set(error, "%s", source->fault.text[0] ? source->fault.text : NO_FRAME);
}

struct clip_request {
	bool loop;        /* rewind() will be called */
	bool hardware;    /* use a V4L2 decoder, if one takes the clip */
	bool zero_copy;   /* its frames may be AV_PIX_FMT_DRM_PRIME; up to six may be kept */
	bool deinterlace; /* fields_load() has been called */
	bool silent;      /* nobody would hear its sound */
	GPtrArray *notes; /* problems: what it leaves out is added, as that comes to light */
};

struct source *clip_open(int file, struct clip_request request, struct error *error);
struct source *webp_open(int file, struct error *error);
struct source *jxl_open(int file, GPtrArray *notes, struct error *error);
