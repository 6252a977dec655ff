#include "stage/stage.h"

#include "gfx/warmth.h"
#include "media/media.h"
#include "process/worker.h"
#include "stage/cloakroom.h"
#include "stage/quality.h"
#include "stage/scout.h"
#include "stage/stacking.h"
#include "stage/transition.h"
#include "ui/overlays.h"
#include "ui/sheets.h"

/* A picture that has not changed for this long is taken to be still. */
#define AT_REST_AFTER (250 * MILLISECOND)
/* Work of seconds waits this long after a touch, so that it does not begin between two. */
#define LONG_REST (2 * SECOND)

struct stage {
	const struct timebase *time;
	const struct hours *hours;
	struct crash_guard *guard;
	struct stage_listener listener;
	struct display *display;
	struct zone_host host;
	struct zone_host rehearsals; /* whose warnings go no further */
	struct quality *quality;

	struct scene *current, *incoming;
	struct scene *spare;             /* loaded ahead of its turn */
	enum transition_kind transition; /* for `incoming` */
	bool afresh, renewed;            /* likewise */
	struct stacking stacking;
	struct scout scout;
	struct scene *scouted;
	bool has_drawn;
	bool at_once;         /* for this frame: see stage_warm_at_once() */
	int64_t at_rest_from; /* unless the picture changes before then */
	int64_t alone_from;   /* unless there is input before then */

	struct cloakroom *cloakroom;
};

struct stage *stage_create(const struct timebase *time, const struct hours *hours,
			   struct crash_guard *guard, struct stage_listener listener)
{
	struct stage *stage = g_new(struct stage, 1);
	*stage = (struct stage){time,
				hours,
				guard,
				listener,
				.quality = quality_create(),
				.cloakroom = cloakroom_create()};
	stacking_init(&stage->stacking);
	return stage;
}

void stage_destroy(struct stage *stage)
{
	if (!stage)
		return;
	scene_destroy(stage->current);
	scene_destroy(stage->incoming);
	scene_destroy(stage->spare);
	scene_destroy(stage->scouted);
	cloakroom_destroy(stage->cloakroom);
	stacking_finish(&stage->stacking);
	g_clear_pointer(&stage->host.worker, worker_destroy);
	quality_destroy(stage->quality);
	g_free(stage);
}

static void wake(void *data)
{
	const struct stage *stage = data;
	stage->listener.wake(stage->listener.data);
}

/* After anything that may have made or dropped a layer of the scene on screen. */
static void restack(struct stage *stage)
{
	if (stage->current && stacking_follow(&stage->stacking, stage->current))
		display_repaint(stage->display);
}

static void ignore_warning(void *data G_GNUC_UNUSED, const struct zone *zone G_GNUC_UNUSED)
{
}

void stage_open(struct stage *stage, struct display *display, struct media *media,
		struct zone_listener zones)
{
	static const struct layer_host calls = {.wake = wake};
	static const struct house_style plain;
	struct zone_host *host = &stage->host;
	stage->display = display;
	*host = (struct zone_host){
		display_gfx(display), media, worker_create(media_loop(media)), stage->guard,
		stage->time->virtual, zones};
	stage->rehearsals = *host;
	stage->rehearsals.listener.warned = ignore_warning;
	stacking_open(&stage->stacking,
		      (struct layer_env){host->gfx, media, host->worker, .house = &plain,
					 .offline = host->offline, .calls = &calls, .host = stage},
		      display_output(display)->shows_cursor);
}

bool stage_is_open(const struct stage *stage)
{
	return stage->display != NULL;
}

void stage_configure(struct stage *stage, const struct unit *unit)
{
	int chosen = (int)unit_value(unit, SECTION_DISPLAY, DISPLAY_QUALITY)->number;
	quality_configure(stage->quality, stage->host.gfx, display_bounds(stage->display),
			  chosen == QUALITY_AUTO && stage->time->virtual ? QUALITY_FULL : chosen,
			  unit_value(unit, SECTION_DISPLAY, DISPLAY_REDUCE_MOTION)->number != 0);
	struct view view = quality_view(stage->quality, NULL);
	for (int role = FIRST_OVERLAY; role < ROLE_COUNT; role++)
		if (stage->stacking.overlays[role].type)
			layer_configure(&stage->stacking.overlays[role], &view);
	scene_reconfigure(stage->current);
	scene_reconfigure(stage->incoming);
	stage_preload(stage, NULL, -1);
}

void stage_forget_visitors(struct stage *stage)
{
	cloakroom_empty(stage->cloakroom);
	for (int i = 0; stage->current && i < stage->current->part_count; i++) {
		struct zone *zone = stage->current->parts[i].zone;
		zone_forget_visitors(zone, NULL);
		zone_drop_focus(zone);
		zone->spent |= zone_is_used(zone);
	}
	stage_preload(stage, NULL, -1);
}

void stage_forget_key(struct stage *stage, int section, const char *key)
{
	cloakroom_forget_key(stage->cloakroom, section, key);
	struct scene *scenes[] = {stage->current, stage->incoming};
	for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++)
		for (int part = 0; scenes[i] && part < scenes[i]->part_count; part++)
			if (scenes[i]->parts[part].zone->index == section)
				zone_forget_visitors(scenes[i]->parts[part].zone, key);
}

void stage_review(struct stage *stage)
{
	scene_review(stage->current);
	scene_review(stage->incoming);
	scene_review(stage->spare);
}

void stage_nudge(struct stage *stage)
{
	scene_nudge(stage->current);
}

static struct scene *load(struct stage *stage, const struct show *show, int index, bool afresh)
{
	g_autoptr(GHashTable) offered = g_hash_table_new(g_str_hash, g_str_equal);
	cloakroom_offer(stage->cloakroom, offered);
	for (int i = 0; stage->current && i < stage->current->part_count; i++) {
		struct zone *zone = stage->current->parts[i].zone;
		if (!zone->spent && (!afresh || (zone_is_shared(zone) && !zone_is_used(zone))))
			g_hash_table_insert(offered, zone->name, zone);
	}
	crash_guard_enter(stage->guard, show_scene(show, index)->name);
	struct scene *scene = scene_create(&stage->host, show, index, offered);
	quality_meet_scene(stage->quality, scene, stage->time->now);
	cloakroom_restore_keys(stage->cloakroom, scene);
	cloakroom_restore_places(stage->cloakroom, scene, stage->current);
	return scene;
}

static bool is_scene(const struct scene *scene, const struct show *show, int index)
{
	return scene && scene->show == show && scene->index == index;
}

static bool is_on_screen(const struct stage *stage, const struct show *show, int index)
{
	return stage->current && g_str_equal(stage->current->name, show_scene(show, index)->name);
}

static void cue(struct stage *stage, const struct show *show, int index,
		enum transition_kind transition, bool afresh)
{
	if (!stage_is_open(stage))
		return;
	cloakroom_keep_keys(stage->cloakroom, stage->current);
	/* Before the others go, so that it shares what they have loaded. */
	bool loaded = is_scene(stage->spare, show, index) &&
		      !scene_would_restart_zones(stage->spare, stage->current);
	struct scene *scene =
		loaded ? g_steal_pointer(&stage->spare) : load(stage, show, index, afresh);
	stage->afresh = afresh;
	stage->renewed = !afresh && is_on_screen(stage, show, index);
	/* A still of the old over what carries on moving would be a double image. */
	if (stage->renewed)
		transition = TRANSITION_NONE;
	stage_drop_cue(stage);
	stage_preload(stage, NULL, -1);
	g_clear_pointer(&stage->scouted, scene_destroy);
	stage->incoming = scene;
	stage->transition = transition;
	if (transition == TRANSITION_SHEETS && stage->current)
		sheets_load(stage->host.gfx);
}

void stage_cue(struct stage *stage, const struct show *show, int index,
	       enum transition_kind transition)
{
	cue(stage, show, index, transition, is_on_screen(stage, show, index));
}

void stage_renew(struct stage *stage, const struct show *show, int index,
		 enum transition_kind transition)
{
	cue(stage, show, index, transition,
	    stage->incoming && stage->afresh && is_on_screen(stage, show, index));
}

/* Until the first scene is ready, its background and caption stand for it. */
static const struct scene *opening(const struct stage *stage)
{
	return stage->current || stage->time->begun ? NULL : stage->incoming;
}

void stage_drop_cue(struct stage *stage)
{
	if (!stage->current && stage->has_drawn)
		display_repaint(stage->display);
	g_clear_pointer(&stage->incoming, scene_destroy);
	wake(stage);
}

void stage_resume(struct stage *stage, GVariant *bookmark)
{
	if (stage->incoming && !stage->incoming->parts[0].borrowed)
		zone_resume(scene_own(stage->incoming), bookmark);
}

void stage_preload(struct stage *stage, const struct show *show, int index)
{
	if (is_scene(stage->spare, show, index))
		return;
	scene_destroy(stage->spare);
	stage->spare = index >= 0 ? load(stage, show, index, false) : NULL;
}

void stage_follow(struct stage *stage, const struct show *show)
{
	scene_follow(stage->current, show);
	scene_follow(stage->incoming, show);
	stage_preload(stage, NULL, -1);
	restack(stage);
}

static void replace_current(struct stage *stage, struct scene *scene)
{
	if (!scene || !stage->renewed)
		stage->listener.leaving(stage->listener.data);
	cloakroom_keep_keys(stage->cloakroom, stage->current);
	cloakroom_swap(stage->cloakroom, stage->current, scene);
	if (stage->current)
		quality_leave_scene(stage->quality, stage->current);
	scene_destroy(stage->current);
	stage->current = scene;
	if (scene)
		scene_enter(scene);
	stacking_list(&stage->stacking, scene);
	display_repaint(stage->display);
}

void stage_clear(struct stage *stage)
{
	if (stage->current)
		replace_current(stage, NULL);
}

static enum transition_kind fitting_transition(const struct stage *stage, bool shown)
{
	struct view view = quality_view(stage->quality, stage->current);
	if (!shown || view.tier == TIER_PLAIN)
		return TRANSITION_NONE;
	if (!scene_is_drawable(stage->current))
		return opening(stage) && stage->has_drawn ? TRANSITION_FADE : TRANSITION_NONE;
	return stage->transition == TRANSITION_SHEETS && view.reduce_motion ? TRANSITION_FADE
									    : stage->transition;
}

/* Returns whether the scene on screen has moved for the last time, the sheets having covered it
 * if there are any. */
static bool draw_curtain(struct stage *stage, bool shown, bool hold)
{
	void *transition = stage_overlay(stage, ROLE_TRANSITION);
	int64_t now = stage->time->now;
	if (transition_is_running(transition))
		return transition_is_covered(transition, now) || !shown;
	if (hold)
		return false;
	bool sheets = fitting_transition(stage, shown) == TRANSITION_SHEETS;
	const struct value *keys = stage->incoming->show->settings.values;
	if (sheets)
		transition_cover(
			transition, now,
			keys[keys[SHOW_ACCENT].given && !keys[SHOW_SHEETS].given ? SHOW_ACCENT
										 : SHOW_SHEETS]
				.color);
	return !sheets;
}

static void begin_fade(struct stage *stage, bool shown)
{
	void *transition = stage_overlay(stage, ROLE_TRANSITION);
	struct texture picture;
	if (transition_is_running(transition) ||
	    fitting_transition(stage, shown) != TRANSITION_FADE)
		return;
	g_autoptr(GPtrArray) layers = g_ptr_array_new();
	struct stack stack = stack_below(stage_stack(stage), FIRST_OVERLAY);
	if (stage->current) {
		scene_list(stage->current, SCENE_BUT_SHARED, layers);
		stack = (struct stack){(struct layer **)layers->pdata, (int)layers->len,
				       stack.background};
	}
	if (display_snapshot(stage->display, stack, &picture))
		transition_fade(transition, stage->time->now, picture);
}

static void configure_scene(struct stage *stage, struct scene *scene)
{
	scene_configure(scene, quality_view(stage->quality, scene));
}

static void advance_scene(struct stage *stage, struct scene *scene, bool shown, bool paused)
{
	configure_scene(stage, scene);
	warmth_allow_compiling(stage->host.gfx, paused && scene->sum.wants_pause);
	scene_advance(scene,
		      (struct tick){stage->time->now, shown, paused && scene->sum.wants_pause,
				    hours_wall(stage->hours), hours_zone(stage->hours)});
	warmth_allow_compiling(stage->host.gfx, false);
}

struct scene *stage_rehearse(struct stage *stage, sd_event *loop, const struct show *show,
			     int index, int zone_count, const char *checked)
{
	stage->rehearsals.checked = checked;
	media_work_in_bulk(stage->host.media);
	struct scene *scene = scene_rehearsal(&stage->rehearsals, show, index, zone_count);
	quality_meet_scene(stage->quality, scene, stage->time->now);
	for (;; sd_event_run(loop, scene->sum.wake <= stage->time->now ? 200 : 20000)) {
		media_upload(stage->host.media, true);
		bool loading = scene->sum.state == LAYER_LOADING;
		if (loading)
			advance_scene(stage, scene, false, true);
		/* What its caption covers is known only to the update after the caption's. */
		if (loading && scene->sum.state == LAYER_READY)
			advance_scene(stage, scene, false, true);
		if (scene->sum.state == LAYER_FAILED ||
		    (scene->sum.state != LAYER_LOADING && scene_check(scene)))
			return scene;
	}
}

/* An unseen scene is moved on only until it is ready, and then just to keep it configured. */
static int64_t advance_unseen(struct stage *stage, struct scene *scene)
{
	if (!scene || (scene->sum.state != LAYER_LOADING && !scene->unconfigured))
		return NEVER;
	configure_scene(stage, scene);
	if (scene_is_warm(scene))
		advance_scene(stage, scene, false, false);
	else
		scene_hold(scene);
	if (scene->sum.wants_pause && (stage->at_once || stage->time->now >= stage->at_rest_from))
		advance_scene(stage, scene, false, true);
	if (scene->sum.wants_pause)
		return MIN(scene->sum.wake, stage->at_rest_from);
	return scene->sum.state == LAYER_LOADING ? scene->sum.wake : NEVER;
}

/* Returns whether it, or another in its place, is still on its way. */
static bool bring_in(struct stage *stage, bool shown, bool hold)
{
	const struct stage_listener *listener = &stage->listener;
	/* If the screen never rests, a change makes its own pause. */
	if (stage->incoming->sum.wants_pause && draw_curtain(stage, shown, hold))
		advance_scene(stage, stage->incoming, false, true);
	enum layer_state state = stage->incoming->sum.state;
	bool loading = state == LAYER_LOADING || !warmth_is_complete(stage->host.gfx);
	if (state == LAYER_FAILED) {
		struct scene *failed = g_steal_pointer(&stage->incoming);
		listener->failed(listener->data, failed);
		scene_destroy(failed);
		wake(stage);
	} else if (!loading && draw_curtain(stage, shown, hold)) {
		begin_fade(stage, shown);
		replace_current(stage, g_steal_pointer(&stage->incoming));
		transition_withdraw(stage_overlay(stage, ROLE_TRANSITION), stage->time->now);
		listener->arrived(listener->data, stage->current);
		wake(stage);
	}
	return state == LAYER_FAILED || loading;
}

static int64_t advance_scout(struct stage *stage)
{
	const struct scene *current = stage->current;
	if (stage->scouted) {
		int64_t wake_at = advance_unseen(stage, stage->scouted);
		/* A small board has one decoder, and the scene on screen comes first. */
		bool in_the_way =
			current && current->sum.waiting && media_is_queueing(stage->host.media);
		if (stage->scouted->sum.state == LAYER_LOADING && !in_the_way)
			return wake_at;
		scout_pass(&stage->scout, stage->scouted->show);
		g_clear_pointer(&stage->scouted, scene_destroy);
	}
	if (stage->at_once || stage->incoming || !scene_is_drawable(current) ||
	    current->sum.waiting || !warmth_is_complete_ahead(stage->host.gfx))
		return NEVER;
	enum scouting found =
		scout_find(&stage->scout, current->show, current->index, stage->guard);
	if (found == SCOUT_NOTHING)
		return NEVER;
	int64_t begins_at = MAX(stage->at_rest_from, found == SCOUT_SLOW ? stage->alone_from : 0);
	if (stage->time->now < begins_at)
		return begins_at;
	if (found != SCOUT_EFFECTS) {
		stage->scouted = load(stage, current->show,
				      scout_scene(&stage->scout, current->show), false);
		stage->scouted->scouted = true;
	} else {
		zone_foresee_effects(&stage->host, current->show, stage->scout.index,
				     quality_view(stage->quality, NULL));
		scout_pass(&stage->scout, current->show);
	}
	return stage->time->now;
}

static int64_t advance_current(struct stage *stage, bool shown, bool *waiting)
{
	struct scene *current = stage->current;
	if (!current || current->sum.state == LAYER_FAILED)
		return NEVER;
	enum layer_state before = current->sum.state;
	advance_scene(stage, current, shown, false);
	if (current->sum.state == LAYER_FAILED)
		stage->listener.failed(stage->listener.data, current);
	if (current->sum.state != before)
		wake(stage);
	*waiting |= current->sum.waiting || current->sum.state == LAYER_FAILED;
	return shown || current->sum.state == LAYER_LOADING ? current->sum.wake : NEVER;
}

/* Between its calls, a scene's shader may be in the compiler on another thread. */
static const char *likeliest_to_crash(const struct stage *stage)
{
	const struct scene *unseen = stage->incoming ?: stage->scouted ?: stage->spare;
	if (unseen && warmth_is_compiling_for_user(stage->host.gfx))
		return unseen->name;
	return stage->current ? stage->current->name : "";
}

int64_t stage_advance(struct stage *stage, bool hold, bool *waiting)
{
	struct tick tick = {stage->time->now, display_output(stage->display)->active};
	int64_t incoming_wake = advance_unseen(stage, stage->incoming);
	if (stage->incoming)
		*waiting |= bring_in(stage, tick.shown, hold);
	else
		transition_withdraw(stage_overlay(stage, ROLE_TRANSITION), tick.now);
	int64_t spare_wake = advance_unseen(stage, stage->spare);
	int64_t wake_at = advance_current(stage, tick.shown, waiting);
	warmth_look_ahead(stage->host.gfx, true);
	int64_t scout_wake = advance_scout(stage);
	warmth_look_ahead(stage->host.gfx, false);
	if (!warmth_is_complete_ahead(stage->host.gfx) && tick.now < stage->at_rest_from)
		scout_wake = MIN(scout_wake, stage->at_rest_from);
	crash_guard_enter(stage->guard, likeliest_to_crash(stage));

	for (struct layer *layer = stage->stacking.overlays;
	     layer < stage->stacking.overlays + ROLE_COUNT; layer++) {
		if (!layer->type)
			continue;
		layer_advance(layer, &tick);
		*waiting |= layer->status.waiting;
		if (tick.shown)
			wake_at = MIN(wake_at, layer->status.wake);
	}
	restack(stage);
	return MIN(MIN(wake_at, scout_wake), MIN(incoming_wake, spare_wake));
}

void stage_note_input(struct stage *stage)
{
	stage->at_rest_from = timebase_present(stage->time) + AT_REST_AFTER;
	stage->alone_from = timebase_present(stage->time) + LONG_REST;
	/* Its uploads would cost the visitor frames. The next rest brings it back. */
	if (stage->scouted && !warmth_is_compiling_for_user(stage->host.gfx))
		g_clear_pointer(&stage->scouted, scene_destroy);
}

void stage_warm(struct stage *stage, bool drawn)
{
	const struct stage_listener *listener = &stage->listener;
	bool at_rest = stage->time->now >= stage->at_rest_from;
	stage->at_once = false;
	if (drawn) {
		stage->has_drawn = true;
		stage->at_rest_from = stage->time->now + AT_REST_AFTER;
		warmth_begin(stage->host.gfx, media_loop(stage->host.media), listener->wake,
			     listener->data);
	}
	/* An upload and a compile together would be too much for a frame. */
	bool later = media_has_uploaded(stage->host.media) &&
		     (at_rest || !warmth_is_complete(stage->host.gfx));
	if (later || warmth_step(stage->host.gfx, at_rest))
		wake(stage);
}

void stage_warm_at_once(struct stage *stage)
{
	stage->at_once = true;
	while (warmth_step(stage->host.gfx, true))
		continue;
}

void stage_judge_frame(struct stage *stage, int64_t cost, bool undisturbed)
{
	if (stage->current && !stage->incoming &&
	    !transition_is_running(stage_overlay(stage, ROLE_TRANSITION)))
		quality_frame(stage->quality, stage->current, stage->time->now, cost,
			      display_output(stage->display)->refresh, undisturbed);
}

const struct scene *stage_current(const struct stage *stage)
{
	return stage->current;
}

const struct scene *stage_incoming(const struct stage *stage)
{
	return stage->incoming;
}

bool stage_is_still(const struct stage *stage)
{
	const struct scene *current = stage->current;
	for (unsigned i = 0; i < stage->stacking.targets->len; i++) {
		const struct layer *layer = stage->stacking.targets->pdata[i];
		if (layer->role >= ROLE_WIDGET && !layer->deaf && layer->status.waiting)
			return false;
	}
	return !stage_is_open(stage) ||
	       (!transition_is_running(stage_overlay(stage, ROLE_TRANSITION)) &&
		(!current || current->sum.state == LAYER_FAILED ||
		 (current->sum.state != LAYER_LOADING && !current->unconfigured &&
		  !current->incomplete)));
}

void *stage_overlay(const struct stage *stage, enum role role)
{
	return stage->stacking.overlays[role].self;
}

struct stack stage_stack(struct stage *stage)
{
	const struct scene *scene = stage->current ?: opening(stage);
	if (!stage->current)
		stacking_list_opening(&stage->stacking, scene);
	return (struct stack){(struct layer **)stage->stacking.drawn->pdata,
			      (int)stage->stacking.drawn->len,
			      scene ? scene_background(scene) : (struct color){0, 0, 0, 1}};
}

const GPtrArray *stage_targets(const struct stage *stage)
{
	return stage->stacking.targets;
}

void stage_describe(const struct stage *stage, json_t *status)
{
	const struct scene *scene = stage->current;
	struct view view = quality_view(stage->quality, scene);
	json_object_update_new(status,
			       json_pack("{sn sn sn s[]}", "scene", "type", "language", "zones"));
	if (scene)
		scene_describe(scene, status);
	json_object_update_new(status, json_pack("{si si ss sf}", "width", view.width, "height",
						 view.height, "quality", quality_name(view.tier),
						 "detail", view.detail));
}
