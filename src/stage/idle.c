#include "stage/idle.h"

#include "base/log.h"
#include "base/problems.h"
#include "input/gesture.h"
#include "input/presence.h"
#include "ui/overlays.h"

#define USUAL_PATIENCE (60 * SECOND)
#define BEFORE_PHANTOM (900 * MILLISECOND)
#define AFTER_PHANTOM (2500 * MILLISECOND)
#define BETWEEN_ZONES (1200 * MILLISECOND)
enum { ZONES_A_TURN = 3 };

struct idle {
	const struct timebase *time;
	struct stage *stage;
	struct playlist *playlist;
	struct idle_listener listener;
	struct presence presence;
	bool used; /* by a visitor, since the last reset */
	bool attracting;
	int64_t occupied;       /* when someone was last watching or operating */
	int64_t held_until;     /* by someone at the admin page */
	struct replay *phantom; /* the demonstration of the scene on screen */
	bool marks_shared_zone; /* which would carry its marks into the next scene */
	GHashTable *next_zones; /* by a scene's name: the part where its last turn left off */
};

/* For a scene with no gesture of its own, but with effects: a tap, then a curling stroke. */
static const char stroke[] = "0.0 down 0 0.30 0.38\n0.15 up 0\n"
			     "1.6 down 0 0.22 0.70\n1.9 move 0 0.30 0.56\n2.2 move 0 0.40 0.49\n"
			     "2.5 move 0 0.50 0.52\n2.8 move 0 0.58 0.61\n3.1 move 0 0.67 0.63\n"
			     "3.4 move 0 0.75 0.53\n3.8 move 0 0.79 0.35\n3.9 up 0\n"
			     "5.5 down 0 0.52 0.30\n5.65 up 0\n";

struct idle *idle_create(const struct timebase *time, struct stage *stage,
			 struct playlist *playlist, struct idle_listener listener)
{
	return g_memdup2(&(struct idle){time, stage, playlist, listener,
					.next_zones = g_hash_table_new_full(g_str_hash, g_str_equal,
									    g_free, NULL)},
			 sizeof(struct idle));
}

void idle_destroy(struct idle *idle)
{
	if (!idle)
		return;
	replay_destroy(idle->phantom);
	g_hash_table_unref(idle->next_zones);
	g_free(idle);
}

static enum attract attract_kind(const struct idle *idle)
{
	return show_attract(playlist_show(idle->playlist));
}

static int64_t idle_period(const struct idle *idle)
{
	return clock_from_seconds(playlist_show(idle->playlist)->settings.values[SHOW_IDLE].number);
}

/* How long a touch may stay still, or keep repeating, before it counts as a fault. */
static int64_t patience(const struct idle *idle)
{
	return idle_period(idle) ? idle_period(idle) : USUAL_PATIENCE;
}

static bool is_operated(const struct idle *idle)
{
	return stage_is_open(idle->stage) &&
	       service_is_open(stage_overlay(idle->stage, ROLE_SERVICE));
}

struct audience idle_audience(const struct idle *idle)
{
	return (struct audience){
		idle->presence.last_visit,
		MAX(presence_held_until(&idle->presence, patience(idle)), idle->held_until),
		idle->used,
		is_operated(idle),
		idle->attracting,
		idle->phantom ? BEFORE_PHANTOM + replay_length(idle->phantom) + AFTER_PHANTOM : 0};
}

static void stop_phantom(struct idle *idle)
{
	if (idle->phantom)
		idle->listener.cancel(idle->listener.data);
	g_clear_pointer(&idle->phantom, replay_destroy);
}

/* Adds the zone's gesture to the phantom's, if it has one and can be seen. */
static bool demonstrate(struct idle *idle, const struct scene *scene, const struct part *part)
{
	const struct zone *zone = part->zone;
	if (!zone_is_shown(zone) || !zone_has_picture(zone))
		return false;
	const struct layer_type *type = zone_type(zone);
	g_autofree char *own = type->demonstrate ? type->demonstrate(zone->layers[SLOT_OWN]->self)
						 : g_strdup(type->demo);
	const char *text = own ?: zone->settings.count > GROUP_EFFECTS ? stroke : NULL;
	struct rect seen = rect_intersect(rect_nearest(zone->place), view_rect(&scene->view));
	if (!text || rect_empty(seen))
		return false;
	struct error error;
	struct replay *gesture = replay_parse(text, type->name, &error);
	if (!gesture) {
		log_problem("built-in gesture %s", error.text);
		return false;
	}
	idle->phantom = idle->phantom ?: replay_create();
	replay_append(idle->phantom, gesture, BETWEEN_ZONES,
		      box_within(view_box(&scene->view), box_of(seen)));
	replay_destroy(gesture);
	idle->marks_shared_zone |= zone_is_shared(zone) && type->lasting;
	return true;
}

/* A few at each turn of the scene, so that all are shown in the end. */
static void demonstrate_zones(struct idle *idle, const struct scene *scene)
{
	int zones = scene->part_count - 1, tried = 0;
	int first = GPOINTER_TO_INT(g_hash_table_lookup(idle->next_zones, scene->name));
	for (int shown = 0; tried < zones && shown < ZONES_A_TURN; tried++)
		shown += demonstrate(idle, scene, &scene->parts[1 + (first + tried) % zones]);
	if (tried < zones)
		g_hash_table_insert(idle->next_zones, g_strdup(scene->name),
				    GINT_TO_POINTER((first + tried) % zones));
}

void idle_scene_arrived(struct idle *idle)
{
	stop_phantom(idle);
	const struct scene *scene = stage_current(idle->stage);
	if (!idle->attracting || attract_kind(idle) != ATTRACT_DEMO || !scene_is_drawable(scene))
		return;
	idle->marks_shared_zone = false;
	demonstrate(idle, scene, scene->parts);
	demonstrate_zones(idle, scene);
	if (idle->phantom)
		replay_start(idle->phantom, idle->time->now + BEFORE_PHANTOM);
}

void idle_interrupt(struct idle *idle)
{
	stop_phantom(idle);
	idle->attracting = false;
	idle->occupied = timebase_present(idle->time);
}

void idle_hold(struct idle *idle, int64_t length)
{
	idle->held_until = timebase_present(idle->time) + length;
	if (stage_incoming(idle->stage) && playlist_holds(idle->playlist))
		playlist_stay(idle->playlist);
}

void idle_meet_show(struct idle *idle, const struct show *before)
{
	bool goes_on = idle->attracting && show_attract(before) == ATTRACT_SCENE &&
		       attract_kind(idle) == ATTRACT_SCENE;
	idle_interrupt(idle);
	idle->attracting = goes_on;
	g_hash_table_remove_all(idle->next_zones);
}

enum sign idle_notice(struct idle *idle, const struct event *event)
{
	if (!presence_notice(&idle->presence, event))
		return idle->attracting || presence_is_false_tap(&idle->presence, event->pointer,
								 patience(idle))
			       ? SIGN_OF_FAULT
			       : SIGN_OF_NOBODY;
	idle->used = true;
	if (!idle->attracting)
		return SIGN_OF_VISITOR;
	bool demonstrated = idle->phantom != NULL;
	idle_interrupt(idle);
	if (attract_kind(idle) == ATTRACT_SCENE) {
		playlist_restart(idle->playlist, RESTART_HOME);
	} else if (scene_is_drawable(stage_current(idle->stage))) {
		/* The visitor gets the scene that they saw, without the phantom's marks. */
		playlist_stay(idle->playlist);
		if (demonstrated)
			playlist_restart(idle->playlist, RESTART_HERE);
	}
	return SIGN_OF_WAKING;
}

static void fall_idle(struct idle *idle)
{
	const struct scene *current = stage_current(idle->stage);
	enum attract kind = attract_kind(idle);
	idle->listener.cancel(idle->listener.data);
	stage_forget_visitors(idle->stage);
	playlist_forget_history(idle->playlist);
	playlist_set_language(idle->playlist, NULL);
	idle->attracting = kind != ATTRACT_NONE;
	if (kind == ATTRACT_SCENE || idle->used) {
		playlist_restart(idle->playlist,
				 kind == ATTRACT_SCENE ? RESTART_ATTRACT : RESTART_ONWARD);
	} else {
		if (kind == ATTRACT_DEMO || !scene_is_drawable(current) || !scene_duration(current))
			playlist_renew_turn(idle->playlist);
		idle_scene_arrived(idle);
	}
	idle->used = false;
}

int64_t idle_update(struct idle *idle, bool lit)
{
	const struct scene *current = stage_current(idle->stage);
	int64_t now = idle->time->now, last_visit = idle->presence.last_visit, wake = NEVER;
	/* A clip that came round by itself is let finish, but shows no sign of a visitor. */
	bool running = idle->used && current && current->sum.busy;
	if ((running && !playlist_is_unchosen(idle->playlist, last_visit)) || is_operated(idle))
		idle->occupied = now;

	bool due = idle->used || (!idle->attracting && attract_kind(idle) != ATTRACT_NONE);
	if (due && !running && idle_period(idle) && !playlist_is_pinned(idle->playlist)) {
		int64_t since = MAX(MAX(idle->occupied, last_visit),
				    MAX(idle->time->began, idle->held_until));
		if (now >= since + idle_period(idle))
			fall_idle(idle);
		else
			wake = since + idle_period(idle);
	}
	if (!idle->phantom || !lit)
		return wake;
	for (struct event event; replay_next(idle->phantom, now, &event);) {
		event.phantom = true;
		idle->listener.phantom(idle->listener.data, &event);
	}
	int64_t next = replay_wake(idle->phantom, now);
	if (next == NEVER && idle->marks_shared_zone) {
		idle->marks_shared_zone = false;
		stage_forget_visitors(idle->stage);
	}
	return MIN(wake, next);
}

void idle_list_problems(const struct idle *idle, GPtrArray *problems)
{
	char fault[128];
	if (presence_fault(&idle->presence, timebase_present(idle->time), patience(idle), fault,
			   sizeof fault))
		problems_note(problems, fault);
}
