/* Gathers cues from FFmpeg's subtitle decoders into an answer (wire/cues.h). */
#pragma once

#include <glib.h>
#include <libavcodec/avcodec.h>

#include "base/error.h"
#include "wire/cues.h"

struct script {
	GArray *cues;
	GString *texts;
	struct cues *header;
};

void script_init(struct script *script);
void script_finish(struct script *script);

/* `cue` gives all but the text, which is in the packet. Returns whether that can be decoded. */
bool script_add(struct script *script, AVCodecContext *codec, AVPacket *packet, struct cue cue);
/* Only the first is told in full. */
void script_fault(struct script *script, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Whether it has passed a limit, so that there is no use in reading on. */
bool script_is_full(const struct script *script);
bool script_write(struct script *script, int result, struct error *error);
