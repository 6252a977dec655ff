#include "base/recording.h"

#include <stdbool.h>
#include <string.h>
#include <unistd.h>

/* A file that takes more steps than this to walk has no date. */
enum { WINDOW = 2048, MOST_STEPS = 4096 };
#define FARTHEST (UINT64_C(1) << 48)

struct reader {
	int fd, steps;
	GTimeZone *zone;
	bool little; /* its numbers begin with the least byte */
	uint64_t start, size;
	uint8_t window[WINDOW];
};

/* Empty if `end` is 0. */
struct span {
	uint64_t at, end;
};

/* NULL past the file's end. */
static const uint8_t *bytes_at(struct reader *reader, uint64_t at, unsigned count)
{
	if (at > FARTHEST)
		return NULL;
	if (at < reader->start || at + count > reader->start + reader->size) {
		ssize_t size = pread(reader->fd, reader->window, WINDOW, (off_t)at);
		reader->size = MAX(size, 0);
		reader->start = at;
	}
	return at + count <= reader->start + reader->size ? reader->window + (at - reader->start)
							  : NULL;
}

/* 0 past the file's end. */
static uint64_t number_at(struct reader *reader, uint64_t at, unsigned size)
{
	const uint8_t *bytes = bytes_at(reader, at, size);
	uint64_t number = 0;
	for (unsigned i = 0; bytes && i < size; i++)
		number = number << 8 | bytes[reader->little ? size - 1 - i : i];
	return number;
}

static bool has_at(struct reader *reader, uint64_t at, const char *text)
{
	const uint8_t *bytes = bytes_at(reader, at, strlen(text));
	return bytes && memcmp(bytes, text, strlen(text)) == 0;
}

static bool goes_on(struct reader *reader, uint64_t at)
{
	return reader->steps++ < MOST_STEPS && bytes_at(reader, at, 1);
}

/* EXIF. */

enum {
	TAG_CHANGED = 0x0132,
	TAG_EXIF = 0x8769,
	TAG_TAKEN = 0x9003,
	TAG_SCANNED = 0x9004,
	TAG_OFFSET = 0x9011,
	TAG_FRACTION = 0x9291,
};

/* The place of its entry, or 0. */
static uint64_t find_tag(struct reader *reader, uint64_t directory, unsigned tag)
{
	uint64_t count = directory ? number_at(reader, directory, 2) : 0;
	for (uint64_t at = directory + 2; count-- > 0 && goes_on(reader, at); at += 12)
		if (number_at(reader, at, 2) == tag)
			return at;
	return 0;
}

struct words {
	char text[20];
};

static struct words tag_text(struct reader *reader, uint64_t tiff, uint64_t directory, unsigned tag)
{
	struct words words = {0};
	uint64_t entry = find_tag(reader, directory, tag);
	uint64_t length = entry ? number_at(reader, entry + 4, 4) : 0;
	uint64_t at = length > 4 ? tiff + number_at(reader, entry + 8, 4) : entry + 8;
	length = MIN(length, sizeof words.text - 1);
	const uint8_t *bytes = length ? bytes_at(reader, at, length) : NULL;
	if (bytes)
		memcpy(words.text, bytes, length);
	return words;
}

static int digits(const char *text, int count)
{
	int number = 0;
	for (int i = 0; i < count; i++)
		number = 10 * number + MAX(g_ascii_digit_value(text[i]), 0);
	return number;
}

/* "2024:06:01 12:30:00". A camera whose clock was never set writes zeros or blanks. */
static int64_t seconds_of(struct words date, GTimeZone *zone)
{
	const char *text = date.text;
	g_autoptr(GDateTime) time =
		g_date_time_new(zone, digits(text, 4), digits(text + 5, 2), digits(text + 8, 2),
				digits(text + 11, 2), digits(text + 14, 2), digits(text + 17, 2));
	return time ? g_date_time_to_unix(time) : 0;
}

static int64_t exif_date(struct reader *reader, uint64_t tiff)
{
	tiff += has_at(reader, tiff, "Exif") ? 6 : 0;
	reader->little = has_at(reader, tiff, "II");
	if (number_at(reader, tiff + 2, 2) != 42)
		return 0;
	uint64_t first = tiff + number_at(reader, tiff + 4, 4);
	uint64_t link = find_tag(reader, first, TAG_EXIF);
	uint64_t exif = link ? tiff + number_at(reader, link + 8, 4) : 0;
	struct words offset = tag_text(reader, tiff, exif, TAG_OFFSET);
	g_autoptr(GTimeZone) own =
		offset.text[0] == '+' || offset.text[0] == '-'
			? g_time_zone_new_offset((offset.text[0] == '-' ? -60 : 60) *
						 (60 * MIN(digits(offset.text + 1, 2), 23) +
						  MIN(digits(offset.text + 4, 2), 59)))
			: NULL;
	int64_t seconds = seconds_of(tag_text(reader, tiff, exif, TAG_TAKEN), own ?: reader->zone);
	if (seconds)
		return 1000 * seconds + digits(tag_text(reader, tiff, exif, TAG_FRACTION).text, 3);
	return 1000 *
	       (seconds_of(tag_text(reader, tiff, exif, TAG_SCANNED), reader->zone)
			?: seconds_of(tag_text(reader, tiff, first, TAG_CHANGED), reader->zone));
}

static int64_t jpeg_date(struct reader *reader)
{
	enum { APP0 = 0xffe0, APP1, COMMENT = 0xfffe };
	for (uint64_t at = 2, marker; goes_on(reader, at); at += 2 + number_at(reader, at + 2, 2)) {
		if ((marker = number_at(reader, at, 2)) < APP0 || marker > COMMENT)
			break;
		if (marker == APP1 && has_at(reader, at + 4, "Exif"))
			return exif_date(reader, at + 4);
	}
	return 0;
}

/* The standard has it before the pixels, whose chunks may be thousands. */
static int64_t png_date(struct reader *reader)
{
	for (uint64_t at = 8; goes_on(reader, at) && !has_at(reader, at + 4, "IDAT");
	     at += 12 + number_at(reader, at, 4))
		if (has_at(reader, at + 4, "eXIf"))
			return exif_date(reader, at + 8);
	return 0;
}

static int64_t webp_date(struct reader *reader)
{
	reader->little = true;
	for (uint64_t at = 12; goes_on(reader, at);
	     at += 8 + (number_at(reader, at + 4, 4) + 1) / 2 * 2)
		if (has_at(reader, at, "EXIF"))
			return exif_date(reader, at + 8);
	return 0;
}

/* Files of boxes. */

/* What the first box of this type in the span holds. */
static struct span find_box(struct reader *reader, struct span span, const char *type)
{
	while (span.at + 8 <= span.end && goes_on(reader, span.at)) {
		uint64_t size = number_at(reader, span.at, 4), head = size == 1 ? 16 : 8;
		size = size == 1 ? number_at(reader, span.at + 8, 8) : size ?: FARTHEST;
		if (size < head || size > FARTHEST)
			break;
		if (has_at(reader, span.at + 4, type))
			return (struct span){span.at + head, span.at + size};
		span.at += size;
	}
	return (struct span){0};
}

/* Its number, or 0. */
static uint64_t find_exif_item(struct reader *reader, struct span list)
{
	list.at += number_at(reader, list.at, 1) ? 8 : 6;
	for (struct span item; (item = find_box(reader, list, "infe")).end; list.at = item.end) {
		unsigned size = number_at(reader, item.at, 1) > 2 ? 4 : 2;
		if (has_at(reader, item.at + 6 + size, "Exif"))
			return number_at(reader, item.at + 4, size);
	}
	return 0;
}

/* Where an item's bytes begin, or 0. */
static uint64_t locate_item(struct reader *reader, struct span list, uint64_t wanted)
{
	unsigned version = number_at(reader, list.at, 1), sizes = number_at(reader, list.at + 4, 2);
	unsigned offset = sizes >> 12, length = sizes >> 8 & 15, base = sizes >> 4 & 15;
	unsigned index = version ? sizes & 15 : 0, name = version > 1 ? 4 : 2;
	for (uint64_t at = list.at + 6 + name; at < list.end && goes_on(reader, at);) {
		uint64_t base_at = at + name + (version ? 4 : 2), extents = base_at + base + 2;
		if (number_at(reader, at, name) == wanted)
			return number_at(reader, base_at, base) +
			       number_at(reader, extents + index, offset);
		at = extents + number_at(reader, extents - 2, 2) * (index + offset + length);
	}
	return 0;
}

static struct recording read_boxes(struct reader *reader)
{
	const int64_t from_1904 = 2082844800;
	struct span file = {0, FARTHEST}, meta = find_box(reader, file, "meta");
	meta.at += 4;
	uint64_t item = find_exif_item(reader, find_box(reader, meta, "iinf"));
	uint64_t exif = item ? locate_item(reader, find_box(reader, meta, "iloc"), item)
			     : find_box(reader, file, "Exif").at;
	if (exif)
		return (struct recording){exif_date(reader, exif + 4 + number_at(reader, exif, 4))};

	struct span header = find_box(reader, find_box(reader, file, "moov"), "mvhd");
	if (!header.end)
		return (struct recording){0};
	uint64_t size = number_at(reader, header.at, 1) ? 8 : 4;
	int64_t made = (int64_t)MIN(number_at(reader, header.at + 4, size), FARTHEST);
	uint64_t rate = number_at(reader, header.at + 4 + 2 * size, 4);
	uint64_t ticks = number_at(reader, header.at + 8 + 2 * size, size);
	return (struct recording){made > from_1904 ? 1000 * (made - from_1904) : 0,
				  rate ? (double)ticks / (double)rate : 0};
}

static int64_t matroska_date(struct reader *reader)
{
	enum { SEGMENT = 0x18538067, INFO = 0x1549a966, CLUSTER = 0x1f43b675, DATE = 0x4461 };
	const int64_t from_2001 = 978307200;
	for (uint64_t at = 0; goes_on(reader, at);) {
		unsigned id_size = 9 - g_bit_storage(number_at(reader, at, 1));
		unsigned size = 9 - g_bit_storage(number_at(reader, at + id_size, 1));
		uint64_t id = number_at(reader, at, id_size);
		uint64_t length =
			number_at(reader, at + id_size, size) & ((UINT64_C(1) << 7 * size) - 1);
		at += id_size + size;
		if (id == DATE && length == 8)
			return 1000 * from_2001 + (int64_t)number_at(reader, at, 8) / 1000000;
		if (id == CLUSTER)
			break;
		at += id == SEGMENT || id == INFO ? 0 : length;
	}
	return 0;
}

struct recording recording_read(int fd, GTimeZone *zone)
{
	struct reader reader = {fd, .zone = zone};
	if (has_at(&reader, 0, "\xff\xd8"))
		return (struct recording){jpeg_date(&reader)};
	if (has_at(&reader, 0, "II") || has_at(&reader, 0, "MM"))
		return (struct recording){exif_date(&reader, 0)};
	if (has_at(&reader, 1, "PNG"))
		return (struct recording){png_date(&reader)};
	if (has_at(&reader, 8, "WEBP"))
		return (struct recording){webp_date(&reader)};
	if (has_at(&reader, 0, "\x1a\x45\xdf\xa3"))
		return (struct recording){matroska_date(&reader)};
	return read_boxes(&reader);
}
