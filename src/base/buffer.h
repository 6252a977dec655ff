/* A picture that processes and devices share by descriptor: a dma-buf, or else a memfd. */
#pragma once

#include <drm_fourcc.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Premultiplied, with red in the first byte. The others are NV12, YUV420 and P030. */
#define BUFFER_RGBA DRM_FORMAT_ABGR8888

enum { BUFFER_PARTS = 3 };

enum yuv_matrix { YUV_BT601, YUV_BT709, YUV_BT2020, YUV_MATRICES };

/* As KMS and EGL describe one. Its parts are what they call planes: luma, and chroma. */
struct buffer_layout {
	uint64_t modifier;
	uint32_t format;
	int32_t width, height;
	uint32_t offsets[BUFFER_PARTS], pitches[BUFFER_PARTS];
	uint16_t matrix, full_range;
};

/* From samples of 0 to 1: each colour is gain x (luma - black), and so much of each chroma's
 * distance from grey. */
struct yuv_to_rgb {
	float gain, black, red_cr, green_cb, green_cr, blue_cb;
};

#define YUV_GREY (128.0f / 255)

struct yuv_to_rgb yuv_to_rgb(const struct buffer_layout *layout);

struct buffer_part {
	int width, height;
	int channels;
	uint32_t format; /* that it has by itself */
};

struct buffer {
	struct buffer_layout layout;
	int part_count;
	int fds[BUFFER_PARTS];
	bool on_device;               /* they are dma-bufs */
	uint8_t *bytes[BUFFER_PARTS]; /* each part's first; NULL if the CPU cannot read them */
	int refs;
	int scanned;  /* how many of the refs are a screen's, which shows it now or next */
	GData *notes; /* what KMS and EGL have made of it */
};

/* Who can make memory that a screen can show. `make` may be NULL. It may block, and is called on
 * any thread. It gives a dma-buf, or -1, and may raise the pitch. */
struct buffer_maker {
	int (*make)(const void *data, uint32_t *pitch, uint32_t rows);
	const void *data;
};

/* New memory for NV12 or RGBA: fills in the rest of the layout, and gives a descriptor, or -1.
 * Rows have room to spare, since vector code writes past their ends. */
int buffer_allocate(struct buffer_layout *layout, struct buffer_maker maker);
/* Trusts none of it: NULL if it makes no sense. One descriptor serves all parts, or each has its
 * own; they stay the caller's. */
struct buffer *buffer_create(const struct buffer_layout *layout, const int *fds, int fd_count,
			     bool to_write);
/* Both take NULL. */
struct buffer *buffer_ref(struct buffer *buffer);
void buffer_unref(struct buffer *buffer);

/* 0 for a format that is not known. */
int buffer_part_count(uint32_t format);
struct buffer_part buffer_part(const struct buffer_layout *layout, int part);
/* Between these two, the CPU may use `bytes`. */
void buffer_begin_access(const struct buffer *buffer, bool to_write);
void buffer_end_access(const struct buffer *buffer, bool to_write);

/* Broadcom's decoders store a part as upright columns, each a picture of its own; any other part
 * is a single column. This is the one that holds `x`. */
struct buffer_column {
	const uint8_t *bytes;
	int x, width;
	int pitch;
};

struct buffer_column buffer_column(const struct buffer *buffer, int part, int x);
