/* A video helper's packets, through a real socket to the feed. The process itself is a stand-in.
 * Each packet is preceded by its length, and by what the player does next. */
#include <sys/socket.h>
#include <unistd.h>

#include "fuzz.h"
#include "media/video-feed.h"

enum { RING_BYTES = 1 << 16 };
enum { WITH_RING = 1, THEN_TAKE = 2, THEN_RELEASE = 4 };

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

void media_wake(struct media *media)
{
	(void)media;
}

sd_event *media_loop(const struct media *media)
{
	(void)media;
	return NULL;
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

static void play(struct video_feed *feed, int wishes)
{
	if (wishes & THEN_TAKE && video_feed_peek(feed)) {
		video_feed_take(feed);

		const uint8_t *pixels = video_feed_pixels(feed), *ring = feed->ring.bytes;

		assert(pixels >= ring && feed->ring.size <= RING_BYTES);
		assert(pixels + video_frame_bytes(&feed->format) <= ring + feed->ring.size);
	}
	if (wishes & THEN_RELEASE)
		video_feed_release(feed, false);
	assert(feed->received - feed->released <= VIDEO_SLOTS);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static int ends[2], ring = -1;
	static struct blob mapping;
	struct video_feed *feed = video_feed_start(NULL, "clip", &(struct video_request){0}, true);
	struct wire_message message;

	if (ring < 0) {
		ring = blob_create_shared(&mapping, RING_BYTES, &feed->problem);
		socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends);
	}
	for (size_t at = 0; at + 2 <= size && feed->decoder;) {
		size_t length = MIN(bytes[at], size - at - 2);
		int wishes = bytes[at + 1];
		uint32_t type;

		at += 2;
		if (length >= sizeof(type)) {
			memcpy(&type, bytes + at, sizeof(type));
			wire_send(ends[0], type, bytes + at + sizeof(type), length - sizeof(type),
				  &ring, wishes & WITH_RING);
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
