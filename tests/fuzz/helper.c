/* A video helper's packets, through a real socket to the feed. The process itself is a stand-in.
 * Each packet is preceded by its length, and by what the player does next. */
#include <sys/socket.h>
#include <unistd.h>

#include "fuzz.h"
#include "media/video-feed.h"
#include "process/worker.h"
#include "wire/blob.h"

enum {
	WITH_MEMORY = 1,
	THEN_TAKE = 2,
	THEN_RELEASE = 4,
	THEN_SEEK = 8,
	THEN_GO_ON = 16,
	UNPADDED = 32
};

struct helper {
	struct helper_spec spec;
};

struct helper *helper_start(sd_event *loop, const struct helper_spec *spec, struct error *error)
{
	(void)loop, (void)error;
	return g_memdup2(spec, sizeof(*spec));
}

void helper_destroy(struct helper *helper)
{
	g_free(helper);
}

bool helper_send(struct helper *helper, uint32_t type, const void *bytes, size_t size,
		 const int *fds, int fd_count)
{
	(void)type, (void)bytes, (void)size, (void)fds, (void)fd_count;
	assert(helper);
	return true;
}

void helper_set_deadline(struct helper *helper, int64_t from_now)
{
	assert(helper && from_now > 0);
}

int helper_open(const char *path, struct error *error)
{
	(void)path;
	return blob_create(error);
}

struct worker *worker_create(sd_event *loop)
{
	(void)loop;
	return NULL;
}

void worker_destroy(struct worker *worker)
{
	(void)worker;
}

void worker_run(struct worker *worker, void (*work)(void *item), void (*after)(void *item),
		void *item)
{
	(void)worker;
	work(item);
	after(item);
}

void media_wake(struct media *media)
{
	(void)media;
}

sd_event *media_loop(const struct media *media)
{
	(void)media;
	return NULL;
}

struct speaker *media_speaker(const struct media *media)
{
	(void)media;
	return NULL;
}

struct sound_stream *sound_stream_open(struct speaker *speaker, int samples)
{
	(void)speaker, (void)samples;
	abort();
}

void sound_stream_close(struct sound_stream *stream)
{
	assert(!stream);
}

struct gfx *media_gfx(const struct media *media)
{
	(void)media;
	return NULL;
}

const struct gfx_caps *gfx_caps(const struct gfx *gfx)
{
	static const struct gfx_caps caps = {.max_texture = 2048};

	(void)gfx;
	return &caps;
}

/* Whatever the feed lets through can be read to its last corner. */
static void read_corners(const struct buffer *buffer)
{
	for (int i = 0; i < buffer->part_count && buffer->bytes[0]; i++) {
		struct buffer_part part = buffer_part(&buffer->layout, i);
		struct buffer_column last = buffer_column(buffer, i, part.width - 1);
		size_t corner = (size_t)(part.height - 1) * last.pitch +
				(size_t)last.width * part.channels - 1;

		assert(last.bytes[0] == 0 && last.bytes[corner] == 0);
	}
}

static void play(struct video_feed *feed, int wishes)
{
	if (wishes & THEN_TAKE && video_feed_peek(feed)) {
		struct buffer *buffer = video_feed_take(feed);

		read_corners(buffer);
		buffer_unref(buffer);
	}
	if (wishes & THEN_RELEASE)
		video_feed_release(feed, false);
	if (wishes & THEN_SEEK)
		video_feed_seek(feed, 0, 0);
	if (wishes & THEN_GO_ON)
		video_feed_go_on(feed, 0);
	assert(feed->received - feed->taken <= VIDEO_SLOTS);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static int ends[2], memory = -1;
	struct video_feed *feed = video_feed_start(NULL, "clip", &(struct video_request){0}, true,
						   (struct buffer_maker){0});
	struct wire_message message;

	if (memory < 0) {
		memory = buffer_allocate(&(struct buffer_layout){0, DRM_FORMAT_NV12, 256, 128},
					 (struct buffer_maker){0});
		socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends);
	}
	for (size_t at = 0; at + 2 <= size && feed->decoder;) {
		size_t length = MIN(bytes[at], size - at - 2);
		int wishes = bytes[at + 1];
		uint32_t type;

		at += 2;
		if (length >= sizeof(type)) {
			memcpy(&type, bytes + at, sizeof(type));
			/* A format is longer than one byte can say. */
			uint8_t body[sizeof(struct video_format)] = {0};
			bool padded = type == VIDEO_FORMAT && !(wishes & UNPADDED);

			memcpy(body, bytes + at + sizeof(type), length - sizeof(type));
			wire_send(ends[0], type, body,
				  padded ? sizeof(body) : length - sizeof(type), &memory,
				  wishes & WITH_MEMORY);
		} else if (write(ends[0], bytes + at, length) < 0) {
			abort();
		}
		at += length;
		if (wire_receive(ends[1], &message)) {
			feed->decoder->spec.message(feed, &message);
			wire_message_finish(&message);
		}
		play(feed, wishes);
	}
	assert(feed->state == FEED_RUNNING || g_utf8_validate(feed->problem.text, -1, NULL));
	video_feed_destroy(feed);
	return 0;
}
