#include "stage/cloakroom.h"

#include "base/spelling.h"
#include "media/media.h"
#include "stage/succession.h"

/* Unless it says more, a painted screen holds about 25 MiB of textures at 1080p. */
enum { MOST_SCREENS = 4, BYTES_A_PIXEL = 12 };

struct cloakroom {
	GArray *keys;
	unsigned edition;    /* the show's that they are for */
	GPtrArray *zones;    /* the oldest first */
	GHashTable *sequels; /* of GVariant, by zones' names */
};

struct visitor_key {
	int section;
	char key[64], text[64];
};

struct cloakroom *cloakroom_create(void)
{
	struct cloakroom cloakroom = {
		g_array_new(false, false, sizeof(struct visitor_key)),
		.zones = g_ptr_array_new_with_free_func(zone_unref),
		.sequels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						 (GDestroyNotify)g_variant_unref)};
	return g_memdup2(&cloakroom, sizeof cloakroom);
}

void cloakroom_destroy(struct cloakroom *cloakroom)
{
	g_array_unref(cloakroom->keys);
	g_ptr_array_unref(cloakroom->zones);
	g_hash_table_unref(cloakroom->sequels);
	g_free(cloakroom);
}

void cloakroom_empty(struct cloakroom *cloakroom)
{
	g_array_set_size(cloakroom->keys, 0);
	g_ptr_array_set_size(cloakroom->zones, 0);
}

static void drop_key(struct cloakroom *cloakroom, int section, const char *key)
{
	for (unsigned i = cloakroom->keys->len; i-- > 0;) {
		const struct visitor_key *kept =
			&g_array_index(cloakroom->keys, struct visitor_key, i);
		if (kept->section == section && spelling_same(kept->key, key))
			g_array_remove_index_fast(cloakroom->keys, i);
	}
}

void cloakroom_forget_key(struct cloakroom *cloakroom, int section, const char *key)
{
	drop_key(cloakroom, section, key);
	for (unsigned i = 0; i < cloakroom->zones->len; i++) {
		struct zone *zone = cloakroom->zones->pdata[i];
		if (zone->index == section)
			zone_forget_visitors(zone, key);
	}
}

static void keep_key(void *data, const struct zone *zone, const char *key, const char *text)
{
	struct cloakroom *cloakroom = data;
	if (cloakroom->edition != zone->show->edition)
		g_array_set_size(cloakroom->keys, 0);
	cloakroom->edition = zone->show->edition;
	struct visitor_key kept = {zone->index};
	g_strlcpy(kept.key, key, sizeof kept.key);
	g_strlcpy(kept.text, text, sizeof kept.text);
	drop_key(cloakroom, kept.section, key);
	g_array_append_val(cloakroom->keys, kept);
}

void cloakroom_keep_keys(struct cloakroom *cloakroom, const struct scene *scene)
{
	for (int i = 0; scene && i < scene->part_count; i++)
		zone_each_changed_key(scene->parts[i].zone, false, keep_key, cloakroom);
}

void cloakroom_restore_keys(const struct cloakroom *cloakroom, struct scene *scene)
{
	for (unsigned i = 0; scene->show->edition == cloakroom->edition && i < cloakroom->keys->len;
	     i++) {
		const struct visitor_key *kept =
			&g_array_index(cloakroom->keys, struct visitor_key, i);
		for (const struct part *part = scene->parts;
		     part < scene->parts + scene->part_count; part++)
			if (!part->borrowed && part->zone->index == kept->section)
				zone_restore_key(part->zone, kept->key, kept->text);
	}
}

static bool has_sequel(const struct zone *zone)
{
	return zone_is_awake(zone) && zone_type(zone)->sequel;
}

void cloakroom_restore_places(const struct cloakroom *cloakroom, struct scene *scene,
			      const struct scene *current)
{
	bool reloaded = current && current->show->edition != scene->show->edition;
	for (struct part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
		struct zone *zone = part->zone;
		if (part->borrowed || !has_sequel(zone))
			continue;
		g_autoptr(GVariant) bookmark = NULL;
		for (int i = 0; reloaded && !bookmark && i < current->part_count; i++) {
			const struct zone *old = current->parts[i].zone;
			if (g_str_equal(old->name, zone->name) && zone_continues(zone, old))
				bookmark = zone_bookmark(old);
		}
		GVariant *place = bookmark ?: g_hash_table_lookup(cloakroom->sequels, zone->name);
		if (place &&
		    (bookmark || (scene->sum.state != LAYER_FAILED && scene_duration(scene))))
			zone_resume(zone, place);
	}
}

/* What a visitor has leafed through starts afresh. */
static void keep_sequels(struct cloakroom *cloakroom, const struct scene *leaving,
			 const struct scene *entering)
{
	for (int i = 0; leaving && i < leaving->part_count; i++) {
		const struct zone *zone = leaving->parts[i].zone;
		const struct layer *own = zone->layers[SLOT_OWN];
		GVariant *sequel = has_sequel(zone) && zone_is_drawable(zone) && !own->visited
					   ? own->type->sequel(own->self)
					   : NULL;
		if (sequel)
			g_hash_table_insert(cloakroom->sequels, g_strdup(zone->name), sequel);
	}
	for (int i = 0; entering && i < entering->part_count; i++)
		g_hash_table_remove(cloakroom->sequels, entering->parts[i].zone->name);
}

/* It comes back with that scene, or is no longer in the show. */
static bool is_released(const struct zone *zone, const struct scene *entering)
{
	int index = show_find_section(entering->show, zone->name, NULL);
	if (index < 0 || index == entering->index)
		return true;
	const struct show_scene *section = show_scene(entering->show, index);
	return section->is_zone && (section->owner < 0 || section->owner == entering->index);
}

static double screens_in(const struct zone *zone)
{
	return (double)rect_area(view_rect(&zone->view)) /
	       (double)rect_area(view_rect(&zone->screen));
}

static int64_t bytes_in(const struct zone *zone)
{
	return MAX((int64_t)zone->layers[SLOT_OWN]->status.holds,
		   BYTES_A_PIXEL * (int64_t)rect_area(view_rect(&zone->view)));
}

/* The latest is kept whatever it holds, since there was room for it on the screen. */
void cloakroom_swap(struct cloakroom *cloakroom, const struct scene *leaving,
		    const struct scene *entering)
{
	GPtrArray *zones = cloakroom->zones;
	keep_sequels(cloakroom, leaving, entering);
	for (int i = 0; leaving && i < leaving->part_count; i++) {
		struct zone *zone = leaving->parts[i].zone;
		if (zone_is_drawable(zone) && zone_type(zone)->lasting &&
		    zone->layers[SLOT_OWN]->visited && !zone->spent)
			g_ptr_array_add(zones, zone_ref(zone));
	}
	double screens = 0;
	int64_t bytes = 0;
	for (unsigned i = zones->len; i-- > 0;) {
		struct zone *zone = zones->pdata[i];
		bool latest = bytes == 0;
		if ((entering && is_released(zone, entering)) ||
		    (screens += screens_in(zone)) > MOST_SCREENS ||
		    ((bytes += bytes_in(zone)) > media_spare_memory() && !latest))
			g_ptr_array_remove_index(zones, i);
		else
			zone_hush(zone);
	}
}

void cloakroom_offer(const struct cloakroom *cloakroom, GHashTable *offered)
{
	for (unsigned i = 0; i < cloakroom->zones->len; i++) {
		struct zone *zone = cloakroom->zones->pdata[i];
		g_hash_table_insert(offered, zone->name, zone);
	}
}
