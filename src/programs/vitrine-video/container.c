#include "programs/vitrine-video/container.h"

#include <glib.h>
#include <libavutil/intreadwrite.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD = 32, MOST_PARTS = 1 << 20, TAIL = 4 << 20 };

/* The length of the part that starts with these bytes; or 0, if what follows cannot be judged.
 * Past the file's end they are zero. `left` is how much of the file remains. */
typedef uint64_t part_length(const uint8_t *head, uint64_t left);

static uint64_t mp4_box(const uint8_t *head, uint64_t left)
{
	uint64_t length = AV_RB32(head) == 1 ? MAX(AV_RB64(head + 8), 16) : AV_RB32(head);
	bool fragment = !memcmp(head + 4, "moof", 4);
	bool vital = fragment || !memcmp(head + 4, "mdat", 4) || !memcmp(head + 4, "moov", 4);
	/* Phones append things of their own; and a fragment's samples come after it. */
	return !vital && length > left ? 0 : length + (fragment && length == left);
}

/* One that was written to a pipe never learnt its length, and some writers count the header in. */
static uint64_t riff_chunk(const uint8_t *head, uint64_t left)
{
	uint64_t length = AV_RL32(head + 4);
	if (memcmp(head, "RIFF", 4) != 0 || length == UINT32_MAX)
		return 0;
	return length > left ? length : MIN(length + 8, left);
}

/* The header, then the data. */
static uint64_t asf_object(const uint8_t *head, uint64_t left G_GNUC_UNUSED)
{
	return memcmp(head + 1, "\x26\xb2\x75\x8e\x66\xcf\x11", 7) == 0 ? AV_RL64(head + 16) : 0;
}

/* Steps into an element of unknown length, as a live recording's are, and over any other. */
static uint64_t matroska_element(const uint8_t *head, uint64_t left)
{
	static const uint32_t known[] = {
		0x1a45dfa3, 0x18538067, 0x1f43b675, /* the header, the segment, a cluster */
		0xe7,       0xbf,       0xa7,       0xab, 0xa3, 0xa0, /* what a cluster holds */
	};
	int id_size = 9 - (int)g_bit_storage(head[0]);
	bool is_known = false;
	for (size_t i = 0; id_size <= 4 && i < G_N_ELEMENTS(known); i++)
		is_known |= AV_RB32(head) >> (32 - 8 * id_size) == known[i];
	if (!is_known || !head[id_size])
		return is_known && left <= (uint64_t)id_size ? left + 1 : 0;
	int size = 9 - (int)g_bit_storage(head[id_size]);
	uint64_t unknown = (UINT64_C(1) << 7 * size) - 1;
	uint64_t length = AV_RB64(head + id_size) >> (64 - 8 * size) & unknown;
	/* A cluster opens with its time or its checksum; else these bytes are a frame's. */
	uint8_t first = head[id_size + size];
	if (AV_RB32(head) == 0x1f43b675 && first != 0xe7 && first != 0xbf && left > HEAD)
		return 0;
	return id_size + size + (length == unknown ? 0 : length);
}

static uint64_t ogg_page(const uint8_t *head, uint64_t left G_GNUC_UNUSED)
{
	enum { SEGMENT_COUNT = 26 };
	uint64_t length = SEGMENT_COUNT + 1 + head[SEGMENT_COUNT];
	for (int i = 1; i <= head[SEGMENT_COUNT]; i++)
		length += head[SEGMENT_COUNT + i];
	return memcmp(head, "OggS\0", 5) == 0 ? length : 0;
}

static uint64_t mpeg_packet(const uint8_t *head, uint64_t left G_GNUC_UNUSED)
{
	if (AV_RB32(head) == 0x1ba)
		return head[4] >> 6 == 1 ? 14 + (head[13] & 7) : 12;
	return AV_RB24(head) == 1 && head[3] > 0xba ? 6 + AV_RB16(head + 4) : 0;
}

static uint64_t png_chunk(const uint8_t *head, uint64_t left)
{
	if (memcmp(head, "\x89PNG", 4) == 0)
		return 8;
	uint64_t length = AV_RB32(head) + UINT64_C(12);
	return memcmp(head + 4, "IEND", 4) == 0 ? left : length + (length == left);
}

/* Each is followed by its own length, which some recorders leave off the last. */
static uint64_t flv_tag(const uint8_t *head, uint64_t left)
{
	enum { SOUND = 8, PICTURE = 9, SCRIPT = 18, OWN_LENGTH = 4 };
	if (memcmp(head, "FLV", 3) == 0)
		return AV_RB32(head + 5) + (uint64_t)OWN_LENGTH;
	uint64_t length = 11 + AV_RB24(head + 1);
	if (head[0] != SOUND && head[0] != PICTURE && head[0] != SCRIPT)
		return 0;
	return length > left ? length : MIN(length + OWN_LENGTH, left);
}

/* A key of 16 bytes, a length in one or more, and a value. */
static uint64_t mxf_triplet(const uint8_t *head, uint64_t left)
{
	int bytes = head[16] & 0x80 ? head[16] & 0x7f : 0;
	if (memcmp(head, "\x06\x0e\x2b\x34", 4) != 0 || bytes > 8)
		return 0;
	uint64_t length = bytes ? AV_RB64(head + 17) >> (64 - 8 * bytes) : head[16];
	return 17 + bytes + MIN(length, left);
}

static const struct framing {
	int magic_at;
	const char *magic; /* four bytes */
	part_length *length;
	const char *landmark; /* optional: four bytes from which a walk near the end may start */
} framings[] = {
	{4, "ftyp", mp4_box},
	{4, "moov", mp4_box},
	{4, "wide", mp4_box},
	{0, "RIFF", riff_chunk},
	{0, "\x30\x26\xb2\x75", asf_object},
	{0, "\x1a\x45\xdf\xa3", matroska_element},
	{0, "\x1a\x45\xdf\xa3", matroska_element, "\x1f\x43\xb6\x75"},
	{0, "\x89PNG", png_chunk},
	{0, "FLV\1", flv_tag},
	{0, "\x06\x0e\x2b\x34", mxf_triplet, "\x06\x0e\x2b\x34"},
	{0, "OggS", ogg_page, "OggS"},
	{0, "\0\0\1\xba", mpeg_packet, "\0\0\1\xba"},
};

/* Where the parts end, as far as they can be followed. */
static uint64_t follow(int file, uint64_t at, uint64_t size, part_length *length_of)
{
	for (int parts = 0; at < size && parts < MOST_PARTS; parts++) {
		uint8_t head[HEAD + UINT8_MAX] = {0};
		uint64_t length =
			pread(file, head, sizeof head, at) > 0 ? length_of(head, size - at) : 0;
		if (!length)
			break;
		at += MIN(length, size + 1);
	}
	return at;
}

/* The file's size if there is none. Reads backwards, a block at a time. */
static uint64_t last_landmark(int file, uint64_t size, const char *landmark)
{
	uint8_t block[1 << 16];
	for (uint64_t end = size; end > 3 && size - end < TAIL;) {
		uint64_t start = end - MIN(end, sizeof block);
		for (ssize_t i = pread(file, block, end - start, start) - 4; i >= 0; i--)
			if (memcmp(block + i, landmark, 4) == 0)
				return start + i;
		end = start + 3;
	}
	return size;
}

/* A transport stream's packets are of one size; a camcorder's have four bytes in front. */
struct packet_form {
	int mark_at, size;
};

/* Or NULL, if it is no transport stream. */
static const struct packet_form *packet_form_of(const uint8_t *start)
{
	static const struct packet_form forms[] = {{0, 188}, {4, 192}, {0, 204}};
	for (const struct packet_form *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
		int packets = 0;
		while (packets < 4 && start[form->mark_at + packets * form->size] == 0x47)
			packets++;
		if (packets == 4)
			return form;
	}
	return NULL;
}

/* What follows the last whole one may be only a recorder's padding. */
static bool ends_in_mid_packet(int file, const uint8_t *start, uint64_t size)
{
	const struct packet_form *form = packet_form_of(start);
	uint8_t mark;
	return form && pread(file, &mark, 1, size - size % form->size + form->mark_at) == 1 &&
	       mark == 0x47;
}

bool container_is_scrambled(int file)
{
	uint8_t start[1 << 16] = {0};
	ssize_t size = pread(file, start, sizeof start, 0);
	const struct packet_form *form = packet_form_of(start);
	int scrambled_bytes = 0;
	for (int at = form ? form->mark_at : 0; form && at + 3 < size; at += form->size)
		scrambled_bytes += start[at] == 0x47 && start[at + 3] & 0x80 ? form->size : 0;
	return form && scrambled_bytes > size / 2;
}

static int gif_palette(int flags)
{
	return flags & 0x80 ? 6 << (flags & 7) : 0;
}

/* Many whole files lack the closing byte, so only an unfinished block counts. */
static bool ends_in_mid_block(int file, const uint8_t *start, uint64_t size)
{
	uint8_t head[10];
	if (pread(file, head, 2, size - 2) == 2 && memcmp(head, "\0;", 2) == 0)
		return false;
	uint64_t at = 13 + gif_palette(start[10]);
	while (pread(file, head, sizeof head, at) > 0 && (head[0] == ',' || head[0] == '!')) {
		at += head[0] == ',' ? 11 + gif_palette(head[9]) : 2;
		for (uint8_t length = 1; length; at += 1 + length)
			if (pread(file, &length, 1, at) != 1)
				return true;
	}
	return false;
}

bool container_is_cut_short(int file)
{
	uint8_t start[1024] = {0};
	struct stat status;
	if (fstat(file, &status) < 0 || pread(file, start, sizeof start, 0) < HEAD)
		return false;
	uint64_t size = status.st_size;
	if (memcmp(start, "GIF8", 4) == 0)
		return ends_in_mid_block(file, start, size);
	bool framed = false;
	for (const struct framing *it = framings; it < framings + G_N_ELEMENTS(framings); it++) {
		if (memcmp(start + it->magic_at, it->magic, 4) != 0)
			continue;
		framed = true;
		uint64_t from = it->landmark ? last_landmark(file, size, it->landmark) : 0;
		uint64_t end = follow(file, from, size, it->length);
		if (end >= size)
			return end > size;
	}
	return !framed && ends_in_mid_packet(file, start, size);
}
