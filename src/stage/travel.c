/* Goes where visitors and operators ask, and remembers the way back. */
#include "base/log.h"
#include "show/target.h"
#include "stage/playlist-state.h"
#include "stage/waiters.h"

enum { HISTORY_LENGTH = 16 };

void playlist_forget_history(struct playlist *playlist)
{
	g_array_set_size(playlist->history, 0);
}

static void remember_for_back(struct playlist *playlist)
{
	const struct scene *scene = stage_current(playlist->stage);
	struct departure departure = {scene->index, zone_bookmark(scene_own(scene))};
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
	} else if (index == playlist_on_screen(playlist)) {
		playlist_stay(playlist);
	} else {
		if (!back && playlist_on_screen(playlist) >= 0)
			remember_for_back(playlist);
		playlist_cue(playlist, index,
			     (struct cue){show_transition(playlist->show), direction});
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

void playlist_set_language(struct playlist *playlist, const char *language)
{
	playlist->language = language;
	playlist->translating = true;
	playlist_recheck(playlist);
}

static bool step(struct playlist *playlist, struct target target, struct completion shown,
		 struct error *error)
{
	GArray *history = playlist->history;
	if (target.kind == TARGET_BACK && history->len > 0) {
		const struct departure *back =
			&g_array_index(history, struct departure, history->len - 1);
		bool gone = visit(playlist, back->index, 0, back, shown, error);
		g_array_set_size(history, history->len - 1);
		return gone;
	}
	int direction = target.kind == TARGET_PREVIOUS ? -1 : 1;
	bool neighbour = target.kind == TARGET_PREVIOUS || target.kind == TARGET_NEXT;
	int index =
		lineup_seek(playlist->lineup,
			    neighbour ? playlist->position + direction : playlist->home, direction);
	return index >= 0 ? visit(playlist, index, direction, NULL, shown, error)
			  : error_set(error, "no scene can play");
}

bool playlist_go_to(struct playlist *playlist, struct destination destination,
		    struct completion shown, struct error *error)
{
	struct target target = (destination.by == ASKED_AS_STEP ? target_of_word : target_find)(
		playlist->show, destination.name, error);
	if (destination.by == ASKED_BY_BUTTON && target.kind == TARGET_SCENE &&
	    target.scene == playlist_on_screen(playlist) && !stage_incoming(playlist->stage))
		target.kind = TARGET_RESET;
	switch (target.kind) {
	case TARGET_NONE:
		return false;
	case TARGET_SCENE:
		return visit(playlist, target.scene, 0, NULL, shown, error);
	case TARGET_LANGUAGE:
		playlist_set_language(playlist, target.language);
		break;
	case TARGET_RESET:
		playlist_restart(playlist, RESTART_CLEAN);
		break;
	default:
		return step(playlist, target, shown, error);
	}
	waiters_add(&playlist->waiters, shown, NULL, false);
	playlist->listener.wake(playlist->listener.data);
	return true;
}

void playlist_ask(struct playlist *playlist, struct destination destination)
{
	g_strlcpy(playlist->asked, destination.name, sizeof playlist->asked);
	playlist->asked_by = destination.by;
	playlist->listener.wake(playlist->listener.data);
}

void travel_as_asked(struct playlist *playlist)
{
	struct error error;
	if (!*playlist->asked)
		return;
	/* As at the end of a film. Two that lead to each other must not hold off the idle reset. */
	bool unchosen = playlist->asked_by == ASKED_BY_BUTTON &&
			playlist->listener.audience(playlist->listener.data).last_visit <
				playlist->time->now - SECOND;
	bool overruled = unchosen && (playlist->pinned || stage_incoming(playlist->stage));
	if (!overruled &&
	    !playlist_go_to(playlist, (struct destination){playlist->asked, playlist->asked_by},
			    (struct completion){0}, &error))
		log_info("%s", error.text);
	playlist->cue.automatic |= unchosen && !overruled && stage_incoming(playlist->stage);
	playlist->asked[0] = '\0';
}
