#include "stage/stage.h"

#include "base/problems.h"
#include "base/spelling.h"
#include "gfx/warmth.h"
#include "media/media.h"
#include "process/worker.h"
#include "stage/quality.h"
#include "stage/scout.h"
#include "stage/transition.h"
#include "ui/overlays.h"
#include "ui/sheets.h"

/* A picture that has not changed for this long is taken to be still. */
#define AT_REST_AFTER (250 * MILLISECOND)

struct stage {
	const struct timebase *time;
	const struct hours *hours;
	struct crash_guard *guard;
	struct stage_listener listener;
	struct display *display;
	struct scene_host host;
	struct quality *quality;

	struct scene *current, *incoming;
	struct scene *spare;             /* loaded ahead of its turn */
	enum transition_kind transition; /* for `incoming` */
	struct layer overlays[ROLE_COUNT];
	GPtrArray *drawn, *targets;
	struct scout scout;
	struct scene *scouted; /* loaded only so that its programs are compiled */
	bool at_once;          /* for this frame: see stage_warm_at_once() */
	int64_t at_rest_from;  /* unless the picture changes before then */

	GPtrArray *visitor_keys;
	unsigned visited_edition; /* the show's that they are for */
};

struct visitor_key {
	int scene;
	char key[64], text[64];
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
				.drawn = g_ptr_array_sized_new(ROLE_COUNT + MAX_SCENE_LAYERS),
				.targets = g_ptr_array_new(),
				.visitor_keys = g_ptr_array_new_with_free_func(g_free)};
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
	for (int role = FIRST_OVERLAY; role < ROLE_COUNT; role++)
		layer_finish(&stage->overlays[role]);
	g_clear_pointer(&stage->host.worker, worker_destroy);
	quality_destroy(stage->quality);
	g_ptr_array_unref(stage->drawn);
	g_ptr_array_unref(stage->targets);
	g_ptr_array_unref(stage->visitor_keys);
	g_free(stage);
}

static void wake(void *data)
{
	const struct stage *stage = data;
	stage->listener.wake(stage->listener.data);
}

static void list_targets(struct stage *stage)
{
	g_ptr_array_set_size(stage->targets, 0);
	for (int role = ROLE_COUNT; role-- > FIRST_OVERLAY;)
		if (stage->overlays[role].type)
			g_ptr_array_add(stage->targets, &stage->overlays[role]);
	for (int i = stage->current ? stage->current->layer_count : 0; i-- > 0;)
		g_ptr_array_add(stage->targets, &stage->current->layers[i]);
}

void stage_open(struct stage *stage, struct display *display, struct media *media)
{
	static const struct layer_type *const types[ROLE_COUNT] = {[FIRST_OVERLAY] =
									   &transition_layer,
								   &phantom_layer,
								   &notice_layer,
								   &service_layer,
								   &cursor_layer};
	static const struct layer_host calls = {.wake = wake};
	static const struct house_style plain;
	const struct stage_listener *listener = &stage->listener;
	stage->display = display;
	stage->host = (struct scene_host){
		display_gfx(display), media,           worker_create(media_loop(media)),
		stage->time->virtual, listener->go_to, listener->warned,
		listener->wake,       listener->data};
	for (enum role role = FIRST_OVERLAY; role < ROLE_COUNT; role++)
		if (role != ROLE_CURSOR || display_output(display)->shows_cursor)
			layer_init(&stage->overlays[role], types[role], role,
				   (struct layer_env){.gfx = stage->host.gfx,
						      .media = media,
						      .worker = stage->host.worker,
						      .house = &plain,
						      .offline = stage->host.offline,
						      .calls = &calls,
						      .host = stage});
	list_targets(stage);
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
		if (stage->overlays[role].type)
			layer_configure(&stage->overlays[role], &view);
	scene_reconfigure(stage->current);
	scene_reconfigure(stage->incoming);
	stage_preload(stage, NULL, -1);
}

static void forget_key(struct stage *stage, int scene, const char *key)
{
	for (unsigned i = stage->visitor_keys->len; i-- > 0;) {
		const struct visitor_key *kept = stage->visitor_keys->pdata[i];
		if (kept->scene == scene && spelling_same(kept->key, key))
			g_ptr_array_remove_index_fast(stage->visitor_keys, i);
	}
}

static void keep_key(void *data, const char *key, const char *text)
{
	struct stage *stage = data;
	if (stage->visited_edition != stage->current->show->edition)
		g_ptr_array_set_size(stage->visitor_keys, 0);
	stage->visited_edition = stage->current->show->edition;
	struct visitor_key kept = {stage->current->index};
	g_strlcpy(kept.key, key, sizeof kept.key);
	g_strlcpy(kept.text, text, sizeof kept.text);
	forget_key(stage, kept.scene, key);
	g_ptr_array_add(stage->visitor_keys, g_memdup2(&kept, sizeof kept));
}

static void keep_visitor_keys(struct stage *stage)
{
	if (stage->current)
		scene_each_changed_key(stage->current, false, keep_key, stage);
}

void stage_forget_visitors(struct stage *stage)
{
	g_ptr_array_set_size(stage->visitor_keys, 0);
	if (stage->current)
		scene_forget_visitors(stage->current);
	stage_preload(stage, NULL, -1);
}

static struct scene *load(struct stage *stage, const struct show *show, int index)
{
	crash_guard_enter(stage->guard, show_scene(show, index)->name);
	struct scene *scene = scene_create(&stage->host, show, index);
	quality_meet_scene(stage->quality, scene, stage->time->now);
	for (unsigned i = 0; i < stage->visitor_keys->len; i++) {
		const struct visitor_key *kept = stage->visitor_keys->pdata[i];
		if (kept->scene == index && show->edition == stage->visited_edition)
			scene_set_live(scene, kept->key, kept->text, true);
	}
	return scene;
}

static bool is_scene(const struct scene *scene, const struct show *show, int index)
{
	return scene && scene->show == show && scene->index == index;
}

void stage_cue(struct stage *stage, const struct show *show, int index,
	       enum transition_kind transition)
{
	if (!stage_is_open(stage))
		return;
	keep_visitor_keys(stage);
	/* Before the others go, so that it shares what they have loaded. */
	struct scene *scene = is_scene(stage->spare, show, index) ? g_steal_pointer(&stage->spare)
								  : load(stage, show, index);
	stage_drop_cue(stage);
	stage_preload(stage, NULL, -1);
	g_clear_pointer(&stage->scouted, scene_destroy);
	stage->incoming = scene;
	stage->transition = transition;
	if (transition == TRANSITION_SHEETS && stage->current)
		sheets_load(stage->host.gfx);
}

void stage_drop_cue(struct stage *stage)
{
	g_clear_pointer(&stage->incoming, scene_destroy);
	wake(stage);
}

void stage_resume(struct stage *stage, GVariant *bookmark)
{
	const struct layer *own = stage->incoming ? &stage->incoming->layers[0] : NULL;
	if (own && own->type && own->type->resume)
		own->type->resume(own->self, bookmark);
}

void stage_preload(struct stage *stage, const struct show *show, int index)
{
	if (is_scene(stage->spare, show, index))
		return;
	scene_destroy(stage->spare);
	stage->spare = index >= 0 ? load(stage, show, index) : NULL;
}

void stage_follow(struct stage *stage, const struct show *show)
{
	scene_follow(stage->current, show);
	scene_follow(stage->incoming, show);
	stage_preload(stage, NULL, -1);
}

bool stage_set(struct stage *stage, const struct show *show, int index, const char *key,
	       const char *text)
{
	forget_key(stage, index, key);
	struct scene *scene = stage->incoming ? stage->incoming : stage->current;
	if (stage->incoming && is_scene(stage->current, show, index))
		scene_set_live(stage->current, key, text, false);
	return !is_scene(scene, show, index) || scene_set_live(scene, key, text, false);
}

static void replace_current(struct stage *stage, struct scene *scene)
{
	stage->listener.leaving(stage->listener.data);
	keep_visitor_keys(stage);
	if (stage->current)
		quality_leave_scene(stage->quality, stage->current);
	scene_destroy(stage->current);
	stage->current = scene;
	list_targets(stage);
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
	if (!shown || !scene_is_drawable(stage->current) || view.tier == TIER_PLAIN)
		return TRANSITION_NONE;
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
	if (sheets)
		transition_cover(transition, now,
				 stage->incoming->show->settings.values[SHOW_SHEETS].color);
	return !sheets;
}

static void begin_fade(struct stage *stage, bool shown)
{
	void *transition = stage_overlay(stage, ROLE_TRANSITION);
	struct texture picture;
	if (!transition_is_running(transition) &&
	    fitting_transition(stage, shown) == TRANSITION_FADE &&
	    display_snapshot(stage->display, stack_below(stage_stack(stage), FIRST_OVERLAY),
			     &picture))
		transition_fade(transition, stage->time->now, picture);
}

static void configure_scene(struct stage *stage, struct scene *scene)
{
	crash_guard_enter(stage->guard, scene->name);
	scene_configure(scene, quality_view(stage->quality, scene));
}

static void advance_scene(struct stage *stage, struct scene *scene, bool shown, bool paused)
{
	configure_scene(stage, scene);
	warmth_allow_compiling(stage->host.gfx, paused && scene->wants_pause);
	scene_advance(scene, (struct tick){stage->time->now, shown, paused && scene->wants_pause,
					   hours_wall(stage->hours), hours_zone(stage->hours)});
	warmth_allow_compiling(stage->host.gfx, false);
}

bool stage_rehearse(struct stage *stage, sd_event *loop, const struct show *show, int index,
		    GPtrArray *warnings, struct error *error)
{
	struct scene *scene = load(stage, show, index);
	for (;; sd_event_run(loop, scene->wake <= stage->time->now ? 200 : 20000)) {
		media_upload(stage->host.media, true);
		if (scene->state == LAYER_LOADING)
			advance_scene(stage, scene, false, true);
		if (scene->state == LAYER_FAILED ||
		    (scene->state != LAYER_LOADING && scene_check(scene)))
			break;
	}
	for (unsigned i = 0; i < scene->warnings->len; i++)
		problems_note(warnings, scene->warnings->pdata[i]);
	*error = scene->problem;
	bool loaded = scene->state != LAYER_FAILED;
	scene_destroy(scene);
	return loaded;
}

/* An unseen scene is moved on only until it is ready, and then just to keep it configured. */
static int64_t advance_unseen(struct stage *stage, struct scene *scene)
{
	if (!scene || (scene->state != LAYER_LOADING && !scene->unconfigured))
		return NEVER;
	configure_scene(stage, scene);
	if (warmth_is_complete(stage->host.gfx))
		advance_scene(stage, scene, false, false);
	else
		scene_hold(scene);
	if (scene->wants_pause && (stage->at_once || stage->time->now >= stage->at_rest_from))
		advance_scene(stage, scene, false, true);
	if (scene->wants_pause)
		return MIN(scene->wake, stage->at_rest_from);
	return scene->state == LAYER_LOADING ? scene->wake : NEVER;
}

/* Returns whether it, or another in its place, is still on its way. */
static bool bring_in(struct stage *stage, bool shown, bool hold)
{
	const struct stage_listener *listener = &stage->listener;
	/* If the screen never rests, a change makes its own pause. */
	if (stage->incoming->wants_pause && draw_curtain(stage, shown, hold))
		advance_scene(stage, stage->incoming, false, true);
	enum layer_state state = stage->incoming->state;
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
		if (stage->scouted->state == LAYER_LOADING)
			return wake_at;
		scout_pass(&stage->scout, stage->scouted->show);
		g_clear_pointer(&stage->scouted, scene_destroy);
	}
	if (stage->at_once || stage->incoming || !scene_is_drawable(current) ||
	    !warmth_is_complete(stage->host.gfx))
		return NEVER;
	enum scouting found =
		scout_find(&stage->scout, current->show, current->index, stage->guard);
	if (!found || stage->time->now < stage->at_rest_from)
		return found ? stage->at_rest_from : NEVER;
	if (found == SCOUT_WHOLE) {
		stage->scouted = load(stage, current->show, stage->scout.index);
	} else {
		scene_foresee_effects(&stage->host, current->show, stage->scout.index,
				      quality_view(stage->quality, NULL));
		scout_pass(&stage->scout, current->show);
	}
	return stage->time->now;
}

static int64_t advance_current(struct stage *stage, bool shown, bool *waiting)
{
	struct scene *current = stage->current;
	if (!current || current->state == LAYER_FAILED)
		return NEVER;
	enum layer_state before = current->state;
	advance_scene(stage, current, shown, false);
	if (current->state == LAYER_FAILED)
		stage->listener.failed(stage->listener.data, current);
	if (current->state != before)
		wake(stage);
	*waiting |= current->waiting || current->state == LAYER_FAILED;
	return shown || current->state == LAYER_LOADING ? current->wake : NEVER;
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
	int64_t scout_wake = advance_scout(stage);
	int64_t wake_at = advance_current(stage, tick.shown, waiting);
	crash_guard_enter(stage->guard, likeliest_to_crash(stage));

	for (struct layer *layer = stage->overlays; layer < stage->overlays + ROLE_COUNT; layer++) {
		if (!layer->type)
			continue;
		layer_advance(layer, &tick);
		*waiting |= layer->status.waiting;
		if (tick.shown)
			wake_at = MIN(wake_at, layer->status.wake);
	}
	return MIN(MIN(wake_at, scout_wake), MIN(incoming_wake, spare_wake));
}

void stage_warm(struct stage *stage, bool drawn)
{
	const struct stage_listener *listener = &stage->listener;
	stage->at_once = false;
	if (drawn) {
		stage->at_rest_from = stage->time->now + AT_REST_AFTER;
		warmth_begin(stage->host.gfx, media_loop(stage->host.media), listener->wake,
			     listener->data);
	}
	/* An upload and a compile together would be too much for a frame. */
	bool later = media_has_uploaded(stage->host.media) && !warmth_is_complete(stage->host.gfx);
	if (later || warmth_step(stage->host.gfx))
		wake(stage);
}

void stage_warm_at_once(struct stage *stage)
{
	stage->at_once = true;
	while (warmth_step(stage->host.gfx))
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
	for (unsigned i = 0; i < stage->targets->len; i++) {
		const struct layer *layer = stage->targets->pdata[i];
		if (layer->role >= ROLE_WIDGET && layer->status.waiting)
			return false;
	}
	return !stage_is_open(stage) ||
	       (!transition_is_running(stage_overlay(stage, ROLE_TRANSITION)) &&
		(!current || current->state == LAYER_FAILED ||
		 (current->state != LAYER_LOADING && !current->unconfigured)));
}

void *stage_overlay(const struct stage *stage, enum role role)
{
	return stage->overlays[role].self;
}

struct stack stage_stack(struct stage *stage)
{
	g_ptr_array_set_size(stage->drawn, 0);
	if (stage->current)
		scene_stack(stage->current, stage->drawn);
	for (int role = FIRST_OVERLAY; role < ROLE_COUNT; role++)
		if (stage->overlays[role].type)
			g_ptr_array_add(stage->drawn, &stage->overlays[role]);
	return (struct stack){(struct layer **)stage->drawn->pdata, (int)stage->drawn->len,
			      stage->current ? scene_background(stage->current)
					     : (struct color){0, 0, 0, 1}};
}

const GPtrArray *stage_targets(const struct stage *stage)
{
	return stage->targets;
}

void stage_describe(const struct stage *stage, json_t *status)
{
	const struct scene *scene = stage->current;
	struct view view = quality_view(stage->quality, scene);
	json_object_update_new(status,
			       json_pack("{ss? ss?}", "scene", scene ? scene->name : NULL, "type",
					 scene ? scene->layers[0].type->name : NULL));
	for (int i = 0; scene_is_drawable(scene) && i < scene->layer_count; i++)
		if (scene->layers[i].type->describe)
			scene->layers[i].type->describe(scene->layers[i].self, status);
	json_object_update_new(status, json_pack("{si si ss sf}", "width", view.width, "height",
						 view.height, "quality", quality_name(view.tier),
						 "detail", view.detail));
}
