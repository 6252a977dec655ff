/* SRT and WebVTT, from the file to an answer that the player takes. They are not in the library. */
#include "fuzz.h"
#include "programs/vitrine-video/decoder.c"       /* NOLINT(bugprone-suspicious-include) */
#include "programs/vitrine-video/script.c"        /* NOLINT(bugprone-suspicious-include) */
#include "programs/vitrine-video/subtitle-file.c" /* NOLINT(bugprone-suspicious-include) */

static void read_all(const struct cues *cues, size_t size)
{
	for (const struct cue *cue = cues->list; cue < cues->list + cues->count; cue++)
		assert(strlen(cue_text(cues, cue)) < size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct error error;
	struct script script;
	struct blob answer = {0};
	int file = blob_create(&error), result = blob_create(&error);

	av_log_set_level(AV_LOG_QUIET);
	blob_write(file, bytes, size);
	script_init(&script);
	if (subtitles_read_file(&script, file, &error) && script_write(&script, result, &error)) {
		assert(blob_map_file(&answer, result, CUES_MOST_BYTES, &error));
		assert(cues_valid(answer.bytes, answer.size));
		read_all(answer.bytes, answer.size);
		/* The same answer from a helper that has gone wrong. */
		g_autofree uint8_t *spoilt = g_memdup2(answer.bytes, answer.size);
		for (size_t i = 0; i + 3 <= MIN(size, 12); i += 3)
			spoilt[(bytes[i] << 8 | bytes[i + 1]) % answer.size] = bytes[i + 2];
		if (cues_valid(spoilt, answer.size))
			read_all((void *)spoilt, answer.size);
	}
	blob_unmap(&answer);
	script_finish(&script);
	close(file);
	close(result);
	return 0;
}
