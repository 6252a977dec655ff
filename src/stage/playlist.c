#include "stage/playlist.h"

#include "base/log.h"
#include "base/spelling.h"
#include "stage/lineup.h"
#include "stage/waiters.h"

#define PRELOAD_AFTER (700 * MILLISECOND)
enum { HISTORY_LENGTH = 16 };

struct cue {
	enum transition_kind transition;
	int direction;  /* where to look next if the scene fails: -1, 1, or 0 for nowhere */
	bool automatic; /* it waits for fingers to lift */
};

struct departure {
	int index;
	GVariant *bookmark; /* or NULL */
};

struct playlist {
	const struct timebase *time;
	struct stage *stage;
	struct hours *hours;
	struct crash_guard *guard;
	struct playlist_listener listener;

	const struct show *show;
	struct lineup *lineup;
	struct trial {
		const struct show *show; /* NULL if there is none */
		struct completion taken;
		struct lineup *lineup;
		int edited;
		bool is_changed;
		int tries_left;
		bool diverted; /* `position` was asked for since, and comes after the edited scene
				*/
	} trial;

	int position;        /* the scene on screen, or on its way */
	struct cue cue;      /* how it came, or is coming */
	int home;            /* where the idle reset leads */
	int passed_over;     /* how many scenes from there on could not play, when last looked at */
	int64_t arrived;     /* when the scene on screen did */
	int64_t check_again; /* when a schedule or a back-off may next change what can play */
	GArray *history;
	GQueue waiters;
	char asked[MAX_SCENE_NAME + 1];
	bool asked_direction;
	bool empty, pinned;
	bool undecided; /* something has happened that the next update will act on */
};

static void departure_finish(void *data)
{
	g_clear_pointer(&((struct departure *)data)->bookmark, g_variant_unref);
}

struct playlist *playlist_create(const struct timebase *time, struct stage *stage,
				 struct hours *hours, struct crash_guard *guard,
				 struct playlist_listener listener)
{
	struct playlist *playlist = g_new(struct playlist, 1);
	*playlist = (struct playlist){
		time,  stage,    hours,
		guard, listener, .history = g_array_new(false, false, sizeof(struct departure))};
	g_array_set_clear_func(playlist->history, departure_finish);
	return playlist;
}

static void drop_trial(struct playlist *playlist)
{
	show_unref(playlist->trial.show);
	lineup_destroy(playlist->trial.lineup);
	playlist->trial = (struct trial){0};
}

void playlist_destroy(struct playlist *playlist)
{
	if (!playlist)
		return;
	drop_trial(playlist);
	show_unref(playlist->show);
	lineup_destroy(playlist->lineup);
	g_array_unref(playlist->history);
	waiters_finish(&playlist->waiters);
	g_free(playlist);
}

static struct audience audience_of(const struct playlist *playlist)
{
	return playlist->listener.audience(playlist->listener.data);
}

void playlist_recheck(struct playlist *playlist)
{
	playlist->check_again = 0;
	playlist->undecided = true;
	playlist->listener.wake(playlist->listener.data);
}

static bool is_scheduled(const struct playlist *playlist, const struct show *show, int index)
{
	return hours_allow(playlist->hours, show_scene(show, index));
}

static int on_screen(const struct playlist *playlist)
{
	const struct scene *current = stage_current(playlist->stage);
	return current && current->show == playlist->show && current->state != LAYER_FAILED
		       ? current->index
		       : -1;
}

/* The scene of that show which plays until a touch, if one does at present; else -1. */
static int attracting_scene(const struct playlist *playlist, const struct show *show)
{
	return audience_of(playlist).attracting && show_attract_scene(playlist->show) >= 0
		       ? show_attract_scene(show)
		       : -1;
}

/* Where a show that is left alone belongs. */
static int resting_place(const struct playlist *playlist)
{
	int attracting = attracting_scene(playlist, playlist->show);
	return attracting >= 0 ? attracting : playlist->home;
}

/* How many scenes from there on cannot play at present. */
static int count_passed_over(const struct playlist *playlist)
{
	int length = show_length(playlist->show), from = resting_place(playlist);
	int first = lineup_seek(playlist->lineup, from, 1);
	return first < 0 ? length : (first - from + length) % length;
}

static void cue(struct playlist *playlist, int index, struct cue how)
{
	const struct show *trial = playlist->trial.show;
	playlist->position = index;
	if (!trial) {
		playlist->cue = how;
		stage_cue(playlist->stage, playlist->show, index, how.transition);
		return;
	}
	/* The show on trial keeps its place, and goes to that scene if it has it. But an edit can
	 * only be tested by its own scene. */
	playlist->trial.diverted = playlist->trial.edited >= 0;
	index = playlist->trial.diverted ? -1 : show_same_scene(trial, playlist->show, index);
	if (index >= 0 && index != stage_incoming(playlist->stage)->index &&
	    is_scheduled(playlist, trial, index))
		stage_cue(playlist->stage, trial, index, playlist->cue.transition);
}

static void adopt_trial(struct playlist *playlist)
{
	struct trial trial = playlist->trial;
	const struct show *before = playlist->show;
	bool fresh = !before || before->edition != trial.show->edition;
	if (!fresh && g_str_equal(before->folder, trial.show->folder))
		lineup_inherit(trial.lineup, playlist->lineup, trial.edited);
	else if (trial.is_changed && before)
		crash_guard_forget(playlist->guard);
	lineup_suspect(trial.lineup, playlist->guard);
	lineup_destroy(playlist->lineup);
	playlist->lineup = trial.lineup;
	playlist->show = trial.show;
	playlist->trial = (struct trial){0};
	stage_follow(playlist->stage, trial.show);
	if (fresh) {
		int position = show_same_scene(trial.show, before, playlist->position);
		int home = playlist->home ? show_same_scene(trial.show, before, playlist->home) : 0;
		playlist->position = MAX(position, 0);
		playlist->home = MAX(home, 0);
		playlist_forget_history(playlist);
		playlist->listener.adopted(playlist->listener.data, before);
	}
	show_unref(before);
	playlist_recheck(playlist);
}

/* Cues the first of the trial's scenes that may play, from this one on. */
static bool try_from(struct playlist *playlist, int index)
{
	struct trial *trial = &playlist->trial;
	if (trial->tries_left-- == 0 || (index = lineup_seek(trial->lineup, MAX(index, 0), 1)) < 0)
		return false;
	stage_cue(playlist->stage, trial->show, index, playlist->cue.transition);
	return true;
}

static bool begin_trial(struct playlist *playlist, struct proposal proposal)
{
	const struct show *show = proposal.show, *old = playlist->show;
	if (old && old->edition == show->edition) {
		if (proposal.edited < 0 ||
		    stage_set(playlist->stage, old, proposal.edited, proposal.key, proposal.text))
			return false;
		if (!stage_incoming(playlist->stage))
			playlist->cue = (struct cue){TRANSITION_NONE};
		waiters_overtake(&playlist->waiters, show_scene(show, proposal.edited)->name);
		stage_cue(playlist->stage, show, proposal.edited, playlist->cue.transition);
		return true;
	}
	stage_drop_cue(playlist->stage);
	if (!scene_is_drawable(stage_current(playlist->stage)) || show->errors->len > 0)
		return false;
	playlist->cue = (struct cue){show_transition(show) == TRANSITION_NONE ? TRANSITION_NONE
									      : TRANSITION_FADE};
	int attracting = attracting_scene(playlist, show);
	return try_from(playlist, attracting >= 0 ? attracting
						  : show_same_scene(show, old, playlist->position));
}

void playlist_propose(struct playlist *playlist, struct proposal proposal, struct completion taken)
{
	/* In a bare folder a bad file is only skipped, so any one that plays will do. */
	playlist->trial =
		(struct trial){show_ref(proposal.show), taken,
			       lineup_create(proposal.show, playlist->time, playlist->hours),
			       proposal.edited, proposal.is_changed};
	if (proposal.edited < 0)
		playlist->trial.tries_left = proposal.show->file ? 1 : show_length(proposal.show);
	if (begin_trial(playlist, proposal))
		return;
	adopt_trial(playlist);
	complete(taken, NULL);
}

void playlist_withdraw(struct playlist *playlist)
{
	drop_trial(playlist);
	stage_drop_cue(playlist->stage);
	playlist->undecided = true;
	/* What was on its way before the trial still is. */
	if (on_screen(playlist) >= 0 && on_screen(playlist) != playlist->position)
		cue(playlist, playlist->position, (struct cue){show_transition(playlist->show)});
}

void playlist_restart(struct playlist *playlist, enum restart where)
{
	const struct scene *current = stage_current(playlist->stage);
	int index = playlist->home;
	if (where == RESTART_ATTRACT)
		index = MAX(show_attract_scene(playlist->show), 0);
	else if (where == RESTART_ONWARD && current && current->state == LAYER_FINISHED &&
		 playlist->cue.automatic)
		index = current->index + 1;
	else if (where == RESTART_HERE ||
		 (where == RESTART_ONWARD && scene_is_drawable(current) && scene_duration(current)))
		index = playlist->position;
	enum transition_kind transition = show_transition(playlist->show);
	if (where == RESTART_HERE)
		transition = TRANSITION_NONE;
	else if (transition == TRANSITION_SHEETS && current && current->index == index)
		transition = TRANSITION_FADE;
	if ((index = lineup_seek(playlist->lineup, index, 1)) >= 0)
		cue(playlist, index, (struct cue){transition, 1});
}

void playlist_renew_turn(struct playlist *playlist)
{
	playlist->arrived = timebase_present(playlist->time);
}

void playlist_stay(struct playlist *playlist)
{
	if (on_screen(playlist) < 0)
		return;
	if (playlist->trial.show)
		cue(playlist, on_screen(playlist), playlist->cue);
	else
		stage_drop_cue(playlist->stage);
	playlist->position = on_screen(playlist);
	playlist_renew_turn(playlist);
}

void playlist_forget_history(struct playlist *playlist)
{
	g_array_set_size(playlist->history, 0);
}

static void remember_for_back(struct playlist *playlist)
{
	const struct scene *scene = stage_current(playlist->stage);
	const struct layer *own = &scene->layers[0];
	struct departure departure = {scene->index,
				      own->type->bookmark ? own->type->bookmark(own->self) : NULL};
	if (playlist->history->len == HISTORY_LENGTH)
		g_array_remove_index(playlist->history, 0);
	g_array_append_val(playlist->history, departure);
}

static bool may_visit(const struct playlist *playlist, int index, struct error *error)
{
	const char *name = show_scene(playlist->show, index)->name;
	if (!is_scheduled(playlist, playlist->show, index))
		return error_set(error, "the scene \"%s\" is not scheduled to play now", name);
	return !crash_guard_suspects(playlist->guard, name) ||
	       error_set(error, "the scene \"%s\" is set aside: it took the player down twice",
			 name);
}

/* With `back`, the place that the visitor left there. */
static bool visit(struct playlist *playlist, int index, int direction, const struct departure *back,
		  struct completion shown, struct error *error)
{
	if (!may_visit(playlist, index, error))
		return false;
	const struct scene *incoming = stage_incoming(playlist->stage);
	if (incoming && incoming->show == playlist->show && incoming->index == index) {
		playlist->cue.automatic = false;
		playlist->cue.direction = direction;
	} else if (index == on_screen(playlist)) {
		playlist_stay(playlist);
	} else {
		if (!back && on_screen(playlist) >= 0)
			remember_for_back(playlist);
		cue(playlist, index, (struct cue){show_transition(playlist->show), direction});
		if (back && back->bookmark && !playlist->trial.show)
			stage_resume(playlist->stage, back->bookmark);
	}
	if (shown.done)
		waiters_overtake(&playlist->waiters, show_scene(playlist->show, index)->name);
	waiters_add(&playlist->waiters, shown,
		    direction ? NULL : show_scene(playlist->show, index)->name, false);
	playlist->listener.wake(playlist->listener.data);
	return true;
}

bool playlist_go_to(struct playlist *playlist, struct destination destination,
		    struct completion shown, struct error *error)
{
	const char *name = destination.name;
	int index = destination.is_direction ? -1 : show_find(playlist->show, name, error);
	if (index >= 0 || !show_is_direction(name))
		return index >= 0 && visit(playlist, index, 0, NULL, shown, error);
	GArray *history = playlist->history;
	if (spelling_same(name, "back") && history->len > 0) {
		const struct departure *back =
			&g_array_index(history, struct departure, history->len - 1);
		bool gone = visit(playlist, back->index, 0, back, shown, error);
		g_array_set_size(history, history->len - 1);
		return gone;
	}
	int direction = spelling_same(name, "previous") ? -1 : 1;
	bool step = direction < 0 || spelling_same(name, "next");
	index = lineup_seek(playlist->lineup,
			    step ? playlist->position + direction : playlist->home, direction);
	return index >= 0 ? visit(playlist, index, direction, NULL, shown, error)
			  : error_set(error, "no scene can play");
}

void playlist_ask(struct playlist *playlist, struct destination destination)
{
	g_strlcpy(playlist->asked, destination.name, sizeof playlist->asked);
	playlist->asked_direction = destination.is_direction;
	playlist->listener.wake(playlist->listener.data);
}

void playlist_await(struct playlist *playlist, struct completion shown)
{
	waiters_add(&playlist->waiters, shown, NULL, on_screen(playlist) >= 0);
	playlist->listener.wake(playlist->listener.data);
}

void playlist_answer(struct playlist *playlist)
{
	bool decided = !playlist->undecided && !stage_incoming(playlist->stage);
	if (stage_is_still(playlist->stage))
		waiters_release(&playlist->waiters, decided || !stage_is_open(playlist->stage));
}

void playlist_set_home(struct playlist *playlist, int index)
{
	playlist->home = playlist->position = index < 0 ? playlist->position : index;
}

void playlist_pin(struct playlist *playlist, int index)
{
	playlist->pinned = true;
	cue(playlist, index, (struct cue){TRANSITION_NONE});
}

static void show_cause(struct playlist *playlist, const char *cause)
{
	playlist->empty = cause != NULL;
	playlist->listener.notice(playlist->listener.data, cause);
}

void playlist_warned(struct playlist *playlist, const struct scene *scene)
{
	/* Those of a show on trial count if it is taken. */
	if (scene->show == playlist->show)
		lineup_warn(playlist->lineup, scene->index, scene->warnings);
}

void playlist_arrived(struct playlist *playlist, const struct scene *scene)
{
	struct completion taken = playlist->trial.taken;
	int onward = playlist->trial.diverted ? playlist->position : scene->index;
	if (playlist->trial.show)
		adopt_trial(playlist);
	playlist->position = scene->index;
	playlist->arrived = playlist->time->now;
	playlist->check_again = 0;
	lineup_recover(playlist->lineup, scene->index);
	playlist_warned(playlist, scene);
	show_cause(playlist, NULL);
	if (onward == scene->index)
		waiters_land(&playlist->waiters);
	else
		cue(playlist, onward, (struct cue){show_transition(playlist->show)});
	complete(taken, NULL);
}

static void fail_trial(struct playlist *playlist, const struct scene *scene)
{
	struct completion taken = playlist->trial.taken;
	if (playlist->trial.tries_left > 0)
		lineup_fail(playlist->trial.lineup, scene->index, scene->problem.text);
	if (try_from(playlist, scene->index))
		return;
	playlist_withdraw(playlist);
	complete(taken, scene->problem.text);
}

void playlist_failed(struct playlist *playlist, const struct scene *scene)
{
	playlist_recheck(playlist);
	if (scene->show == playlist->trial.show)
		fail_trial(playlist, scene);
	if (scene->show != playlist->show)
		return;
	lineup_fail(playlist->lineup, scene->index, scene->problem.text);
	playlist->passed_over = MAX(playlist->passed_over, count_passed_over(playlist));
	waiters_fail(&playlist->waiters, scene->name, scene->problem.text);
	if (stage_incoming(playlist->stage))
		return;

	struct cue how = playlist->cue;
	if (scene == stage_current(playlist->stage))
		how.direction = 1;
	int next =
		how.direction && !playlist->pinned
			? lineup_seek(playlist->lineup, scene->index + how.direction, how.direction)
			: -1;
	if (next >= 0 && next != on_screen(playlist))
		cue(playlist, next, how);
	else
		playlist_stay(playlist);
}

/* A scene with no end to its turn gives way once one that it stood in for can play again. */
static bool give_way(struct playlist *playlist, int64_t end)
{
	int before = playlist->passed_over;
	playlist->passed_over = count_passed_over(playlist);
	if (end != NEVER || playlist->passed_over >= before)
		return false;
	int index = (resting_place(playlist) + playlist->passed_over) % show_length(playlist->show);
	if (index != on_screen(playlist))
		cue(playlist, index, (struct cue){show_transition(playlist->show), 0, true});
	return index != on_screen(playlist);
}

/* Gives when to look again. */
static int64_t move_on(struct playlist *playlist, const struct scene *current)
{
	struct audience audience = audience_of(playlist);
	const struct show *show = playlist->show;
	bool scheduled = is_scheduled(playlist, show, current->index);
	int64_t now = playlist->time->now,
		end = turn_end(current, playlist->arrived, scheduled, audience);
	if (!audience.present && !audience.operating && give_way(playlist, end))
		return NEVER;
	int attracting = attracting_scene(playlist, show);
	int next = end == NEVER ? -1
				: lineup_seek(playlist->lineup,
					      attracting >= 0 ? attracting : current->index + 1, 1);
	/* A clip that only ends to make way for others must not freeze when they cannot play. */
	bool alone = current->state == LAYER_FINISHED && show_length(show) > 1;
	if (next < 0 || (next == current->index && !alone && !audience.demonstration)) {
		stage_preload(playlist->stage, show, -1);
		if (!scheduled && now >= end)
			stage_clear(playlist->stage);
		return end > now ? end : NEVER;
	}
	if (now >= end) {
		cue(playlist, next,
		    (struct cue){next == current->index ? TRANSITION_FADE : show_transition(show),
				 1, true});
		return NEVER;
	}
	if (playlist->time->virtual || next == current->index)
		return end;
	if (now < playlist->arrived + PRELOAD_AFTER)
		return MIN(end, playlist->arrived + PRELOAD_AFTER);
	stage_preload(playlist->stage, show, next);
	return end;
}

static void have_nothing_to_play(struct playlist *playlist)
{
	const char *cause = playlist_fault(playlist);
	playlist->undecided = cause && playlist->listener.stranded(playlist->listener.data, cause);
	if (playlist->undecided)
		playlist->position = playlist->home;
	/* An earlier show's scene is better than a fault, but must not outstay a schedule. */
	const struct scene *current = stage_current(playlist->stage);
	if (playlist->undecided || (cause && scene_is_drawable(current) &&
				    is_scheduled(playlist, current->show, current->index)))
		return;
	stage_clear(playlist->stage);
	show_cause(playlist, cause ? cause : "Nothing is scheduled to play at this time.");
}

bool playlist_holds(const struct playlist *playlist)
{
	return playlist->cue.automatic && audience_of(playlist).held_until > playlist->time->now;
}

int64_t playlist_update(struct playlist *playlist, bool lit)
{
	struct stage *stage = playlist->stage;
	struct destination asked = {playlist->asked, playlist->asked_direction};
	struct error error;
	if (*asked.name && !playlist_go_to(playlist, asked, (struct completion){0}, &error))
		log_info("%s", error.text);
	playlist->asked[0] = '\0';
	playlist->undecided = false;
	if (stage_incoming(stage))
		return playlist_holds(playlist) ? audience_of(playlist).held_until : NEVER;

	int64_t wake = on_screen(playlist) >= 0 && !playlist->pinned && lit
			       ? move_on(playlist, stage_current(stage))
			       : NEVER;
	if (on_screen(playlist) < 0 && !stage_incoming(stage)) {
		int index = lineup_seek(playlist->lineup, playlist->position, 1);
		if (index >= 0 && (!playlist->pinned || index == playlist->position))
			cue(playlist, index, (struct cue){TRANSITION_FADE, 1});
		else
			have_nothing_to_play(playlist);
	}
	if (playlist->time->now >= playlist->check_again)
		playlist->check_again = lineup_next_change(playlist->lineup);
	return MIN(wake, playlist->check_again);
}

const struct show *playlist_show(const struct playlist *playlist)
{
	return playlist->show;
}

int playlist_position(const struct playlist *playlist)
{
	return playlist->position;
}

bool playlist_is_empty(const struct playlist *playlist)
{
	return playlist->empty;
}

bool playlist_is_pinned(const struct playlist *playlist)
{
	return playlist->pinned;
}

bool playlist_is_unchosen(const struct playlist *playlist, int64_t last_visit)
{
	return playlist->cue.automatic && last_visit <= playlist->arrived;
}

const char *playlist_fault(const struct playlist *playlist)
{
	return lineup_fault(playlist->lineup);
}

void playlist_list_problems(const struct playlist *playlist, GPtrArray *problems)
{
	lineup_list_problems(playlist->lineup, problems);
}
