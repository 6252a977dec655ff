/* vitrine-video: plays one clip or sound file, or does jobs on several. */
#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "programs/vitrine-video/container.h"
#include "programs/vitrine-video/convert.h"
#include "programs/vitrine-video/cover.h"
#include "programs/vitrine-video/feed.h"
#include "programs/vitrine-video/glimpse.h"
#include "programs/vitrine-video/subtitles.h"
#include "wire/blob.h"
#include "wire/confine.h"
#include "wire/pixels.h"
#include "wire/serve.h"

static struct source *open_source(int file, const struct video_request *request,
				  struct error *error)
{
	char magic[4];
	bool webp = pread(file, magic, sizeof magic, 8) == 4 && !memcmp(magic, "WEBP", 4);
	const struct clip_request clip = {request->loop, request->try_hardware, request->zero_copy};
	return webp ? webp_open(file, error) : clip_open(file, clip, error);
}

static bool look_at_clip(int file, const struct video_request *request, int result,
			 struct error *error)
{
	struct source *source = open_source(file, request, error);
	if (!source)
		return false;
	struct picture first;
	bool done = source->read(source, &first, false) || error_set(error, NO_FRAME);
	if (done && request->task == VIDEO_BLUR) {
		done = glimpse_write(source, first, request, result, error);
	} else if (done) {
		struct video_format format = convert_choose(source, first.frame, request);
		struct pixels_header header = {.original_width = format.upright_width,
					       .original_height = format.upright_height,
					       .transparent = !format.opaque};
		done = blob_write(result, &header, sizeof header) || error_set(error, "%m");
	}
	source->close(source);
	return done;
}

static bool read_subtitles(int file, enum video_task task, int result, struct error *error)
{
	struct script script;
	script_init(&script);
	bool done = (task == VIDEO_TRACKS ? subtitles_read_clip
					  : subtitles_read_file)(&script, file, error) &&
		    script_write(&script, result, error);
	script_finish(&script);
	return done;
}

static bool answer(const struct wire_message *message, int result, struct error *error)
{
	struct video_request request;
	int file = message->fds[0];
	memcpy(&request, message->bytes, sizeof request);
	request.try_hardware &= access("/sys/class/video4linux", F_OK) == 0;
	if (!confine(request.try_hardware ? CONFINE_ALLOW_DEVICES : 0, error))
		return false;
	if (request.task == VIDEO_SUBTITLES || request.task == VIDEO_TRACKS)
		return read_subtitles(file, request.task, result, error);
	if (container_is_cut_short(file))
		return error_set(error, CUT_SHORT);
	if (request.task == VIDEO_COVER || request.task == VIDEO_COVER_ON_BLUR)
		return cover_write(file, &request, result, error);
	if (request.task != VIDEO_PLAY)
		return look_at_clip(file, &request, result, error);
	return feed_play(request.sound_only ? NULL : open_source(file, &request, error), &request,
			 file, message->fd_count > 1 ? message->fds[1] : -1, error);
}

int main(int argc, char **argv)
{
	serve_begin(argc, argv);
	av_log_set_level(AV_LOG_QUIET);
	serve_jobs(answer);
}
