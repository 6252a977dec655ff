#include "stage/playlist-state.h"

#include "base/problems.h"
#include "stage/waiters.h"

#define PRELOAD_AFTER (700 * MILLISECOND)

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

void playlist_destroy(struct playlist *playlist)
{
	if (!playlist)
		return;
	trial_drop(playlist);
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

int playlist_on_screen(const struct playlist *playlist)
{
	const struct scene *current = stage_current(playlist->stage);
	return current && current->show == playlist->show && current->sum.state != LAYER_FAILED
		       ? current->index
		       : -1;
}

int playlist_attracting_scene(const struct playlist *playlist, const struct show *show)
{
	return audience_of(playlist).attracting && show_attract_scene(playlist->show) >= 0
		       ? show_attract_scene(show)
		       : -1;
}

/* Where a show that is left alone belongs. */
static int resting_place(const struct playlist *playlist)
{
	int attracting = playlist_attracting_scene(playlist, playlist->show);
	return attracting >= 0 ? attracting : playlist->home;
}

/* How many scenes from there on cannot play at present. */
static int count_passed_over(const struct playlist *playlist)
{
	int length = show_length(playlist->show), from = resting_place(playlist);
	int first = lineup_seek(playlist->lineup, from, 1);
	return first < 0 ? length : (first - from + length) % length;
}

void playlist_cue(struct playlist *playlist, int index, struct cue how)
{
	const struct show *trial = playlist->trial.show;
	playlist->position = index;
	if (playlist->previewing)
		how.transition = TRANSITION_NONE;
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

void playlist_restart(struct playlist *playlist, enum restart where)
{
	const struct scene *current = stage_current(playlist->stage);
	int index = playlist->home;
	if (where == RESTART_ATTRACT)
		index = MAX(show_attract_scene(playlist->show), 0);
	else if (where == RESTART_ONWARD && current && current->sum.state == LAYER_FINISHED &&
		 playlist->cue.automatic)
		index = current->index + 1;
	else if (where == RESTART_HERE || where == RESTART_CLEAN ||
		 (where == RESTART_ONWARD && scene_is_drawable(current) && scene_duration(current)))
		index = playlist->position;
	enum transition_kind transition = show_transition(playlist->show);
	if (where == RESTART_HERE)
		transition = TRANSITION_NONE;
	else if (transition == TRANSITION_SHEETS && current && current->index == index)
		transition = TRANSITION_FADE;
	if ((index = lineup_seek(playlist->lineup, index, 1)) >= 0)
		playlist_cue(playlist, index, (struct cue){transition, 1});
}

void playlist_renew_turn(struct playlist *playlist)
{
	playlist->arrived = timebase_present(playlist->time);
}

void playlist_stay(struct playlist *playlist)
{
	if (playlist_on_screen(playlist) < 0)
		return;
	if (playlist->trial.show)
		playlist_cue(playlist, playlist_on_screen(playlist), playlist->cue);
	else
		stage_drop_cue(playlist->stage);
	playlist->position = playlist_on_screen(playlist);
	playlist_renew_turn(playlist);
}

void playlist_await(struct playlist *playlist, struct completion shown)
{
	/* An outdated scene is about to be replaced, unless a hold puts that off. */
	bool landed = playlist_on_screen(playlist) >= 0 &&
		      (!stage_current(playlist->stage)->outdated || playlist_holds(playlist));
	waiters_add(&playlist->waiters, shown, NULL, landed);
	playlist->listener.wake(playlist->listener.data);
}

void playlist_answer(struct playlist *playlist)
{
	bool decided = !playlist->undecided && !stage_incoming(playlist->stage);
	if (playlist->waiters.length > 0 && stage_is_still(playlist->stage))
		waiters_release(&playlist->waiters, decided || !stage_is_open(playlist->stage));
}

void playlist_set_home(struct playlist *playlist, int index)
{
	playlist->home = playlist->position = MAX(index, 0);
}

void playlist_pin(struct playlist *playlist, int index)
{
	playlist->pinned = true;
	playlist_cue(playlist, index, (struct cue){TRANSITION_NONE});
}

void playlist_preview(struct playlist *playlist)
{
	playlist->pinned = playlist->previewing = true;
}

static void show_cause(struct playlist *playlist, const char *cause)
{
	playlist->empty = cause != NULL;
	playlist->listener.notice(playlist->listener.data, cause);
}

void playlist_arrived(struct playlist *playlist, const struct scene *scene)
{
	struct completion taken = playlist->trial.taken;
	int onward = playlist->trial.diverted ? playlist->position : scene->index;
	if (playlist->trial.show)
		trial_adopt(playlist);
	playlist->position = scene->index;
	playlist->arrived = playlist->time->now;
	playlist->check_again = 0;
	lineup_recover(playlist->lineup, scene->index);
	for (int i = 0; i < scene->part_count; i++)
		playlist_warned(playlist, scene->parts[i].zone);
	show_cause(playlist, NULL);
	if (onward == scene->index)
		waiters_land(&playlist->waiters);
	else
		playlist_cue(playlist, onward, (struct cue){show_transition(playlist->show)});
	complete(taken, NULL);
}

void playlist_failed(struct playlist *playlist, const struct scene *scene)
{
	playlist_recheck(playlist);
	if (scene->show == playlist->trial.show)
		trial_fail(playlist, scene);
	if (scene->show != playlist->show)
		return;
	lineup_fail(playlist->lineup, scene->index, scene->problem.text);
	playlist->passed_over = MAX(playlist->passed_over, count_passed_over(playlist));
	waiters_fail(&playlist->waiters, scene->name, scene->problem.text);
	if (stage_incoming(playlist->stage))
		return;
	if (playlist->previewing) {
		stage_clear(playlist->stage);
		return;
	}

	struct cue how = playlist->cue;
	if (scene == stage_current(playlist->stage))
		how.direction = 1;
	int next =
		how.direction && !playlist->pinned
			? lineup_seek(playlist->lineup, scene->index + how.direction, how.direction)
			: -1;
	if (next >= 0 && next != playlist_on_screen(playlist))
		playlist_cue(playlist, next, how);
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
	if (index != playlist_on_screen(playlist))
		playlist_cue(playlist, index,
			     (struct cue){show_transition(playlist->show), 0, true});
	return index != playlist_on_screen(playlist);
}

/* Gives when to look again. */
static int64_t move_on(struct playlist *playlist, const struct scene *current)
{
	struct audience audience = audience_of(playlist);
	const struct show *show = playlist->show;
	bool scheduled = is_scheduled(playlist, show, current->index);
	int64_t now = playlist->time->now,
		end = turn_end(current, playlist->arrived, scheduled, audience);
	if (!audience.present && !audience.operating && audience.held_until <= now &&
	    give_way(playlist, end))
		return NEVER;
	int attracting = playlist_attracting_scene(playlist, show);
	int next = end == NEVER ? -1
				: lineup_seek(playlist->lineup,
					      attracting >= 0 ? attracting : current->index + 1, 1);
	/* A clip that only ends to make way for others must not freeze when they cannot play. */
	bool alone = current->sum.state == LAYER_FINISHED && show_length(show) > 1;
	if (next < 0 || (next == current->index && !alone && !audience.demonstration)) {
		stage_preload(playlist->stage, show, -1);
		if (!scheduled && now >= end)
			stage_clear(playlist->stage);
		return end > now ? end : NEVER;
	}
	if (now >= end) {
		playlist_cue(playlist, next,
			     (struct cue){next == current->index ? TRANSITION_FADE
								 : show_transition(show),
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
	if (playlist->undecided || (cause && !playlist->previewing && scene_is_drawable(current) &&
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
	travel_as_asked(playlist);
	trial_catch_up(playlist);
	playlist->undecided = false;
	if (stage_incoming(stage))
		return playlist_holds(playlist) ? audience_of(playlist).held_until : NEVER;

	int64_t wake = playlist_on_screen(playlist) >= 0 && !playlist->pinned && lit
			       ? move_on(playlist, stage_current(stage))
			       : NEVER;
	if (playlist_on_screen(playlist) < 0 && !stage_incoming(stage)) {
		int index = lineup_seek(playlist->lineup, playlist->position, 1);
		if (index >= 0 && (!playlist->pinned || index == playlist->position))
			playlist_cue(playlist, index, (struct cue){TRANSITION_FADE, 1});
		else
			have_nothing_to_play(playlist);
	}
	if (playlist->time->now >= playlist->check_again) {
		playlist->check_again = lineup_next_change(playlist->lineup);
		stage_review(stage);
	}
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

void playlist_list_findings(const struct playlist *playlist, GPtrArray *errors, GPtrArray *warnings)
{
	problems_append(errors, playlist->show->errors);
	lineup_list_findings(playlist->lineup, errors, warnings);
}

void playlist_list_problems(const struct playlist *playlist, GPtrArray *problems)
{
	lineup_list_problems(playlist->lineup, problems);
}
