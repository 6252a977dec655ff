#include "sound/mixer.h"

#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

/* Past the first, drift is made up a sample at a time; past the second, by a skip or a pause. */
#define DRIFT (10 * MILLISECOND)
#define ADRIFT (80 * MILLISECOND)

/* One stream that is far behind must not keep the others from the device. */
enum { MOST_TAKEN = 100 };

struct stream {
	struct sound_clock clock;
	int samples;
	struct sound_chunk chunk;
	int count, used; /* of its frames */
	bool flowing;    /* the frame before the next has just been played */
	bool skipping;
};

struct mixer {
	GHashTable *streams;
};

static void stream_destroy(void *data)
{
	close(((struct stream *)data)->samples);
	g_free(data);
}

struct mixer *mixer_create(void)
{
	struct mixer *mixer = g_new(struct mixer, 1);
	mixer->streams = g_hash_table_new_full(NULL, NULL, NULL, stream_destroy);
	return mixer;
}

void mixer_destroy(struct mixer *mixer)
{
	g_hash_table_unref(mixer->streams);
	g_free(mixer);
}

void mixer_add(struct mixer *mixer, const struct sound_order *order, int samples)
{
	struct stream *stream = g_new(struct stream, 1);
	*stream = (struct stream){order->clock, samples};
	fcntl(samples, F_SETFL, O_NONBLOCK);
	g_hash_table_insert(mixer->streams, GUINT_TO_POINTER(order->stream), stream);
}

void mixer_set_clock(struct mixer *mixer, const struct sound_order *order)
{
	struct stream *stream =
		g_hash_table_lookup(mixer->streams, GUINT_TO_POINTER(order->stream));
	if (!stream)
		return;
	stream->clock = order->clock;
	stream->flowing &= order->clock.playing;
}

void mixer_remove(struct mixer *mixer, uint32_t stream)
{
	g_hash_table_remove(mixer->streams, GUINT_TO_POINTER(stream));
}

/* One that makes no sense is taken as empty. */
static bool take_chunk(struct stream *stream)
{
	struct wire_message message;
	if (!wire_receive(stream->samples, &message))
		return false;
	wire_message_finish(&message);
	struct sound_chunk *chunk = &stream->chunk;
	stream->count = stream->used = 0;
	if (message.size > sizeof chunk->time && message.size <= sizeof *chunk) {
		memcpy(chunk, message.bytes, message.size);
		chunk->time = CLAMP(chunk->time, -NEVER / 4, NEVER / 4);
		stream->count = (int)((message.size - sizeof chunk->time) / sizeof *chunk->samples);
	}
	return true;
}

static void add_frame(const struct stream *stream, float sum[2])
{
	for (int side = 0; side < 2; side++)
		sum[side] +=
			(float)stream->chunk.samples[stream->used][side] * stream->clock.volume;
}

static void add_stream(struct stream *stream, int64_t time, float sums[][2])
{
	for (int filled = 0, taken = 0; filled < SOUND_CHUNK_FRAMES;) {
		if (stream->used == stream->count) {
			if (taken++ < MOST_TAKEN && take_chunk(stream))
				continue;
			stream->flowing = false;
			return;
		}
		int64_t early = stream->clock.origin + stream->chunk.time - time +
				(stream->used - filled) * SECOND / SOUND_RATE;
		stream->skipping = early < (stream->skipping ? -DRIFT : -ADRIFT);
		if (stream->skipping) {
			stream->used = stream->count;
			stream->flowing = false;
			continue;
		}
		if (early > (stream->flowing ? ADRIFT : MILLISECOND)) {
			filled += (int)(MIN(early, SECOND) * SOUND_RATE / SECOND);
			stream->flowing = false;
			continue;
		}
		if (filled == 0 && early > DRIFT)
			add_frame(stream, sums[filled++]);
		else if (filled == 0 && early < -DRIFT && stream->used + 1 < stream->count)
			stream->used++;
		for (; filled < SOUND_CHUNK_FRAMES && stream->used < stream->count; stream->used++)
			add_frame(stream, sums[filled++]);
		stream->flowing = true;
	}
}

void mixer_fill(struct mixer *mixer, struct sound_chunk *chunk)
{
	float sums[SOUND_CHUNK_FRAMES][2] = {0};
	GHashTableIter each;
	g_hash_table_iter_init(&each, mixer->streams);
	for (void *stream; g_hash_table_iter_next(&each, NULL, &stream);)
		if (((struct stream *)stream)->clock.playing)
			add_stream(stream, chunk->time, sums);
	for (int i = 0; i < SOUND_CHUNK_FRAMES; i++)
		for (int side = 0; side < 2; side++)
			chunk->samples[i][side] =
				(int16_t)CLAMP(sums[i][side], INT16_MIN, INT16_MAX);
}
