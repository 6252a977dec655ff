/* Subtitles, as vitrine-video answers: the header, its cues by their start, then their texts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_TRACKS = 64, MOST_CUES = 100000, CUE_ITALICS = 4, SUBTITLES_MOST_BYTES = 8 << 20 };

struct cue_track {
	char language[12]; /* "fr", with no region; empty if it is not given */
	uint8_t preferred, forced;
	uint8_t unreadable; /* it is made of pictures, or is of an unknown kind */
	uint8_t unused;
};

struct cue {
	int64_t start, end; /* nanoseconds from the clip's first frame */
	uint32_t text;      /* where it begins among the texts; plain UTF-8 that ends with a NUL */
	uint16_t track, top;
	uint16_t italics[CUE_ITALICS][2]; /* from and to, in bytes of the text */
};

struct cues {
	uint32_t track_count, count;
	uint32_t fault_count, fault_line; /* of the first fault; 0 in a clip */
	char fault[196];
	uint32_t partial; /* the clip was read only as far as was asked */
	struct cue_track tracks[MOST_TRACKS];
	struct cue list[];
};

#define CUES_MOST_BYTES \
	(sizeof(struct cues) + MOST_CUES * sizeof(struct cue) + SUBTITLES_MOST_BYTES)

bool cues_valid(const void *bytes, size_t size);

static inline const char *cue_text(const struct cues *cues, const struct cue *cue)
{
	return (const char *)(cues->list + cues->count) + cue->text;
}
