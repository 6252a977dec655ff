/* libmeshoptimizer does the work, but for what the KHR extension added and Debian 13's library
 * still lacks: version 1 of the stream of attributes, and the filter for colours. */
#include "programs/vitrine-model/unpack.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

enum { LATEST_VERSION = 1, ATTRIBUTES_1 = 0xa1, LEAST_TAIL = 24 };
enum { WIDEST = 256, GROUP = 16, BLOCK_BYTES = 8192, BLOCK_ELEMENTS = 256 };
enum control { NARROW_GROUPS, WIDE_GROUPS, ALL_ZERO, VERBATIM };
enum channel { BYTE_DELTAS, WORD_DELTAS, ROTATED_XOR };

struct stream {
	const uint8_t *at, *end;
};

static const uint8_t *take(struct stream *stream, size_t size)
{
	if (size > (size_t)(stream->end - stream->at))
		return NULL;
	stream->at += size;
	return stream->at - size;
}

static unsigned pair_of_bits(const uint8_t *pairs, size_t index)
{
	return pairs[index / 4] >> index % 4 * 2 & 3;
}

/* A value with all its bits set stands for a whole byte, which follows the group. */
static bool read_group(struct stream *stream, unsigned bits, uint8_t deltas[GROUP])
{
	const uint8_t *values = take(stream, GROUP * bits / 8);
	unsigned all = (1u << bits) - 1;
	for (unsigned i = 0; values && i < GROUP; i++) {
		unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
		deltas[i] = bits ? values[i * bits / 8] >> shift & all : 0;
		if (bits % 8 == 0 || deltas[i] != all)
			continue;
		const uint8_t *whole = take(stream, 1);
		if (!whole)
			return false;
		deltas[i] = *whole;
	}
	return values;
}

/* The deltas of one byte of each element in a block. */
static bool read_lane(struct stream *stream, enum control control, size_t count,
		      uint8_t deltas[BLOCK_ELEMENTS])
{
	static const unsigned bits[] = {0, 1, 2, 4, 8};
	size_t groups = (count + GROUP - 1) / GROUP;
	if (control == ALL_ZERO)
		return memset(deltas, 0, count);
	const uint8_t *head = take(stream, control == VERBATIM ? count : (groups + 3) / 4);
	if (head && control == VERBATIM)
		return memcpy(deltas, head, count);
	for (size_t i = 0; head && i < groups; i++)
		if (!read_group(stream, bits[pair_of_bits(head, i) + (control == WIDE_GROUPS)],
				deltas + i * GROUP))
			return false;
	return head;
}

/* The four bytes that follow `last`. The channel's byte has its kind below and a rotation above. */
static uint32_t add_delta(uint32_t last, uint32_t delta, uint8_t channel)
{
	unsigned rotation = channel >> 4, bits = channel == BYTE_DELTAS ? 8 : 16;
	if (channel % 16 == ROTATED_XOR)
		return last ^ (delta >> rotation | delta << (32 - rotation) % 32);
	uint32_t sum = 0, all = (1u << bits) - 1;
	for (unsigned shift = 0; shift < 32; shift += bits) {
		uint32_t zigzag = delta >> shift & all;
		sum |= (((last >> shift) + (zigzag >> 1 ^ -(zigzag & 1))) & all) << shift;
	}
	return sum;
}

/* Four bytes of each element in a block. `last` is those of the element before it. */
static bool read_channel(struct stream *stream, uint8_t control, uint8_t channel,
			 const uint8_t *last, uint8_t *elements, size_t count, size_t stride)
{
	uint8_t lanes[4][BLOCK_ELEMENTS];
	for (int i = 0; i < 4; i++)
		if (!read_lane(stream, pair_of_bits(&control, i), count, lanes[i]))
			return false;
	uint32_t value;
	memcpy(&value, last, sizeof value);
	for (size_t i = 0; i < count; i++) {
		uint32_t delta = lanes[0][i] | lanes[1][i] << 8 | lanes[2][i] << 16 |
				 (uint32_t)lanes[3][i] << 24;
		value = add_delta(value, delta, channel);
		memcpy(elements + i * stride, &value, sizeof value);
	}
	return channel <= WORD_DELTAS || channel % 16 == ROTATED_XOR;
}

static bool read_attributes_1(const struct packed *packed, uint8_t *elements)
{
	size_t stride = packed->stride, channel_count = stride / 4;
	size_t tail = MAX(stride + channel_count, LEAST_TAIL);
	if (packed->size <= tail)
		return false;
	const uint8_t *end = packed->bytes + packed->size, *channels = end - channel_count;
	struct stream stream = {packed->bytes + 1, end - tail};
	size_t most = MIN(BLOCK_BYTES / stride / GROUP * GROUP, BLOCK_ELEMENTS);
	for (size_t done = 0; done < packed->count; done += most) {
		uint8_t *block = elements + done * stride;
		const uint8_t *last = (done ? block : channels) - stride;
		const uint8_t *controls = take(&stream, channel_count);
		for (size_t i = 0; i < channel_count; i++)
			if (!controls ||
			    !read_channel(&stream, controls[i], channels[i], last + 4 * i,
					  block + 4 * i, MIN(most, packed->count - done), stride))
				return false;
	}
	return stream.at == stream.end;
}

/* From YCoCg. The top bit that is set in alpha tells how many bits they all have. */
static void filter_colors(void *elements, size_t count, size_t stride)
{
	size_t size = stride / 4;
	int full = size == 1 ? UINT8_MAX : UINT16_MAX;
	for (uint8_t *color = elements; color < (uint8_t *)elements + count * stride;
	     color += stride) {
		int in[4] = {0};
		for (int i = 0; i < 4; i++)
			memcpy(&in[i], color + i * size, size);
		int y = in[0], co = in[1] - (in[1] > full / 2) * (full + 1),
		    cg = in[2] - (in[2] > full / 2) * (full + 1);
		int one = (1 << g_bit_storage(in[3])) - 1, alpha = in[3] & one / 2;
		const int rgba[] = {y + co - cg, y + cg, y - co - cg, 2 * alpha + alpha % 2};
		for (int i = 0; i < 4; i++)
			memcpy(color + i * size,
			       &(int){lround((double)CLAMP(rgba[i], 0, one) * full / one)}, size);
	}
}

static const struct filter {
	const char *name;
	size_t least_stride, most_stride;
	void (*undo)(void *elements, size_t count, size_t stride);
} filters[] = {
	{"", 4, WIDEST},
	{"NONE", 4, WIDEST},
	{"OCTAHEDRAL", 4, 8, meshopt_decodeFilterOct},
	{"QUATERNION", 8, 8, meshopt_decodeFilterQuat},
	{"EXPONENTIAL", 4, WIDEST, meshopt_decodeFilterExp},
	{"COLOR", 4, 8, filter_colors},
};

static const struct filter *filter_of(const struct packed *packed)
{
	for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
		if (g_str_equal(filters[i].name, packed->filter))
			return &filters[i];
	return NULL;
}

bool unpack_is_known(const struct packed *packed)
{
	/* A stream's first byte has its mode above and its version below. */
	const char *mode = packed->mode;
	int mark = g_str_equal(mode, "ATTRIBUTES")  ? 0xa
		   : g_str_equal(mode, "TRIANGLES") ? 0xe
		   : g_str_equal(mode, "INDICES")   ? 0xd
						    : 0;
	bool is_later = packed->size && packed->bytes[0] >> 4 == mark &&
			packed->bytes[0] % 16 > LATEST_VERSION;
	return mark && filter_of(packed) && !is_later;
}

/* The library asserts what is checked here. */
static bool read_elements(const struct packed *packed, void *elements)
{
	size_t count = packed->count, stride = packed->stride;
	if (!g_str_equal(packed->mode, "ATTRIBUTES")) {
		bool triangles = g_str_equal(packed->mode, "TRIANGLES");
		return (stride == 2 || stride == 4) && !(triangles && count % 3) &&
		       (triangles ? meshopt_decodeIndexBuffer : meshopt_decodeIndexSequence)(
			       elements, count, stride, packed->bytes, packed->size) == 0;
	}
	const struct filter *filter = filter_of(packed);
	if (stride % 4 || stride < filter->least_stride || stride > filter->most_stride)
		return false;
	if (packed->bytes[0] == ATTRIBUTES_1
		    ? !read_attributes_1(packed, elements)
		    : meshopt_decodeVertexBuffer(elements, count, stride, packed->bytes,
						 packed->size))
		return false;
	if (filter->undo)
		filter->undo(elements, count, stride);
	return true;
}

GBytes *unpack(const struct packed *packed)
{
	/* No stream is denser than four bytes of a whole block in one. */
	size_t size = packed->count * packed->stride;
	if (size == 0 || size / (4 * BLOCK_ELEMENTS) >= packed->size)
		return NULL;
	g_autofree void *elements = g_malloc(size);
	return read_elements(packed, elements) ? g_bytes_new_take(g_steal_pointer(&elements), size)
					       : NULL;
}
