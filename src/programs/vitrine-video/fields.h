/* Deinterlacing: each field becomes a frame, at its own time. Progressive frames pass untouched. */
#pragma once

#include <libavcodec/codec_par.h>

#include "programs/vitrine-video/source.h"

enum scan { SCAN_PROGRESSIVE, SCAN_TOP_FIRST, SCAN_BOTTOM_FIRST };

enum scan scan_of(const AVFrame *frame);
enum scan scan_of_order(enum AVFieldOrder order);
void scan_set(AVFrame *frame, enum scan scan);

/* libavfilter brings thirty libraries with it, so only a decoder that needs it loads it. That must
 * be before it is confined. */
bool fields_load(struct error *error);

struct fields;

/* After fields_load(). `read` gives the frames, as a source does. */
struct fields *fields_create(bool (*read)(void *data, struct picture *picture), void *data);
/* Both take NULL. */
void fields_destroy(struct fields *fields);
/* The next frame does not follow from the last. */
void fields_reset(struct fields *fields);
/* As for struct source. It reads one frame ahead. */
bool fields_read(struct fields *fields, struct picture *picture);
