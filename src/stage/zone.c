#include "stage/zone.h"

#include <sys/stat.h>

#include "base/problems.h"
#include "layer/blank.h"
#include "layer/common.h"
#include "show/target.h"
#include "stage/soundtrack.h"
#include "ui/overlays.h"

enum { MOST_WARNINGS = 1000 };

static void host_go_to(void *host, const char *name)
{
	struct zone *zone = host;
	zone->led = true;
	zone->host->listener.go_to(zone->host->listener.data, name);
}

static void host_wake(void *host)
{
	struct zone *zone = host;
	zone->due = true;
	zone->host->listener.wake(zone->host->listener.data);
}

static bool host_has_scene(void *host, const char *name)
{
	struct zone *zone = host;
	struct target target = target_find(zone->show, name, &(struct error){0});
	const struct show_scene *section = zone_section(zone);
	zone->leads_out |= target_leaves(target, section->is_zone ? section->owner : zone->index);
	return target.kind != TARGET_NONE;
}

void zone_note_key(struct zone *zone, int group)
{
	zone->unconfigured |=
		group == GROUP_COMMON
			? ~0u
			: 1u << (group - GROUP_SCENE) | ((1u << SLOT_SPOT) - (1u << SLOT_WIDGETS));
	host_wake(zone);
}

static void host_set(void *host, const struct settings *group, int index, const struct value *value)
{
	struct zone *zone = host;
	group->values[index].number = value->number;
	group->values[index].color = value->color;
	group->values[index].given = true;
	g_clear_pointer(&group->values[index].in_force, g_free);
	zone->visitor_keys[group - zone->settings.groups] |= UINT64_C(1) << index;
	zone_note_key(zone, (int)(group - zone->settings.groups));
}

static void host_warn(void *host, const char *problem)
{
	const struct zone *zone = host;
	if (zone->warnings->len < MOST_WARNINGS && problems_note(zone->warnings, problem))
		zone->host->listener.warned(zone->host->listener.data, zone);
}

static const struct layer_host host_calls = {host_go_to, host_has_scene, host_set, host_warn,
					     host_wake};

/* With NULL, empties it. */
static void fill_slot(struct zone *zone, int slot, const struct layer_type *type)
{
	struct layer **layer = &zone->layers[slot];
	if (!*layer == !type)
		return;
	zone->restacked = zone->due = true;
	zone->unconfigured |= 1u << slot;
	if (!type) {
		layer_finish(*layer);
		g_clear_pointer(layer, g_free);
		return;
	}
	bool companion = slot >= SLOT_WIDGETS && slot < SLOT_CAPTION;
	int group = slot < SLOT_WIDGETS ? GROUP_SCENE + slot
		    : companion         ? GROUP_SCENE
					: GROUP_COMMON;
	layer_init(*layer = g_new(struct layer, 1), type,
		   slot == SLOT_GROUND   ? ROLE_GROUND
		   : slot == SLOT_OWN    ? ROLE_SCENE
		   : slot < SLOT_WIDGETS ? ROLE_EFFECT
					 : ROLE_WIDGET,
		   (struct layer_env){
			   .gfx = zone->host->gfx,
			   .media = zone->host->media,
			   .worker = zone->host->worker,
			   .folder = zone->folder,
			   .title = zone->title,
			   .scene = zone->name,
			   .house = &zone->house,
			   .settings = &zone->settings.groups[group],
			   .principal = companion ? zone->layers[SLOT_OWN]->self : NULL,
			   .groups = zone->settings.groups,
			   .group_count = zone->settings.count,
			   .in_zone = zone_is_inset(zone),
			   .show_wide = zone_is_shared(zone),
			   .offline = zone->host->offline,
			   .checked = zone->host->checked,
			   .languages = zone->languages,
			   .calls = &host_calls,
			   .host = zone,
		   });
	(*layer)->deaf = true;
	(*layer)->due = &zone->due;
	(*layer)->led = &zone->led;
}

void zone_dress(struct zone *zone)
{
	bool inset = zone_is_inset(zone), caption = zone_value(zone, COMMON_CAPTION)->given;
	const struct value *on = zone_value(zone, COMMON_ON);
	bool spot =
		caption || zone_value(zone, COMMON_GO)->given || (on->given && on->box.width == 0);
	fill_slot(zone, SLOT_CAPTION,
		  (caption ? !inset : zone_type(zone)->paged) ||
				  zone_value(zone, COMMON_BUTTON)->given
			  ? &caption_layer
			  : NULL);
	zone->layers[SLOT_OWN]->solid = zone_value(zone, COMMON_GO)->given;
	fill_slot(zone, SLOT_PANEL,
		  zone_value(zone, COMMON_PANEL)->number != 0 ? &panel_layer : NULL);
	fill_slot(zone, SLOT_SPOT, inset && spot ? &spot_layer : NULL);
	fill_slot(zone, SLOT_GROUND,
		  inset && zone_value(zone, COMMON_BACKGROUND)->given ? &ground_layer : NULL);
	fill_slot(zone, SLOT_SOUND,
		  zone_value(zone, COMMON_SOUND)->path ? &soundtrack_layer : NULL);
}

void zone_hush(struct zone *zone)
{
	fill_slot(zone, SLOT_SOUND, NULL);
}

static uint64_t stamp_files(const struct scene_settings *settings)
{
	uint64_t stamp = 0;
	for (const struct settings *group = settings->groups;
	     group < settings->groups + settings->count; group++) {
		for (const struct value *value = group->values;
		     value < group->values + group->count; value++) {
			struct stat file;
			if (value->path && stat(value->path, &file) == 0)
				stamp = ((stamp * 31 + file.st_ino) * 31 + file.st_size) * 31 +
					file.st_mtim.tv_sec * (uint64_t)SECOND +
					file.st_mtim.tv_nsec;
		}
	}
	return stamp;
}

struct zone *zone_create(const struct zone_host *host, const struct show *show, int index)
{
	const struct value *keys = show->settings.values;
	struct zone *zone = g_rc_box_new(struct zone);
	*zone = (struct zone){.sum = {LAYER_LOADING},
			      .host = host,
			      .show = show_ref(show),
			      .index = index,
			      .folder = g_strdup(show->folder),
			      .title = g_strdup(keys[SHOW_TITLE].text),
			      .name = g_strdup(show_scene(show, index)->name),
			      .house = {show->language, g_intern_string(keys[SHOW_FONT].text),
					keys[SHOW_TEXT].color, keys[SHOW_ACCENT].color},
			      .warnings = problems_create(),
			      .early_warnings = -1};
	memcpy(zone->languages, show->languages, sizeof zone->languages);
	if (zone->house.font) {
		struct error source;
		settings_blame(&show->settings, SHOW_FONT, &source, "%s", "");
		zone->house.font_source = g_intern_string(source.text);
	}
	g_autoptr(GPtrArray) errors = problems_create();
	if (!scene_settings_init(&zone->settings, show, zone_section(zone), errors, NULL)) {
		zone->sum.state = LAYER_FAILED;
		error_set(&zone->problem, "%s", (char *)errors->pdata[errors->len - 1]);
		return zone;
	}
	if (!zone_is_inset(zone) && keys[SHOW_BUTTON].given)
		scene_settings_add_buttons(&zone->settings, show, index,
					   host->listener.home(host->listener.data, show));
	zone->files = stamp_files(&zone->settings);
	return zone;
}

void zone_rouse(struct zone *zone)
{
	if (zone->sum.state == LAYER_FAILED)
		return;
	zone->sum = (struct summary){LAYER_LOADING};
	for (int group = GROUP_SCENE; group < zone->settings.count; group++)
		fill_slot(zone, group - GROUP_SCENE, zone->settings.types[group]);
	for (int i = 0; i < MOST_COMPANIONS; i++)
		fill_slot(zone, SLOT_WIDGETS + i, zone_type(zone)->companions[i]);
	zone_dress(zone);
}

void zone_retire(struct zone *zone)
{
	for (int slot = SLOT_COUNT; slot-- > 0;)
		fill_slot(zone, slot, NULL);
}

static void finish(void *data)
{
	struct zone *zone = data;
	zone_retire(zone);
	scene_settings_finish(&zone->settings);
	g_ptr_array_unref(zone->warnings);
	show_unref(zone->show);
	g_free(zone->name);
	g_free(zone->folder);
	g_free(zone->title);
}

struct zone *zone_ref(struct zone *zone)
{
	return g_rc_box_acquire(zone);
}

void zone_unref(void *zone)
{
	g_rc_box_release_full(zone, finish);
}

void zone_foresee_effects(const struct zone_host *host, const struct show *show, int index,
			  struct view view)
{
	struct zone *zone = zone_create(host, show, index);
	for (int group = GROUP_EFFECTS;
	     zone->sum.state != LAYER_FAILED && group < zone->settings.count; group++)
		fill_slot(zone, group - GROUP_SCENE, zone->settings.types[group]);
	if (zone->sum.state != LAYER_FAILED)
		zone_place(zone, &view, view_box(&view));
	zone_configure(zone);
	zone_unref(zone);
}

/* A frame. */

static bool view_equal(const struct view *a, const struct view *b)
{
	return a->width == b->width && a->height == b->height && a->tier == b->tier &&
	       a->clear == b->clear && color_equal(a->background, b->background) &&
	       a->detail == b->detail && a->reduce_motion == b->reduce_motion &&
	       a->unit == b->unit && a->reach == b->reach && a->floor == b->floor;
}

void zone_place(struct zone *zone, const struct view *screen, struct box place)
{
	struct rect rect = rect_nearest(place);
	struct view view = *screen;
	/* What has nothing to show need not be configured at each step of a zoom. */
	if (zone_has_picture(zone)) {
		view.width = MAX(rect.width, 1);
		view.height = MAX(rect.height, 1);
		view.scale = MIN(view.width, view.height) / 1080.0f;
		view.reach = CLAMP(screen->reach - rect.y, 0, view.height);
		view.floor = zone_is_inset(zone) ? view.height : screen->floor;
	}
	if (zone_value(zone, COMMON_BACKGROUND)->given || !zone_type(zone)->adapts)
		view.background = zone_value(zone, COMMON_BACKGROUND)->color;
	view.clear = zone_is_inset(zone) && !zone_value(zone, COMMON_BACKGROUND)->given;
	if (!view_equal(&view, &zone->view))
		zone->unconfigured |= ~(1u << SLOT_SPOT);
	if (!view_equal(screen, &zone->screen))
		zone->unconfigured |= 1u << SLOT_SPOT;
	zone->due |= zone->unconfigured || !box_equal(place, zone->place);
	zone->reordered |= (place.width == 0) != (zone->place.width == 0);
	zone->screen = *screen;
	zone->view = view;
	zone->place = place;
}

static void set_hearing(struct zone *zone)
{
	for (int slot = 0; slot < SLOT_COUNT; slot++)
		if (zone->layers[slot])
			zone->layers[slot]->deaf = !zone_is_shown(zone);
}

void zone_set_away(struct zone *zone, bool away)
{
	if (away == zone->away)
		return;
	if (away && zone_is_drawable(zone))
		zone_drop_focus(zone);
	zone->away = away;
	zone->restacked = zone->due = true;
	set_hearing(zone);
}

bool zone_has_picture(const struct zone *zone)
{
	return zone_type(zone) != &blank_scene || zone->settings.count > GROUP_EFFECTS ||
	       zone_value(zone, COMMON_BACKGROUND)->given || zone_value(zone, COMMON_BUTTON)->given;
}

void zone_configure(struct zone *zone)
{
	struct rect rect = rect_nearest(zone->place);
	uint32_t unconfigured = zone->unconfigured;
	zone->unconfigured = 0;
	crash_guard_enter(zone->host->guard, zone->name);
	for (int slot = 0; slot < SLOT_COUNT; slot++) {
		struct layer *layer = zone->layers[slot];
		if (layer && slot != SLOT_SPOT && zone_has_picture(zone))
			layer_move(layer, rect.x, rect.y);
		if (layer && unconfigured & 1u << slot)
			layer_configure(layer, slot == SLOT_SPOT ? &zone->screen : &zone->view);
	}
}

void summary_add(struct summary *sum, struct summary part)
{
	sum->wake = MIN(sum->wake, part.wake);
	sum->waiting |= part.waiting || part.state == LAYER_LOADING;
	sum->busy |= part.busy;
	sum->browsed |= part.browsed;
	sum->wants_pause &= part.state != LAYER_LOADING || part.wants_pause;
	if (sum->state != LAYER_FAILED &&
	    (part.state == LAYER_FAILED || part.state == LAYER_LOADING ||
	     sum->state == LAYER_READY))
		sum->state = part.state;
}

static void add_status(struct zone *zone, const struct layer_status *status)
{
	summary_add(&zone->sum,
		    (struct summary){status->state, status->wake, status->waiting, status->busy,
				     status->wants_pause, status->browsed});
	if (status->keep_clear.width > 0)
		zone->keep_clear = status->keep_clear;
	if (status->covers.width > 0)
		zone->covers = status->covers;
	if (status->state == LAYER_FAILED)
		error_set(&zone->problem, "%s", status->problem);
	/* One more update, lest what it said of this frame be taken for the next one's. */
	zone->due |= status->damage.count > 0 || status->waiting || status->state == LAYER_LOADING;
}

static void note_order(struct zone *zone, bool backdrops, bool was_drawable)
{
	struct layer *spot = zone->layers[SLOT_SPOT];
	bool raised = spot && spot->status.raised;
	zone->restacked |= backdrops != zone->backdrops || was_drawable != zone_is_drawable(zone);
	zone->reordered |= raised != zone->raised;
	if (spot && raised != zone->raised)
		damage_add(&spot->damage, spot->drawn);
	zone->backdrops = backdrops;
	zone->raised = raised;
	set_hearing(zone);
}

void zone_advance(struct zone *zone, struct tick tick)
{
	const struct layer *own = zone->layers[SLOT_OWN];
	struct box on_screen = tick.covered;
	struct rect inside =
		rect_intersect(rect_moved(rect_around(on_screen), -own->place.x, -own->place.y),
			       view_rect(&zone->view));
	struct box covered = box_of(rect_union(inside, rect_around(zone->covers)));
	/* With no ground of its own, what is seen through it is another's picture. */
	bool was_drawable = zone_is_drawable(zone),
	     grounded = !zone_is_inset(zone) || zone->layers[SLOT_GROUND];
	struct box covers = zone->covers;
	tick.keep_clear = zone->keep_clear;
	tick.spot = zone->place;
	zone->sum = SUMMARY_EMPTY;
	zone->keep_clear = zone->covers = (struct box){0};
	zone->due = false;
	bool on_top = false;
	crash_guard_enter(zone->host->guard, zone->name);
	for (int slot = 0; slot < SLOT_COUNT && zone->sum.state != LAYER_FAILED; slot++) {
		struct layer *layer = zone->layers[slot];
		if (!layer)
			continue;
		tick.covered = slot == SLOT_SPOT ? on_screen : covered;
		layer_advance(layer, &tick);
		add_status(zone, &layer->status);
		tick.over_scene = !own->status.see_through || !grounded;
		on_top |= layer->type->backdrop && layer->status.reads_below;
		tick.scene = &own->status;
		tick.stirred |= layer->status.damage.count > 0;
	}
	zone->sum.wants_pause &= zone->sum.state == LAYER_LOADING;
	if (!box_equal(covers, zone->covers))
		host_wake(zone);
	note_order(zone, !tick.over_scene && !on_top, was_drawable);
}

bool zone_check(struct zone *zone)
{
	bool done = true;
	for (struct layer **layer = zone->layers; layer < zone->layers + SLOT_COUNT; layer++)
		done &= !*layer || !(*layer)->type->check || (*layer)->type->check((*layer)->self);
	return done;
}

GVariant *zone_bookmark(const struct zone *zone)
{
	const struct layer *own = zone->layers[SLOT_OWN];
	return zone_is_drawable(zone) && own->type->bookmark ? own->type->bookmark(own->self)
							     : NULL;
}

void zone_resume(struct zone *zone, GVariant *bookmark)
{
	const struct layer *own = zone->layers[SLOT_OWN];
	if (own && own->type->resume)
		own->type->resume(own->self, bookmark);
}

static void list_slot(const struct zone *zone, int slot, GPtrArray *layers)
{
	if (zone->layers[slot])
		g_ptr_array_add(layers, zone->layers[slot]);
}

void zone_list(const struct zone *zone, enum zone_list which, GPtrArray *layers)
{
	bool backdrops = zone->backdrops && !(which & LIST_FOR_INPUT);
	if (which & LIST_CONTENT) {
		list_slot(zone, SLOT_GROUND, layers);
		for (int behind = 1; behind >= 0; behind--)
			for (int slot = 0; slot < SLOT_WIDGETS && zone->layers[slot]; slot++)
				if ((backdrops && zone->layers[slot]->type->backdrop) == behind &&
				    zone->layers[slot]->type->draw)
					list_slot(zone, slot, layers);
	}
	if (which & LIST_SPOT)
		list_slot(zone, SLOT_SPOT, layers);
	for (int slot = SLOT_WIDGETS; which & LIST_WIDGETS && slot <= SLOT_PANEL; slot++)
		list_slot(zone, slot, layers);
}

bool zone_is_used(const struct zone *zone)
{
	for (int slot = 0; slot < SLOT_SPOT; slot++)
		if (zone->layers[slot] && zone->layers[slot]->used)
			return true;
	return false;
}

void zone_drop_focus(struct zone *zone)
{
	const struct layer *spot = zone->layers[SLOT_SPOT];
	if (!spot)
		return;
	spot->type->focus(spot->self, -1);
	host_wake(zone);
}

/* Visitors' keys. */

void zone_restore_key(struct zone *zone, const char *key, const char *text)
{
	int index;
	struct settings *group = scene_settings_find(&zone->settings, key, &index);
	if (group && settings_parse(group, index, text, zone->folder, 0, &(struct error){0}))
		zone->visitor_keys[group - zone->settings.groups] |= UINT64_C(1) << index;
}

void zone_forget_visitors(struct zone *zone, const char *key)
{
	int index;
	struct settings *group = key ? scene_settings_find(&zone->settings, key, &index) : NULL;
	if (group)
		zone->visitor_keys[group - zone->settings.groups] &= ~(UINT64_C(1) << index);
	if (!key)
		memset(zone->visitor_keys, 0, sizeof zone->visitor_keys);
}

void zone_each_changed_key(const struct zone *zone, bool overrides, key_function *each, void *data)
{
	for (int group = 0; group < zone->settings.count; group++) {
		const struct settings *settings = &zone->settings.groups[group];
		for (int i = 0; i < settings->count; i++) {
			bool by_visitor = zone->visitor_keys[group] & UINT64_C(1) << i;
			if (!by_visitor && !(overrides && settings->params[i].flags & PARAM_PANEL))
				continue;
			char key[64], text[64];
			scene_settings_key(settings, i, key, sizeof key);
			settings_format(settings, i, text, sizeof text);
			if (by_visitor || show_scene_entry(zone_section(zone), key, true))
				each(data, zone, key, text);
		}
	}
}
