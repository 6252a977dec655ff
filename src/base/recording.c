#include "base/recording.h"

#include <stdbool.h>
#include <string.h>

#include "base/peek.h"

/* A file that takes more steps than this to walk has no date. */
enum { MOST_STEPS = 4096 };

/* Empty if `end` is 0. */
struct span {
	uint64_t at, end;
};

/* EXIF. */

enum {
	TAG_CHANGED = 0x0132,
	TAG_EXIF = 0x8769,
	TAG_TAKEN = 0x9003,
	TAG_SCANNED = 0x9004,
	TAG_OFFSET = 0x9011,
	TAG_FRACTION = 0x9291,
};

struct words {
	char text[20];
};

static struct words tag_text(struct peek *peek, uint64_t tiff, uint64_t directory, unsigned tag)
{
	struct words words = {0};
	uint64_t entry = peek_tiff_tag(peek, directory, tag, false);
	uint64_t length = entry ? peek_number(peek, entry + 4, 4) : 0;
	uint64_t at = length > 4 ? tiff + peek_number(peek, entry + 8, 4) : entry + 8;
	length = MIN(length, sizeof words.text - 1);
	const uint8_t *bytes = length ? peek_bytes(peek, at, length) : NULL;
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

static int64_t exif_date(struct peek *peek, GTimeZone *zone, uint64_t tiff)
{
	tiff += peek_has(peek, tiff, "Exif") ? 6 : 0;
	peek->little = peek_has(peek, tiff, "II");
	if (peek_number(peek, tiff + 2, 2) != 42)
		return 0;
	uint64_t first = tiff + peek_number(peek, tiff + 4, 4);
	uint64_t link = peek_tiff_tag(peek, first, TAG_EXIF, false);
	uint64_t exif = link ? tiff + peek_number(peek, link + 8, 4) : 0;
	struct words offset = tag_text(peek, tiff, exif, TAG_OFFSET);
	g_autoptr(GTimeZone) own =
		offset.text[0] == '+' || offset.text[0] == '-'
			? g_time_zone_new_offset((offset.text[0] == '-' ? -60 : 60) *
						 (60 * MIN(digits(offset.text + 1, 2), 23) +
						  MIN(digits(offset.text + 4, 2), 59)))
			: NULL;
	int64_t seconds = seconds_of(tag_text(peek, tiff, exif, TAG_TAKEN), own ?: zone);
	if (seconds)
		return 1000 * seconds + digits(tag_text(peek, tiff, exif, TAG_FRACTION).text, 3);
	return 1000 * (seconds_of(tag_text(peek, tiff, exif, TAG_SCANNED), zone)
			       ?: seconds_of(tag_text(peek, tiff, first, TAG_CHANGED), zone));
}

static int64_t jpeg_date(struct peek *peek, GTimeZone *zone)
{
	enum { APP0 = 0xffe0, APP1, COMMENT = 0xfffe };
	for (uint64_t at = 2, marker; peek_goes_on(peek, at);
	     at += 2 + peek_number(peek, at + 2, 2)) {
		if ((marker = peek_number(peek, at, 2)) < APP0 || marker > COMMENT)
			break;
		if (marker == APP1 && peek_has(peek, at + 4, "Exif"))
			return exif_date(peek, zone, at + 4);
	}
	return 0;
}

static int64_t png_date(struct peek *peek, GTimeZone *zone)
{
	uint64_t exif = peek_png_chunk(peek, "eXIf");
	return exif ? exif_date(peek, zone, exif) : 0;
}

static int64_t webp_date(struct peek *peek, GTimeZone *zone)
{
	peek->little = true;
	for (uint64_t at = 12; peek_goes_on(peek, at);
	     at += 8 + (peek_number(peek, at + 4, 4) + 1) / 2 * 2)
		if (peek_has(peek, at, "EXIF"))
			return exif_date(peek, zone, at + 8);
	return 0;
}

/* Files of boxes. */

/* What the first box of this type in the span holds. */
static struct span find_box(struct peek *peek, struct span span, const char *type)
{
	while (span.at + 8 <= span.end && peek_goes_on(peek, span.at)) {
		uint64_t size = peek_number(peek, span.at, 4), head = size == 1 ? 16 : 8;
		size = size == 1 ? peek_number(peek, span.at + 8, 8) : size ?: PEEK_FARTHEST;
		if (size < head || size > PEEK_FARTHEST)
			break;
		if (peek_has(peek, span.at + 4, type))
			return (struct span){span.at + head, span.at + size};
		span.at += size;
	}
	return (struct span){0};
}

/* Its number, or 0. */
static uint64_t find_exif_item(struct peek *peek, struct span list)
{
	list.at += peek_number(peek, list.at, 1) ? 8 : 6;
	for (struct span item; (item = find_box(peek, list, "infe")).end; list.at = item.end) {
		unsigned size = peek_number(peek, item.at, 1) > 2 ? 4 : 2;
		if (peek_has(peek, item.at + 6 + size, "Exif"))
			return peek_number(peek, item.at + 4, size);
	}
	return 0;
}

/* Where an item's bytes begin, or 0. */
static uint64_t locate_item(struct peek *peek, struct span list, uint64_t wanted)
{
	unsigned version = peek_number(peek, list.at, 1), sizes = peek_number(peek, list.at + 4, 2);
	unsigned offset = sizes >> 12, length = sizes >> 8 & 15, base = sizes >> 4 & 15;
	unsigned index = version ? sizes & 15 : 0, name = version > 1 ? 4 : 2;
	for (uint64_t at = list.at + 6 + name; at < list.end && peek_goes_on(peek, at);) {
		uint64_t base_at = at + name + (version ? 4 : 2), extents = base_at + base + 2;
		if (peek_number(peek, at, name) == wanted)
			return peek_number(peek, base_at, base) +
			       peek_number(peek, extents + index, offset);
		at = extents + peek_number(peek, extents - 2, 2) * (index + offset + length);
	}
	return 0;
}

static struct recording read_boxes(struct peek *peek, GTimeZone *zone)
{
	const int64_t from_1904 = 2082844800;
	struct span file = {0, PEEK_FARTHEST}, meta = find_box(peek, file, "meta");
	meta.at += 4;
	uint64_t item = find_exif_item(peek, find_box(peek, meta, "iinf"));
	uint64_t exif = item ? locate_item(peek, find_box(peek, meta, "iloc"), item)
			     : find_box(peek, file, "Exif").at;
	if (exif)
		return (struct recording){
			exif_date(peek, zone, exif + 4 + peek_number(peek, exif, 4))};

	struct span header = find_box(peek, find_box(peek, file, "moov"), "mvhd");
	if (!header.end)
		return (struct recording){0};
	uint64_t size = peek_number(peek, header.at, 1) ? 8 : 4;
	int64_t made = (int64_t)MIN(peek_number(peek, header.at + 4, size), PEEK_FARTHEST);
	uint64_t rate = peek_number(peek, header.at + 4 + 2 * size, 4);
	uint64_t ticks = peek_number(peek, header.at + 8 + 2 * size, size);
	return (struct recording){made > from_1904 ? 1000 * (made - from_1904) : 0,
				  rate ? (double)ticks / (double)rate : 0};
}

static int64_t matroska_date(struct peek *peek)
{
	enum { SEGMENT = 0x18538067, INFO = 0x1549a966, CLUSTER = 0x1f43b675, DATE = 0x4461 };
	const int64_t from_2001 = 978307200;
	for (uint64_t at = 0; peek_goes_on(peek, at);) {
		unsigned id_size = 9 - g_bit_storage(peek_number(peek, at, 1));
		unsigned size = 9 - g_bit_storage(peek_number(peek, at + id_size, 1));
		uint64_t id = peek_number(peek, at, id_size);
		uint64_t length =
			peek_number(peek, at + id_size, size) & ((UINT64_C(1) << 7 * size) - 1);
		at += id_size + size;
		if (id == DATE && length == 8)
			return 1000 * from_2001 + (int64_t)peek_number(peek, at, 8) / 1000000;
		if (id == CLUSTER)
			break;
		at += id == SEGMENT || id == INFO ? 0 : length;
	}
	return 0;
}

struct recording recording_read(int fd, GTimeZone *zone)
{
	struct peek peek = {fd, MOST_STEPS};
	if (peek_has(&peek, 0, "\xff\xd8"))
		return (struct recording){jpeg_date(&peek, zone)};
	if (peek_has(&peek, 0, "II") || peek_has(&peek, 0, "MM"))
		return (struct recording){exif_date(&peek, zone, 0)};
	if (peek_has(&peek, 1, "PNG"))
		return (struct recording){png_date(&peek, zone)};
	if (peek_has(&peek, 8, "WEBP"))
		return (struct recording){webp_date(&peek, zone)};
	if (peek_has(&peek, 0, "\x1a\x45\xdf\xa3"))
		return (struct recording){matroska_date(&peek)};
	return read_boxes(&peek, zone);
}
