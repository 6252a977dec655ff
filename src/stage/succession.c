#include "stage/succession.h"

#include "layer/common.h"
#include "media/links.h"

static bool is_live(const struct scene_settings *settings, int group, int key)
{
	return group == GROUP_COMMON ||
	       settings->groups[group].params[key].flags & (PARAM_LIVE | PARAM_PANEL);
}

static bool has_same_layers(const struct zone *zone, const struct zone *fresh)
{
	bool same =
		zone->settings.count == fresh->settings.count && fresh->sum.state != LAYER_FAILED;
	for (int group = GROUP_SCENE; same && group < zone->settings.count; group++)
		same = zone->settings.types[group] == fresh->settings.types[group];
	return same && zone_is_inset(zone) == zone_is_inset(fresh);
}

/* Of two with the same layers. */
static bool has_same_keys(const struct zone *zone, const struct zone *fresh)
{
	bool same = true;
	for (int group = GROUP_SCENE; group < zone->settings.count; group++)
		for (int key = 0; key < zone->settings.groups[group].count; key++)
			same &= is_live(&zone->settings, group, key) ||
				value_equal(&zone->settings.groups[group].values[key],
					    &fresh->settings.groups[group].values[key]);
	return same;
}

/* A drawing may be the same file, and link to pictures that are not. */
static bool has_stale_links(const struct zone *zone)
{
	const struct settings *own = &zone->settings.groups[GROUP_SCENE];
	for (int key = 0; key < own->count; key++)
		if (own->values[key].path &&
		    links_have_changed(zone->host->media, own->values[key].path))
			return true;
	return false;
}

static bool can_become(const struct zone *zone, const struct zone *fresh)
{
	if (!has_same_layers(zone, fresh) || !has_same_keys(zone, fresh))
		return false;
	const struct layer_type *type = zone_type(zone);
	if (type->worded && (zone->house.language != fresh->house.language ||
			     g_strcmp0(zone->title, fresh->title) != 0))
		return false;
	return zone->show->edition == fresh->show->edition ||
	       (type->self_contained && zone->files == fresh->files && !has_stale_links(zone) &&
		g_str_equal(zone->folder, fresh->folder));
}

/* Shows share the sections that an override left alone. A scene's buttons also go by its home. */
static bool is_untouched(const struct zone *zone, const struct show *show, int index)
{
	const struct show *old = zone->show;
	return zone_is_inset(zone) && zone_section(zone) == show_scene(show, index) &&
	       old->head == show->head && old->language == show->language &&
	       g_str_equal(old->folder, show->folder);
}

bool zone_can_follow(const struct zone *zone, const struct show *show, int index)
{
	if (zone->outdated || is_untouched(zone, show, index))
		return !zone->outdated;
	struct zone *fresh = zone_create(zone->host, show, index);
	bool can = can_become(zone, fresh);
	zone_unref(fresh);
	return can;
}

bool zone_continues(const struct zone *zone, const struct zone *old)
{
	return has_same_layers(old, zone) && g_str_equal(zone->folder, old->folder) &&
	       (zone->house.language != old->house.language || has_same_keys(zone, old));
}

/* Those that start with these words, as settings_blame() gives them. */
static void forget_warnings(struct zone *zone, const char *blame)
{
	for (int i = (int)zone->warnings->len; *blame && i-- > 0;) {
		if (!g_str_has_prefix(zone->warnings->pdata[i], blame))
			continue;
		g_ptr_array_remove_index(zone->warnings, i);
		zone->early_warnings -= i < zone->early_warnings;
	}
}

/* A key is about to change. What was held against it goes, as does whatever else live changes
 * have brought on and no other of them answers for; layers say again what is still so. */
static void pardon(struct zone *zone, const struct settings *group, int key)
{
	struct error blame;
	settings_blame(group, key, &blame, "%s", "");
	if (group->values[key].given)
		forget_warnings(zone, blame.text);
	if (zone->early_warnings < 0)
		zone->early_warnings = (int)zone->warnings->len;
	for (int i = (int)zone->warnings->len; i-- > zone->early_warnings;)
		if (!g_str_has_prefix(zone->warnings->pdata[i], BLAME_LIVE))
			g_ptr_array_remove_index(zone->warnings, i);
}

static void take_values(struct zone *zone, struct zone *fresh, int group)
{
	struct settings *ours = &zone->settings.groups[group],
			*theirs = &fresh->settings.groups[group];
	for (int key = 0; key < ours->count; key++) {
		struct value old = ours->values[key];
		if (!is_live(&zone->settings, group, key) ||
		    zone->visitor_keys[group] & UINT64_C(1) << key ||
		    value_equal(&old, &theirs->values[key])) {
			ours->values[key].line = theirs->values[key].line;
			ours->values[key].is_live = theirs->values[key].is_live;
			continue;
		}
		if (old.given || theirs->values[key].given)
			pardon(zone, ours, key);
		ours->values[key] = theirs->values[key];
		theirs->values[key] = old;
		if (group != GROUP_COMMON || key == COMMON_BACKGROUND)
			zone_note_key(zone, group);
		zone->unconfigured |= ~0u << SLOT_CAPTION;
	}
	ours->line = theirs->line;
}

static void become(struct zone *zone, struct zone *fresh)
{
	const struct house_style *old = &zone->house, *new = &fresh->house;
	if (old->language != new->language || old->font != new->font ||
	    !color_equal(old->text, new->text) || !color_equal(old->accent, new->accent))
		zone->unconfigured = ~0u;
	if (old->font && old->font != new->font)
		forget_warnings(zone, old->font_source);
	zone->house = *new;
	for (int group = 0; group < zone->settings.count; group++)
		take_values(zone, fresh, group);
	if (zone_is_awake(zone))
		zone_dress(zone);
	zone->due = true;
}

void zone_follow(struct zone *zone, const struct show *show, int index)
{
	if (!zone->outdated && !is_untouched(zone, show, index)) {
		struct zone *fresh = zone_create(zone->host, show, index);
		zone->outdated = !can_become(zone, fresh);
		if (!zone->outdated)
			become(zone, fresh);
		zone_unref(fresh);
	}
	show_replace(&zone->show, show_ref(show));
	zone->index = index;
	memcpy(zone->languages, show->languages, sizeof zone->languages);
}
