#include "player/visitors.h"

#include <xkbcommon/xkbcommon.h>

#include "base/problems.h"
#include "compose/router.h"
#include "layer/common.h"

enum { MOST_HELD = 512 };

/* Events that wait while the scene they were meant for is made afresh. */
struct held {
	char scene[MAX_SCENE_NAME + 1]; /* empty if none is */
	struct {
		struct event event;
		bool withheld;
	} list[MOST_HELD];
	int count;
};

struct visitors {
	struct visitors_setup parts;
	const struct timebase *time;
	struct recorder *recorder;
	struct replay *replay;
	struct router *router;
	struct pointers pointers;
	bool touch_expected, touch_seen;
	struct held held;
};

static bool call_bound_scene(void *data, const struct event *event)
{
	struct playlist *playlist = ((struct visitors *)data)->parts.playlist;
	const struct show *show = playlist_show(playlist);
	for (int i = 0; i < show_length(show); i++) {
		const struct show_scene *scene = show_scene(show, i);
		for (unsigned j = 0; scene->bindings && j < scene->bindings->len; j++) {
			struct binding binding = g_array_index(scene->bindings, struct binding, j);
			bool same = binding.code ? binding.code == event->code
						 : xkb_keysym_to_lower(binding.key) ==
							   xkb_keysym_to_lower(event->key);
			if (same && (event->shift || !binding.shift)) {
				playlist_ask(playlist, (struct destination){scene->name});
				return true;
			}
		}
	}
	return false;
}

static void on_step(void *data, const char *direction)
{
	playlist_ask(((struct visitors *)data)->parts.playlist,
		     (struct destination){direction, ASKED_AS_STEP});
}

static void on_swipe(void *data, struct swipe swipe)
{
	const struct show *show = playlist_show(((struct visitors *)data)->parts.playlist);
	int where = (int)show->settings.values[SHOW_SWIPE].number;
	bool is_auto = where == SWIPE_AUTO || where == SWIPE_OVER_EFFECTS;
	bool is_free = swipe.ignored || (where == SWIPE_OVER_EFFECTS && !swipe.taken);
	if (where == SWIPE_ANYWHERE || (where == SWIPE_EDGE && swipe.from_edge) ||
	    (is_auto && !swipe.drew && (swipe.from_edge || is_free)))
		on_step(data, swipe.forward ? "next" : "previous");
}

struct visitors *visitors_create(struct visitors_setup setup, struct recorder *recorder,
				 struct replay *replay)
{
	struct visitors *visitors = g_new(struct visitors, 1);
	struct router_listener listener = {call_bound_scene, on_step, on_swipe, visitors};
	*visitors = (struct visitors){setup, frames_time(setup.frames), recorder, replay,
				      router_create(stage_targets(setup.stage), listener)};
	pointers_init(&visitors->pointers);
	return visitors;
}

void visitors_destroy(struct visitors *visitors)
{
	if (!visitors)
		return;
	router_destroy(visitors->router);
	recorder_destroy(visitors->recorder);
	replay_destroy(visitors->replay);
	g_free(visitors);
}

void visitors_configure(struct visitors *visitors, const struct unit *unit, struct rect bounds)
{
	struct pointers *pointers = &visitors->pointers;
	pointers->display_turns = (int)unit_value(unit, SECTION_DISPLAY, DISPLAY_ROTATE)->number;
	pointers->touch_turns = (int)unit_value(unit, SECTION_TOUCH, TOUCH_ROTATE)->number;
	pointers->view_width = bounds.width;
	pointers->view_height = bounds.height;
	visitors->touch_expected = unit_value(unit, SECTION_TOUCH, TOUCH_EXPECTED)->number != 0;
	router_set_bounds(visitors->router, bounds);
}

struct pointers *visitors_pointers(struct visitors *visitors)
{
	return &visitors->pointers;
}

static bool is_called(const struct scene *scene, const char *name)
{
	return scene_is_drawable(scene) && g_str_equal(scene->name, name);
}

/* As the attract loop ends: whether the visitor keeps the scene that they touched. If it is being
 * made afresh, without the phantom's marks, their events are held for that one. */
static bool keeps_scene(struct visitors *visitors)
{
	const struct scene *touched = stage_current(visitors->parts.stage);
	const struct scene *fresh = stage_incoming(visitors->parts.stage);
	if (!scene_is_drawable(touched) || (fresh && !is_called(touched, fresh->name)))
		return false;
	if (fresh)
		g_strlcpy(visitors->held.scene, fresh->name, sizeof visitors->held.scene);
	return true;
}

static void release_held(struct visitors *visitors)
{
	struct held *held = &visitors->held;
	bool gone = !is_called(stage_current(visitors->parts.stage), held->scene);
	for (int i = 0; i < held->count; i++)
		router_deliver(visitors->router, &held->list[i].event,
			       gone || held->list[i].withheld);
	held->count = 0;
	held->scene[0] = '\0';
}

/* Returns whether the event must not reach the show: it only wakes, or it is a fault. */
static bool notice(struct visitors *visitors, const struct event *event, bool lit)
{
	struct hours *hours = visitors->parts.hours;
	/* While the service menu is open, input may spell the PIN. */
	if (visitors->recorder && visitors->time->begun &&
	    !idle_audience(visitors->parts.idle).operating) {
		struct event recorded = *event;
		recorded.time = MAX(event->time - visitors->time->began, 0);
		recorder_add(visitors->recorder, &recorded);
	}
	enum sign sign = idle_notice(visitors->parts.idle, event);
	if (sign == SIGN_OF_NOBODY || sign == SIGN_OF_FAULT)
		return sign == SIGN_OF_FAULT || !lit;
	census_notice(visitors->parts.census, event, lit);
	hours_visit(hours);
	return hours_why_dark(hours) || (sign == SIGN_OF_WAKING && !keeps_scene(visitors));
}

void visitors_deliver(struct visitors *visitors, const struct event *event, bool lit)
{
	if (!stage_is_open(visitors->parts.stage) || event->pointer < 0 ||
	    event->pointer >= MAX_POINTERS)
		return;
	frames_request(visitors->parts.frames);
	stage_note_input(visitors->parts.stage);
	struct held *held = &visitors->held;
	bool withheld = !event->phantom && notice(visitors, event, lit);
	if (held->count == MOST_HELD)
		release_held(visitors);
	if (!held->scene[0]) {
		router_deliver(visitors->router, event, withheld);
		return;
	}
	held->list[held->count].event = *event;
	held->list[held->count++].withheld = withheld;
}

void visitors_report(struct visitors *visitors, const struct device_event *device, bool lit)
{
	struct event event;
	visitors->touch_seen |= device->type == DEVICE_TOUCH_DOWN;
	if (!pointers_translate(&visitors->pointers, device, &event))
		return;
	frames_note_input(visitors->parts.frames, event.time);
	visitors_deliver(visitors, &event, lit);
}

void visitors_cancel(struct visitors *visitors, enum role highest)
{
	router_cancel(visitors->router, highest, timebase_present(visitors->time));
}

void visitors_begin(struct visitors *visitors)
{
	if (visitors->replay)
		replay_start(visitors->replay, visitors->time->now);
}

struct replay *visitors_replay(struct visitors *visitors, struct replay *replay)
{
	struct replay *old = visitors->replay;
	visitors->replay = replay;
	if (replay)
		replay_start(replay, timebase_present(visitors->time));
	frames_request(visitors->parts.frames);
	return old;
}

void visitors_play(struct visitors *visitors, bool lit)
{
	const struct timebase *time = visitors->time;
	if (visitors->held.scene[0] && !stage_incoming(visitors->parts.stage))
		release_held(visitors);
	for (struct event event;
	     visitors->replay && time->begun && replay_next(visitors->replay, time->now, &event);) {
		frames_note_input(visitors->parts.frames, clock_now());
		visitors_deliver(visitors, &event, lit);
	}
}

int64_t visitors_wake(const struct visitors *visitors)
{
	return visitors->replay && visitors->time->begun
		       ? replay_wake(visitors->replay, visitors->time->now)
		       : NEVER;
}

void visitors_describe(const struct visitors *visitors, json_t *devices, json_t *status,
		       GPtrArray *problems)
{
	bool missing = (visitors->touch_expected || (visitors->touch_seen && devices)) &&
		       json_array_size(devices) == 0;
	if (missing)
		problems_note(problems, "the touchscreen is missing");
	idle_list_problems(visitors->parts.idle, problems);
	tally_describe(census_tally(visitors->parts.census), status, problems);
	int64_t since = MAX(idle_audience(visitors->parts.idle).last_visit, visitors->time->began);
	json_object_update_new(
		status, json_pack("{so sb sf}", "touch_devices",
				  devices ? json_incref(devices) : json_array(), "touch_missing",
				  missing, "idle_seconds",
				  clock_rough_seconds(timebase_present(visitors->time) - since)));
}
