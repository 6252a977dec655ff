#include "stage/scene.h"

#include "gfx/context.h"
#include "gfx/warmth.h"
#include "layer/blank.h"
#include "layer/common.h"
#include "media/media.h"
#include "stage/scout.h"
#include "stage/succession.h"

#define ZOOM_RESTS_AFTER (150 * MILLISECOND)

#define EACH_PART(part, scene) \
	for (struct part * (part) = (scene)->parts; (part) < (scene)->parts + (scene)->part_count; \
	     (part)++)

static int section_of(const struct scene *scene, const struct part *part)
{
	return part == scene->parts
		       ? scene->index
		       : show_zone(scene->show, scene->index, (int)(part - scene->parts) - 1);
}

static bool may_play(const struct scene *scene, const struct part *part)
{
	const struct zone_listener *listener = &scene->host->listener;
	return part == scene->parts || scene->rehearsed ||
	       listener->may_play(listener->data, scene->show, section_of(scene, part));
}

static void cast(struct scene *scene, struct part *part, GHashTable *offered)
{
	int index = section_of(scene, part);
	struct zone *old =
		offered ? g_hash_table_lookup(offered, show_scene(scene->show, index)->name) : NULL;
	part->borrowed = old && zone_is_awake(old) && old->sum.state != LAYER_FAILED &&
			 zone_can_follow(old, scene->show, index);
	part->zone = part->borrowed ? zone_ref(old) : zone_create(scene->host, scene->show, index);
	if (part->borrowed || !may_play(scene, part))
		return;
	zone_rouse(part->zone);
	g_autoptr(GVariant) bookmark =
		old && zone_continues(part->zone, old) ? zone_bookmark(old) : NULL;
	if (bookmark)
		zone_resume(part->zone, bookmark);
}

static struct scene *assemble(struct scene plan, GHashTable *offered)
{
	struct scene *scene = g_memdup2(&plan, sizeof plan);
	show_ref(scene->show);
	scene->name = g_strdup(show_scene(scene->show, scene->index)->name);
	scene->parts = g_new0(struct part, scene->part_count);
	scene->sum.state = LAYER_LOADING;
	scene->unconfigured = true;
	scene->unreviewed = !scene->rehearsed;
	EACH_PART (part, scene)
		cast(scene, part, offered);
	if (scene_own(scene)->sum.state == LAYER_FAILED) {
		scene->sum.state = LAYER_FAILED;
		scene->problem = scene_own(scene)->problem;
	}
	return scene;
}

struct scene *scene_create(const struct zone_host *host, const struct show *show, int index,
			   GHashTable *offered)
{
	return assemble(
		(struct scene){host, show, index, .part_count = 1 + show_zone_count(show, index)},
		offered);
}

struct scene *scene_rehearsal(const struct zone_host *host, const struct show *show, int index,
			      int zone_count)
{
	return assemble(
		(struct scene){host, show, index, .part_count = 1 + zone_count, .rehearsed = true},
		NULL);
}

void scene_destroy(struct scene *scene)
{
	if (!scene)
		return;
	while (scene->part_count > 0)
		zone_unref(scene->parts[--scene->part_count].zone);
	show_unref(scene->show);
	g_free(scene->parts);
	g_free(scene->name);
	g_free(scene);
}

void scene_reconfigure(struct scene *scene)
{
	if (scene)
		scene->unconfigured = true;
}

void scene_review(struct scene *scene)
{
	if (scene && scene->part_count > 1)
		scene->unreviewed = scene->unconfigured = true;
}

void scene_nudge(struct scene *scene)
{
	for (int i = 0; scene && i < scene->part_count; i++)
		scene->parts[i].zone->due = true;
}

static void note_restacking(struct scene *scene, struct zone *zone)
{
	scene->restacked |= zone->restacked;
	scene->reordered |= zone->reordered;
	zone->restacked = zone->reordered = false;
}

/* Of a dormant zone. */
static void make_afresh(struct scene *scene, struct part *part)
{
	note_restacking(scene, part->zone);
	zone_unref(part->zone);
	part->zone = zone_create(scene->host, scene->show, section_of(scene, part));
}

static void follow(struct scene *scene, struct part *part)
{
	zone_follow(part->zone, scene->show, section_of(scene, part));
	if (part->zone->outdated && !zone_is_awake(part->zone))
		make_afresh(scene, part);
	scene->outdated |= part->zone->outdated;
	note_restacking(scene, part->zone);
}

void scene_follow(struct scene *scene, const struct show *show)
{
	if (!scene || scene->show->edition != show->edition || scene->show == show)
		return;
	show_replace(&scene->show, show_ref(show));
	EACH_PART (part, scene) {
		if (part->borrowed)
			scene->outdated |=
				!zone_can_follow(part->zone, show, section_of(scene, part));
		else
			follow(scene, part);
	}
	scene_reconfigure(scene);
	scene_review(scene);
}

bool scene_can_follow(const struct scene *scene, const struct show *show)
{
	EACH_PART (part, scene) {
		/* An edit to one that has failed is tried out; to one that is off, it cannot be. */
		bool off = !zone_is_awake(part->zone) && part->zone->sum.state != LAYER_FAILED;
		if (!off && !zone_can_follow(part->zone, show, section_of(scene, part)))
			return false;
	}
	return true;
}

bool scene_would_restart_zones(const struct scene *scene, const struct scene *other)
{
	for (int i = 1; other && other->show == scene->show && i <= scene->show->head->zone_count;
	     i++) {
		const struct zone *playing = other->parts[other->part_count - i].zone;
		if (zone_is_awake(playing) && playing != scene->parts[scene->part_count - i].zone)
			return true;
	}
	return false;
}

void scene_enter(struct scene *scene)
{
	EACH_PART (part, scene) {
		if (part->borrowed)
			follow(scene, part);
		part->borrowed = false;
	}
	scene->entered = scene->unconfigured = scene->restacked = true;
	scene_review(scene);
}

bool scene_check(struct scene *scene)
{
	bool done = true;
	EACH_PART (part, scene)
		done &= !zone_is_drawable(part->zone) || zone_check(part->zone);
	return done;
}

bool scene_is_slow_to_come(const struct scene *scene)
{
	for (int i = 0; scene && i < scene->part_count; i++) {
		const struct zone *zone = scene->parts[i].zone;
		if (zone_is_awake(zone) && zone->sum.state == LAYER_LOADING &&
		    scout_is_slow(zone_section(zone)))
			return media_is_decoding(scene->host->media);
	}
	return false;
}

struct color scene_background(const struct scene *scene)
{
	const struct zone *own = scene_own(scene);
	return own->settings.count ? zone_value(own, COMMON_BACKGROUND)->color
				   : (struct color){0, 0, 0, 1};
}

int64_t scene_duration(const struct scene *scene)
{
	return clock_from_seconds(zone_value(scene_own(scene), COMMON_DURATION)->number);
}

/* Where things lie. */

static bool is_active(const struct part *part)
{
	return !part->borrowed && zone_is_awake(part->zone);
}

/* A ticker along the bottom must not be covered by buttons, nor cover a page's last line. */
static int find_floor(const struct scene *scene, const struct view *view)
{
	int floor = view->height;
	for (int i = 1; i < scene->part_count; i++) {
		const struct zone *zone = scene->parts[i].zone;
		if (!zone_is_awake(zone) || !zone_has_picture(zone) ||
		    zone_value(zone, COMMON_GO)->given)
			continue;
		struct box at = zone_value(zone, COMMON_AT)->box;
		if (at.width >= 0.6f && at.y >= 0.75f && at.y + at.height >= 0.95f)
			floor = MIN(floor, rect_nearest(box_part(view_box(view), at)).y);
	}
	return floor;
}

static bool is_on_artwork(const struct scene *scene, const struct part *part)
{
	return part > scene->parts && zone_value(part->zone, COMMON_ON)->given;
}

/* For its textures' sake. */
static bool is_too_large(const struct scene *scene, struct box box)
{
	const struct view *view = &scene->view;
	int most = MAX(gfx_caps(scene->host->gfx)->max_texture, MAX(view->width, view->height));
	return box.width > MIN(2 * view->width, most) || box.height > MIN(2 * view->height, most);
}

static void place_on_artwork(struct scene *scene, struct zone *zone, int64_t now)
{
	struct box box = box_part(scene->artwork, zone_value(zone, COMMON_ON)->box);
	bool away = scene->artwork_seen.width > 0 &&
		    !rect_meets(rect_around(box_grow(box, 1)), rect_around(scene->artwork_seen));
	if (zone_has_picture(zone)) {
		/* In whole pixels each way, so that a pan does not change its size. */
		box = (struct box){roundf(box.x), roundf(box.y), roundf(box.width),
				   roundf(box.height)};
		/* Effects and a colour lose nothing by being cut at the screen's edge. */
		struct rect seen = rect_intersect(rect_nearest(box), view_rect(&scene->view));
		if (is_too_large(scene, box) && zone_type(zone) == &blank_scene &&
		    !rect_empty(seen))
			box = box_of(seen);
		away |= now < scene->zoom_rests || is_too_large(scene, box);
		zone->late |= scene->entered &&
			      (box.width != zone->place.width || box.height != zone->place.height);
	}
	zone_set_away(zone, away);
	if (!away)
		zone_place(zone, &scene->view, box);
}

/* A zone that has failed before is left out for the same cause. */
static void leave_out(struct scene *scene, struct zone *zone)
{
	const struct zone_listener *listener = &scene->host->listener;
	const char *fault =
		scene->rehearsed ? NULL : listener->fault(listener->data, zone->show, zone->index);
	zone_retire(zone);
	if (fault) {
		zone->sum.state = LAYER_FAILED;
		error_set(&zone->problem, "%s", fault);
	}
}

static void settle(struct scene *scene, struct zone *zone)
{
	const struct zone_listener *listener = &scene->host->listener;
	zone->late = false;
	if (!scene->rehearsed && !listener->settled(listener->data, zone)) {
		scene->sum.state = LAYER_FAILED;
		scene->problem = zone->problem;
	}
	if (zone->sum.state == LAYER_FAILED)
		leave_out(scene, zone);
}

/* Loads the zones whose time has come, and drops those whose time is up. */
static void review(struct scene *scene)
{
	scene->unreviewed = false;
	EACH_PART (part, scene) {
		if (part->borrowed || part == scene->parts)
			continue;
		if (!may_play(scene, part)) {
			leave_out(scene, part->zone);
		} else if (!zone_is_awake(part->zone)) {
			make_afresh(scene, part);
			zone_rouse(part->zone);
			part->zone->late = scene->entered;
			if (part->zone->sum.state == LAYER_FAILED)
				settle(scene, part->zone);
		}
		part->zone->due = true;
		note_restacking(scene, part->zone);
	}
}

void scene_configure(struct scene *scene, struct view view)
{
	if (scene->sum.state == LAYER_FAILED ||
	    !(scene->unconfigured || scene_own(scene)->unconfigured))
		return;
	if (scene->unreviewed)
		review(scene);
	view.background = scene_background(scene);
	view.reach =
		(int)lround((1 - scene->show->settings.values[SHOW_REACH].number) * view.height);
	view.floor = find_floor(scene, &view);
	scene->view = view;
	scene->unconfigured = false;
	scene->misplaced = true;
	EACH_PART (part, scene) {
		if (!is_active(part) || is_on_artwork(scene, part))
			continue;
		struct box place = view_box(&view);
		if (part > scene->parts)
			place = box_part(place, zone_value(part->zone, COMMON_AT)->box);
		zone_set_away(part->zone, false);
		zone_place(part->zone, &view, place);
		zone_configure(part->zone);
	}
}

/* A frame. */

bool scene_is_warm(const struct scene *scene)
{
	const struct gfx *gfx = scene->host->gfx;
	return scene->scouted ? warmth_is_complete_ahead(gfx) : warmth_is_complete(gfx);
}

void scene_hold(struct scene *scene)
{
	if (scene->sum.state != LAYER_FAILED)
		scene->sum.state = LAYER_LOADING;
	scene->sum.wake = NEVER;
	scene->sum.wants_pause = false;
}

static void follow_artwork(struct scene *scene, int64_t now)
{
	const struct zone *own = scene_own(scene);
	struct box artwork = own->layers[SLOT_OWN]->status.artwork;
	struct box seen = own->layers[SLOT_OWN]->status.artwork_seen;
	if (artwork.width <= 0)
		artwork = view_box(&scene->view);
	bool resized = fabsf(artwork.width - scene->artwork.width) > 0.25f;
	if (resized && scene->entered && !scene->misplaced)
		scene->zoom_rests = now + ZOOM_RESTS_AFTER;
	bool rested = scene->zoom_rests && now >= scene->zoom_rests;
	scene->zoom_rests = rested ? 0 : scene->zoom_rests;
	if (!scene->misplaced && !rested && box_equal(artwork, scene->artwork) &&
	    box_equal(seen, scene->artwork_seen))
		return;
	scene->artwork = artwork;
	scene->artwork_seen = seen;
	scene->misplaced = false;
	EACH_PART (part, scene)
		if (is_active(part) && is_on_artwork(scene, part))
			place_on_artwork(scene, part->zone, now);
}

static void advance_zone(struct scene *scene, struct zone *zone, struct tick tick)
{
	bool loading = zone->sum.state == LAYER_LOADING;
	/* A visitor may have changed its background. */
	if (zone->unconfigured)
		zone_place(zone, &scene->view, zone->place);
	zone_configure(zone);
	if (loading && !scene->rehearsed && !scene_is_warm(scene)) {
		zone->sum = (struct summary){LAYER_LOADING, NEVER};
		return;
	}
	/* No pause will be made in a scene that is on the screen, so it takes its own. */
	bool pauses = zone->sum.wants_pause && scene->entered;
	tick.paused |= pauses;
	if (pauses)
		warmth_allow_compiling(scene->host->gfx, true);
	zone_advance(zone, tick);
	if (pauses)
		warmth_allow_compiling(scene->host->gfx, false);
	if (zone->sum.wants_pause && scene->entered)
		zone->sum.wake = tick.now;
	if (zone->sum.state == LAYER_FAILED || (loading && zone->sum.state != LAYER_LOADING))
		settle(scene, zone);
}

static bool is_at_rest(const struct summary *sum)
{
	return sum->state == LAYER_READY && sum->wake == NEVER && !sum->waiting && !sum->busy;
}

static void advance_zones(struct scene *scene, struct tick tick)
{
	struct zone *own = scene_own(scene);
	bool placed = zone_is_drawable(own);
	if (placed)
		follow_artwork(scene, tick.now);
	struct box covered =
		box_of(rect_union(rect_around(tick.covered), rect_around(own->covers)));
	const struct layer *companion = own->layers[SLOT_WIDGETS];
	tick.controls = companion ? companion->status.controls : (struct box){0};
	if (!box_equal(covered, scene->covered) || !box_equal(tick.controls, scene->controls) ||
	    tick.shown != scene->shown)
		scene_nudge(scene);
	scene->controls = tick.controls;
	scene->shown = tick.shown;
	scene->incomplete = false;
	tick.covered = scene->covered = covered;
	for (struct part *part = scene->parts + 1; part < scene->parts + scene->part_count;
	     part++) {
		struct zone *zone = part->zone;
		/* It waits for the picture, and must not keep that from the pause that it needs. */
		if (part->borrowed || (!placed && is_active(part) && is_on_artwork(scene, part)))
			continue;
		if (zone_is_awake(zone) && !zone->away && (zone->due || zone->sum.wake <= tick.now))
			advance_zone(scene, zone, tick);
		note_restacking(scene, zone);
		if (!zone_is_awake(zone) || zone->away || is_at_rest(&zone->sum))
			continue;
		struct summary sum = zone->sum;
		sum.waiting |= sum.state == LAYER_LOADING;
		scene->incomplete |= sum.state == LAYER_LOADING;
		/* A clip that ends in a zone does not end its scene. */
		if (sum.state == LAYER_FINISHED || zone->late)
			sum.state = LAYER_READY;
		summary_add(&scene->sum, sum);
	}
	if (scene->zoom_rests)
		scene->sum.wake = MIN(scene->sum.wake, scene->zoom_rests);
}

/* A scene that is made only of zones fails with the last of them, lest the screen go blank. */
static void fail_if_bare(struct scene *scene)
{
	if (scene->rehearsed || zone_type(scene_own(scene)) != &blank_scene)
		return;
	const struct zone *failed = NULL;
	for (int i = scene->part_count; --i > 0;) {
		const struct zone *zone = scene->parts[i].zone;
		if (zone_is_awake(zone))
			return;
		failed = zone->sum.state == LAYER_FAILED ? zone : failed;
	}
	if (failed) {
		scene->sum.state = LAYER_FAILED;
		scene->problem = failed->problem;
	}
}

void scene_advance(struct scene *scene, struct tick tick)
{
	struct zone *own = scene_own(scene);
	if (scene->sum.state == LAYER_FAILED)
		return;
	scene->sum = SUMMARY_EMPTY;
	tick.covered = (struct box){0, scene->view.floor, scene->view.width,
				    scene->view.height - scene->view.floor};
	if (!scene->parts[0].borrowed) {
		if (own->sum.state != LAYER_FAILED)
			zone_advance(own, tick);
		summary_add(&scene->sum, own->sum);
		note_restacking(scene, own);
	}
	if (own->sum.state == LAYER_FAILED)
		scene->sum.state = LAYER_FAILED;
	if (scene->sum.state == LAYER_FAILED)
		scene->problem = own->problem;
	else if (scene->part_count > 1)
		advance_zones(scene, tick);
	fail_if_bare(scene);
	scene->sum.wants_pause &= scene->sum.state == LAYER_LOADING;
}

/* What others see. */

/* One that is out of sight must still hear the end of a gesture that began on it. */
static bool is_listed(const struct zone *zone, enum scene_list which)
{
	return which == SCENE_FOR_INPUT ||
	       (zone_is_shown(zone) &&
		which != (zone_is_shared(zone) ? SCENE_BUT_SHARED : SCENE_SHARED));
}

static void list_zones(const struct scene *scene, enum scene_list which, bool shared,
		       GPtrArray *layers)
{
	enum zone_list wanted =
		LIST_CONTENT | LIST_WIDGETS | (which == SCENE_FOR_INPUT ? LIST_FOR_INPUT : 0);
	for (int pins = 0; pins <= 1; pins++) {
		for (int i = 1; i < scene->part_count; i++) {
			const struct zone *zone = scene->parts[i].zone;
			if (is_listed(zone, which) && zone_is_shared(zone) == shared &&
			    (zone->place.width == 0) == pins)
				zone_list(zone, wanted | (zone->raised ? 0 : LIST_SPOT), layers);
		}
	}
}

void scene_list(const struct scene *scene, enum scene_list which, GPtrArray *layers)
{
	if (which != SCENE_SHARED)
		zone_list(scene_own(scene),
			  LIST_CONTENT | (which == SCENE_FOR_INPUT ? LIST_FOR_INPUT : 0), layers);
	list_zones(scene, which, false, layers);
	list_zones(scene, which, true, layers);
	EACH_PART (part, scene)
		if (part->zone->raised && is_listed(part->zone, which))
			zone_list(part->zone, LIST_SPOT, layers);
	if (which != SCENE_SHARED)
		zone_list(scene_own(scene), LIST_WIDGETS, layers);
}

static json_t *type_name(const struct zone *zone)
{
	const struct layer_type *type = zone_section(zone)->file && zone->settings.count
						? zone_type(zone)
						: zone_section(zone)->type;
	return type && type != &blank_scene ? json_string(type->name) : json_null();
}

static void describe_layers(const struct zone *zone, json_t *status)
{
	json_object_set_new(status, "type", type_name(zone));
	for (int slot = 0; zone_is_drawable(zone) && slot < SLOT_COUNT; slot++)
		if (zone->layers[slot] && zone->layers[slot]->type->describe)
			zone->layers[slot]->type->describe(zone->layers[slot]->self, status);
}

static const char *state_name(const struct zone *zone)
{
	if (!zone_is_awake(zone))
		return zone->sum.state == LAYER_FAILED ? "failed" : "off";
	return zone->away ? "hidden" : zone_is_drawable(zone) ? "playing" : "loading";
}

void scene_describe(const struct scene *scene, json_t *status)
{
	json_t *zones = json_array();
	json_object_update_new(status, json_pack("{ss ss? so}", "scene", scene->name, "language",
						 scene->show->language, "zones", zones));
	describe_layers(scene_own(scene), status);
	for (int i = 1; i < scene->part_count; i++) {
		const struct zone *zone = scene->parts[i].zone;
		struct rect at = rect_nearest(zone->place);
		json_t *described =
			json_pack("{ss ss s[iiii]}", "name", zone->name, "state", state_name(zone),
				  "place", at.x, at.y, at.width, at.height);
		describe_layers(zone, described);
		json_array_append_new(zones, described);
	}
}
