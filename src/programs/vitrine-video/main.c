/* vitrine-video: plays one clip or sound file, or does jobs on several. */
#include <glib.h>
#include <jxl/decode.h>
#include <string.h>
#include <unistd.h>

#include "base/problems.h"
#include "programs/vitrine-video/audio.h"
#include "programs/vitrine-video/container.h"
#include "programs/vitrine-video/convert.h"
#include "programs/vitrine-video/cover.h"
#include "programs/vitrine-video/feed.h"
#include "programs/vitrine-video/fields.h"
#include "programs/vitrine-video/glimpse.h"
#include "programs/vitrine-video/subtitles.h"
#include "wire/blob.h"
#include "wire/confine.h"
#include "wire/pixels.h"
#include "wire/serve.h"

static struct source *open_source(int file, struct clip_request request, struct error *error)
{
	uint8_t magic[12] = {0};
	ssize_t size = pread(file, magic, sizeof magic, 0);
	if (memcmp(magic + 8, "WEBP", 4) == 0)
		return webp_open(file, error);
	if (JxlSignatureCheck(magic, MAX(size, 0)) > JXL_SIG_INVALID)
		return jxl_open(file, request.notes, error);
	return clip_open(file, request, error);
}

static bool write_measure(int file, const struct video_format *format, GPtrArray *notes, int result)
{
	struct error fault;
	if (format->has_sound && !audio_try(file, &fault))
		problems_note(notes, fault.text);
	if (format->has_subtitles)
		problems_note(notes, VIDEO_UNSUBTITLED);
	g_autoptr(GString) lines = g_string_new(NULL);
	for (unsigned i = 0; i < notes->len; i++)
		g_string_append_printf(lines, "%s\n", (char *)notes->pdata[i]);
	const struct pixels_header header = {.original_width = format->upright_width,
					     .original_height = format->upright_height,
					     .transparent = !format->opaque,
					     .notes_size = lines->len};
	return blob_write(result, &header, sizeof header) &&
	       blob_write(result, lines->str, lines->len);
}

static bool look_at_clip(int file, const struct video_request *request, int result,
			 struct error *error)
{
	g_autoptr(GPtrArray) notes = problems_create();
	struct source *source = open_source(file, (struct clip_request){.notes = notes}, error);
	if (!source)
		return false;
	struct picture first;
	bool done = source->read(source, &first, false) || source_blame(source, error);
	if (done && request->task == VIDEO_BLUR) {
		done = glimpse_write(source, first, request, result, error);
	} else if (done) {
		struct video_format format = convert_choose(source, &first, request);
		done = write_measure(file, &format, notes, result) || error_set(error, "%m");
	}
	source->close(source);
	return done;
}

static bool read_subtitles(int file, const struct video_request *request, int result,
			   struct error *error)
{
	struct script script;
	script_init(&script);
	bool done = (request->task == VIDEO_TRACKS
			     ? subtitles_read_clip(&script, file, request->until, error)
			     : subtitles_read_file(&script, file, error)) &&
		    script_write(&script, result, error);
	script_finish(&script);
	return done;
}

static bool play(const struct wire_message *message, const struct video_request *request,
		 struct clip_request clip, struct error *error)
{
	int file = message->fds[0];
	return feed_play(request->sound_only ? NULL : open_source(file, clip, error), request, file,
			 message->fd_count > 1 ? message->fds[1] : -1, clip.notes, error);
}

static bool answer(const struct wire_message *message, int result, struct error *error)
{
	struct video_request request = {0};
	int file = message->fds[0];
	memcpy(&request, message->bytes, MIN(message->size, sizeof request));
	request.try_hardware &= access("/sys/class/video4linux", F_OK) == 0;
	g_autoptr(GPtrArray) notes = problems_create();
	struct clip_request clip = {request.loop, request.try_hardware, request.zero_copy,
				    .silent = request.silent, .notes = notes};
	struct error lack;
	if (request.needs & VIDEO_NEEDS_DEINTERLACING && !(clip.deinterlace = fields_load(&lack)))
		problems_note(notes, lack.text);
	if (!confine(request.try_hardware ? CONFINE_ALLOW_DEVICES : 0, error))
		return false;
	if (request.task == VIDEO_SUBTITLES || request.task == VIDEO_TRACKS)
		return read_subtitles(file, &request, result, error);
	if (container_is_cut_short(file))
		return error_set(error, CUT_SHORT);
	if (request.task == VIDEO_COVER || request.task == VIDEO_COVER_ON_BLUR)
		return cover_write(file, &request, result, error);
	bool done = request.task == VIDEO_PLAY ? play(message, &request, clip, error)
					       : look_at_clip(file, &request, result, error);
	if (!done && container_is_scrambled(file))
		error_set(error, ENCRYPTED);
	return done;
}

int main(int argc, char **argv)
{
	serve_begin(argc, argv);
	av_log_set_level(AV_LOG_QUIET);
	serve_jobs(answer);
}
