/* A new show, or an edit, is taken only once a scene of it has loaded. */
#include "stage/playlist-state.h"
#include "stage/waiters.h"

void trial_drop(struct playlist *playlist)
{
	show_unref(playlist->trial.show);
	lineup_destroy(playlist->trial.lineup);
	playlist->trial = (struct trial){0};
}

void trial_adopt(struct playlist *playlist)
{
	struct trial trial = playlist->trial;
	const struct show *before = playlist->show;
	bool fresh = !before || before->edition != trial.show->edition;
	if (!fresh && g_str_equal(before->folder, trial.show->folder))
		lineup_inherit(trial.lineup, playlist->lineup, trial.edited, trial.edits_all);
	else if (trial.is_changed && before)
		crash_guard_forget(playlist->guard);
	lineup_suspect(trial.lineup, playlist->guard);
	lineup_destroy(playlist->lineup);
	playlist->lineup = trial.lineup;
	playlist->show = trial.show;
	playlist->trial = (struct trial){0};
	stage_follow(playlist->stage, trial.show);
	/* What the change has not mended is still so. */
	const struct scene *current = stage_current(playlist->stage);
	for (int i = 0; !fresh && current && i < current->part_count; i++)
		if (!current->parts[i].zone->outdated)
			playlist_warned(playlist, current->parts[i].zone);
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
	/* An edit to a price list should not start the clip beside it again. */
	(show_zone_count(trial->show, index) > 0 ? stage_renew : stage_cue)(
		playlist->stage, trial->show, index, playlist->cue.transition);
	return true;
}

/* The scene that is on the screen or on its way. */
static const struct scene *latest_scene(const struct playlist *playlist)
{
	const struct scene *scene =
		stage_incoming(playlist->stage) ?: stage_current(playlist->stage);
	return scene && scene->show == playlist->show ? scene : NULL;
}

static void renew(struct playlist *playlist, const struct show *show, int index)
{
	if (!stage_incoming(playlist->stage))
		playlist->cue = (struct cue){TRANSITION_NONE};
	stage_renew(playlist->stage, show, index, playlist->cue.transition);
}

static bool test_edit(struct playlist *playlist, struct proposal proposal)
{
	const struct scene *scene = latest_scene(playlist);
	if (proposal.edited < 0)
		return false;
	stage_forget_key(playlist->stage, proposal.edited, proposal.key);
	if (!scene || scene_can_follow(scene, proposal.show))
		return false;
	waiters_overtake(&playlist->waiters, scene->name);
	renew(playlist, proposal.show, scene->index);
	return true;
}

static bool begin_trial(struct playlist *playlist, struct proposal proposal)
{
	const struct show *show = proposal.show, *old = playlist->show;
	if (old && old->edition == show->edition)
		return test_edit(playlist, proposal);
	stage_drop_cue(playlist->stage);
	if (!scene_is_drawable(stage_current(playlist->stage)) || show->errors->len > 0 ||
	    playlist->previewing)
		return false;
	playlist->cue = (struct cue){show_transition(show) == TRANSITION_NONE ? TRANSITION_NONE
									      : TRANSITION_FADE};
	int attracting = playlist_attracting_scene(playlist, show);
	return try_from(playlist, attracting >= 0 ? attracting
						  : show_same_scene(show, old, playlist->position));
}

void playlist_propose(struct playlist *playlist, struct proposal proposal, struct completion taken)
{
	const struct show *old = playlist->show;
	/* A visitor's language outlasts a reload. */
	proposal.show = old && old->edition != proposal.show->edition
				? show_in_language(proposal.show, old->chosen)
				: show_ref(proposal.show);
	/* In a bare folder a bad file is only skipped, so any one that plays will do. */
	playlist->trial = (struct trial){
		proposal.show, taken, lineup_create(proposal.show, playlist->time, playlist->hours),
		proposal.edited, proposal.is_changed};
	playlist->trial.edits_all = proposal.edited < 0 && proposal.key;
	if (proposal.edited < 0)
		playlist->trial.tries_left = proposal.show->file ? 1 : show_length(proposal.show);
	if (begin_trial(playlist, proposal))
		return;
	bool fresh = old && old->edition != proposal.show->edition;
	trial_adopt(playlist);
	/* What the edit has not touched carries on. */
	if (fresh && playlist->previewing && show_length(playlist->show) > 0 &&
	    lineup_allows(playlist->lineup, playlist->position))
		renew(playlist, playlist->show, playlist->position);
	complete(taken, NULL);
}

void playlist_withdraw(struct playlist *playlist)
{
	trial_drop(playlist);
	stage_drop_cue(playlist->stage);
	playlist->undecided = true;
	/* What was on its way before the trial still is. */
	if (playlist_on_screen(playlist) >= 0 && playlist_on_screen(playlist) != playlist->position)
		playlist_cue(playlist, playlist->position,
			     (struct cue){show_transition(playlist->show)});
}

void trial_fail(struct playlist *playlist, const struct scene *scene)
{
	struct completion taken = playlist->trial.taken;
	if (playlist->trial.tries_left > 0)
		lineup_fail(playlist->trial.lineup, scene->index, scene->problem.text);
	if (try_from(playlist, scene->index))
		return;
	playlist_withdraw(playlist);
	complete(taken, scene->problem.text);
}

void trial_catch_up(struct playlist *playlist)
{
	if (playlist->trial.show)
		return;
	if (playlist->translating && playlist->language != playlist->show->chosen) {
		const struct show *show = show_in_language(playlist->show, playlist->language);
		playlist_propose(playlist, (struct proposal){show, -1}, (struct completion){0});
		show_unref(show);
	}
	playlist->translating = false;
	const struct scene *scene = latest_scene(playlist);
	if (scene && scene->outdated && scene->sum.state != LAYER_FAILED &&
	    lineup_allows(playlist->lineup, scene->index))
		renew(playlist, playlist->show, scene->index);
}
