#include "programs/vitrine-fleet/pictures.h"

#include "base/clock.h"

enum { MOST_BYTES = 128 << 10, LONGEST_SIDE = 800 };
/* A unit goes on sending for longer than both, so what is held here is never behind. */
#define ASK_EVERY (BROKER_LOOK_SECONDS * SECOND / 3)
#define KEEP_FOR (BROKER_LOOK_SECONDS * SECOND * 2 / 3)

struct picture {
	int64_t asked_at;
	GBytes *jpeg;
	char *sum;
};

struct pictures {
	const struct host *host;
	struct broker *broker;
	const struct roster *roster;
	GHashTable *by_name;
};

static void picture_destroy(void *data)
{
	struct picture *picture = data;
	g_bytes_unref(picture->jpeg);
	g_free(picture->sum);
	g_free(picture);
}

struct pictures *pictures_create(const struct host *host, struct broker *broker,
				 const struct roster *roster)
{
	struct pictures pictures = {
		host, broker, roster,
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, picture_destroy)};
	return g_memdup2(&pictures, sizeof pictures);
}

static gboolean is_stale(void *name, void *picture, void *pictures)
{
	return clock_read(CLOCK_BOOTTIME) - ((struct picture *)picture)->asked_at > KEEP_FOR ||
	       !roster_is_lit(((struct pictures *)pictures)->roster, name);
}

void pictures_sweep(struct pictures *pictures)
{
	g_hash_table_foreach_remove(pictures->by_name, is_stale, pictures);
}

const char *pictures_look(struct pictures *pictures, const char *name)
{
	if (!roster_is_lit(pictures->roster, name))
		return NULL;
	struct picture *picture = g_hash_table_lookup(pictures->by_name, name);
	if (!picture)
		g_hash_table_insert(pictures->by_name, g_strdup(name),
				    picture = g_new0(struct picture, 1));
	int64_t now = clock_read(CLOCK_BOOTTIME);
	if (!picture->asked_at || now - picture->asked_at > ASK_EVERY) {
		g_autofree char *topic = broker_topic(pictures->host, "unit/", name, "look");
		json_auto_t *look = json_pack("{ss*}", "have", picture->sum);
		broker_send_json(pictures->broker, topic, look, (struct delivery){0});
		picture->asked_at = now;
	}
	return picture->sum;
}

GBytes *pictures_get(const struct pictures *pictures, const char *name)
{
	const struct picture *picture = g_hash_table_lookup(pictures->by_name, name);
	return picture && roster_is_lit(pictures->roster, name) ? picture->jpeg : NULL;
}

/* A few bytes could otherwise claim a size that takes a browser gigabytes. */
static bool is_small_jpeg(const uint8_t *bytes, size_t size)
{
	enum { MARK = 0xff, START = 0xd8, BASELINE = 0xc0, TABLES = 0xdb, NOTES = 0xe0 };
	if (size < 2 || size > MOST_BYTES || bytes[0] != MARK || bytes[1] != START)
		return false;
	for (size_t at = 2; at + 9 <= size && bytes[at] == MARK;) {
		const uint8_t *part = bytes + at;
		if (part[1] == BASELINE)
			return MAX(part[5] << 8 | part[6], part[7] << 8 | part[8]) <= LONGEST_SIDE;
		if (part[1] != TABLES && (part[1] & 0xf0) != NOTES)
			break;
		at += 2 + (part[2] << 8 | part[3]);
	}
	return false;
}

void pictures_take(struct pictures *pictures, const char *name, const void *jpeg, size_t size)
{
	struct picture *picture = g_hash_table_lookup(pictures->by_name, name);
	if (!picture)
		return;
	g_clear_pointer(&picture->jpeg, g_bytes_unref);
	g_clear_pointer(&picture->sum, g_free);
	if (!is_small_jpeg(jpeg, size))
		return;
	picture->jpeg = g_bytes_new(jpeg, size);
	picture->sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, picture->jpeg);
}
