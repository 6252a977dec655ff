#include "media/video-measure.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "media/cache.h"
#include "media/helper.h"
#include "wire/video.h"

#define DECODER "vitrine-video"
#define DECODER_MEMORY ((size_t)1536 << 20)
#define DEADLINE (60 * SECOND)

enum { LONGEST_SIDE = 1 << 20 };

static const struct video_request REQUEST = {.max_side = 256};

struct probe {
	struct video_size *size;
	struct error *error;
	bool done;
};

static bool is_sound(struct video_size size)
{
	return MIN(size.width, size.height) >= 1 && MAX(size.width, size.height) <= LONGEST_SIDE;
}

static void on_ended(void *data, const char *cause)
{
	struct probe *probe = data;
	g_autofree char *valid = g_utf8_make_valid(cause, -1);
	error_set(probe->error, "%s", valid);
	probe->done = true;
}

static void on_message(void *data, struct wire_message *message)
{
	struct probe *probe = data;
	if (probe->done)
		return;
	if (message->type == VIDEO_FORMAT && message->size == sizeof(struct video_format)) {
		const struct video_format *format = (const void *)message->bytes;
		*probe->size = (struct video_size){format->upright_width, format->upright_height};
	}
	on_ended(probe, message->type == WIRE_PROBLEM ? message->bytes
						      : "the decoder's answer makes no sense");
}

static bool ask_decoder(int file, struct video_size *size, struct error *error)
{
	sd_event *loop = NULL;
	if (sd_event_new(&loop) < 0)
		return error_set(error, "out of file descriptors or memory");
	struct probe probe = {size, error};
	struct helper_spec spec = {DECODER, DECODER_MEMORY, true, on_message, on_ended, &probe};
	struct helper *decoder = helper_start(loop, &spec, error);
	if (decoder) {
		helper_set_deadline(decoder, DEADLINE);
		helper_send(decoder, WIRE_REQUEST, &REQUEST, sizeof REQUEST, &file, 1);
		while (!probe.done)
			sd_event_run(loop, UINT64_MAX);
	}
	helper_destroy(decoder);
	sd_event_unref(loop);
	return is_sound(*size);
}

bool video_measure(const char *path, struct video_size *size, struct error *error)
{
	*size = (struct video_size){0};
	int file = helper_open(path, error);
	if (file < 0)
		return false;

	struct cache cache;
	cache_init(&cache);
	g_autofree char *key = cache_key(DECODER, &REQUEST, sizeof REQUEST, &file, 1);
	struct blob kept = {0};
	struct video_size known = {0};
	if (cache_read(&cache, key, sizeof known, &kept) && kept.size == sizeof known)
		memcpy(&known, kept.bytes, sizeof known);
	if (is_sound(known))
		*size = known;
	else if (ask_decoder(file, size, error))
		cache_write(&cache, key, &(struct blob){size, sizeof *size});
	blob_unmap(&kept);
	cache_finish(&cache);
	close(file);
	return is_sound(*size);
}
