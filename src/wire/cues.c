#include "wire/cues.h"

#include <string.h>

#include "base/clock.h"

bool cues_valid(const void *bytes, size_t size)
{
	const struct cues *cues = bytes;
	if (size < sizeof *cues || cues->track_count > MOST_TRACKS || cues->count > MOST_CUES ||
	    !memchr(cues->fault, '\0', sizeof cues->fault))
		return false;
	size_t before_texts = sizeof *cues + cues->count * sizeof(struct cue);
	bool valid = size > before_texts && ((const char *)bytes)[size - 1] == '\0';
	for (uint32_t i = 0; valid && i < cues->track_count; i++)
		valid = memchr(cues->tracks[i].language, '\0', sizeof cues->tracks[i].language);
	for (const struct cue *cue = cues->list; valid && cue < cues->list + cues->count; cue++)
		valid = cue->start >= 0 && cue->end > cue->start && cue->end < NEVER / 4 &&
			cue->track < cues->track_count && cue->text < size - before_texts;
	return valid;
}
