#include "programs/vitrine-video/aperture.h"

#include <glib.h>
#include <libavutil/intfloat.h>
#include <math.h>

#include "base/peek.h"

#define BOX(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))
#define ANY UINT32_MAX

enum { MOST_SEARCHED = 1000, CLAP_BYTES = 32 };
enum {
	MATROSKA = 0x1a45dfa3,
	SEGMENT = 0x18538067,
	CLUSTER = 0x1f43b675,
	TRACKS = 0x1654ae6b,
	TRACK = 0xae,
	VIDEO = 0xe0,
	INTERLACED = 0x9a,
	CROP_BOTTOM = 0x54aa,
	CROP_TOP = 0x54bb,
	CROP_LEFT = 0x54cc,
	CROP_RIGHT = 0x54dd,
	DISPLAY_WIDTH = 0x54b0,
	PROJECTION = 0x7670,
	ROLL = 0x7675,
};

struct span {
	uint64_t at, end;
};

/* One level of a path: a part, and how many bytes of it come before the parts within. */
struct step {
	uint32_t id, skip;
};

static const struct step to_video[] = {{SEGMENT}, {TRACKS}, {TRACK}, {VIDEO}, {0}};

struct search {
	struct peek peek;
	bool matroska;
};

/* Matroska's ids and sizes tell their own length by their leading zeros. */
static unsigned length_at(struct peek *peek, uint64_t at)
{
	return 9 - g_bit_storage(peek_number(peek, at, 1));
}

/* Takes the first box or element off `rest`, and gives its id; or 0 where the header ends. */
static uint32_t take_part(struct search *search, struct span *rest, struct span *body)
{
	struct peek *peek = &search->peek;
	uint64_t at = rest->at, id, head, size;
	if (at >= rest->end || !peek_goes_on(peek, at))
		return 0;
	if (search->matroska) {
		unsigned id_length = length_at(peek, at),
			 size_length = length_at(peek, at + id_length);
		id = peek_number(peek, at, id_length);
		head = id_length + size_length;
		size = peek_number(peek, at + id_length, size_length) &
		       ((UINT64_C(1) << 7 * size_length) - 1);
	} else {
		id = peek_number(peek, at + 4, 4);
		head = peek_number(peek, at, 4) == 1 ? 16 : 8;
		size = (head == 16 ? peek_number(peek, at + 8, 8) : peek_number(peek, at, 4)) -
		       head;
	}
	body->at = MIN(at + head, rest->end);
	rest->at = body->end = body->at + MIN(size, rest->end - body->at);
	return id == CLUSTER || id == BOX('m', 'o', 'o', 'f') ? 0 : (uint32_t)id;
}

/* The first part that lies at the end of this path, which ends with a 0. Else an empty span. */
static struct span find(struct search *search, struct span within, const struct step *path)
{
	struct span body;
	if (!path->id)
		return within;
	for (uint32_t id; (id = take_part(search, &within, &body));) {
		if (id != path->id && path->id != ANY)
			continue;
		body.at += path->skip;
		struct span found = find(search, body, path + 1);
		if (found.at < found.end)
			return found;
	}
	return (struct span){0};
}

static uint64_t number_in(struct search *search, struct span body)
{
	return peek_number(&search->peek, body.at, MIN(body.end - body.at, 8));
}

/* 0 if it is not there. */
static uint32_t read_number(struct search *search, struct span within, uint32_t id)
{
	return (uint32_t)number_in(search, find(search, within, (struct step[]){{id}, {0}}));
}

static struct aperture read_matroska(struct search *search, struct span all, int width, int height)
{
	struct span video = find(search, all, to_video);
	struct margins crop = {
		read_number(search, video, CROP_TOP), read_number(search, video, CROP_BOTTOM),
		read_number(search, video, CROP_LEFT), read_number(search, video, CROP_RIGHT)};
	double stretch = 1;
	if (margins_fit(crop, width, height) && read_number(search, video, DISPLAY_WIDTH))
		stretch = (double)width * (height - crop.top - crop.bottom) /
			  ((double)height * (width - crop.left - crop.right));
	struct span roll = find(search, video, (struct step[]){{PROJECTION}, {ROLL}, {0}});
	uint64_t bits = number_in(search, roll);
	double degrees =
		roll.end - roll.at == 4 ? av_int2float((uint32_t)bits) : av_int2double(bits);
	return (struct aperture){crop, stretch, fabs(degrees) <= 180 ? degrees : 0};
}

static double fraction_at(struct peek *peek, uint64_t at)
{
	return (int32_t)peek_number(peek, at, 4) / fmax((double)peek_number(peek, at + 4, 4), 1);
}

/* `clap` gives a size, and how far its centre lies from the frame's. */
static void read_side(struct peek *peek, uint64_t at, int whole, uint32_t *before, uint32_t *after)
{
	double kept = fmin(fmax(round(fraction_at(peek, at)), 0), whole);
	double start = floor((whole - kept) / 2 + fraction_at(peek, at + CLAP_BYTES / 2));
	*before = (uint32_t)CLAMP(start, 0, whole - kept);
	*after = whole - (uint32_t)kept - *before;
}

struct aperture aperture_read(int file, int width, int height)
{
	static const struct step to_clap[] = {
		{BOX('m', 'o', 'o', 'v')},
		{BOX('t', 'r', 'a', 'k')},
		{BOX('m', 'd', 'i', 'a')},
		{BOX('m', 'i', 'n', 'f')},
		{BOX('s', 't', 'b', 'l')},
		{BOX('s', 't', 's', 'd'), 8},
		{ANY, 78} /* the codec's */,
		{BOX('c', 'l', 'a', 'p')},
		{0},
	};
	const struct span all = {0, PEEK_FARTHEST};
	struct search search = {{file, MOST_SEARCHED}};
	search.matroska = peek_number(&search.peek, 0, 4) == MATROSKA;
	if (search.matroska)
		return read_matroska(&search, all, width, height);
	struct span clap = find(&search, all, to_clap);
	struct margins crop = {0};
	if (clap.end - clap.at >= CLAP_BYTES) {
		read_side(&search.peek, clap.at, width, &crop.left, &crop.right);
		read_side(&search.peek, clap.at + 8, height, &crop.top, &crop.bottom);
	}
	return (struct aperture){crop, .stretch = 1};
}

bool aperture_is_interlaced(int file)
{
	struct search search = {{file, MOST_SEARCHED}, .matroska = true};
	return peek_number(&search.peek, 0, 4) == MATROSKA &&
	       read_number(&search, find(&search, (struct span){0, PEEK_FARTHEST}, to_video),
			   INTERLACED) == 1;
}
