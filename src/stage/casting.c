/* Tells zones whether they may play, and keeps what they report. */
#include "stage/playlist-state.h"

static struct lineup *lineup_of(const struct playlist *playlist, const struct show *show)
{
	return show == playlist->show         ? playlist->lineup
	       : show == playlist->trial.show ? playlist->trial.lineup
					      : NULL;
}

static bool may_play(void *data, const struct show *show, int index)
{
	const struct playlist *playlist = data;
	const struct lineup *lineup = lineup_of(playlist, show);
	return lineup ? lineup_allows(lineup, index) : is_scheduled(playlist, show, index);
}

static const char *fault(void *data, const struct show *show, int index)
{
	const struct lineup *lineup = lineup_of(data, show);
	return lineup ? lineup_problem(lineup, index) : NULL;
}

static int home(void *data, const struct show *show)
{
	const struct playlist *playlist = data;
	const struct lineup *lineup = lineup_of(playlist, show);
	int home =
		playlist->home ? MAX(show_same_scene(show, playlist->show, playlist->home), 0) : 0;
	return lineup ? MAX(lineup_seek(lineup, home, 1), 0) : home;
}

static bool has_failed_before(const struct playlist *playlist, const struct zone *zone)
{
	int index = show_find_section(playlist->show, zone->name, NULL);
	return index >= 0 && lineup_problem(playlist->lineup, index);
}

static bool zone_settled(void *data, const struct zone *zone)
{
	struct playlist *playlist = data;
	struct lineup *lineup = lineup_of(playlist, zone->show);
	if (zone->sum.state != LAYER_FAILED) {
		if (lineup)
			lineup_recover(lineup, zone->index);
		return true;
	}
	playlist->lost_zone = true;
	/* A change that breaks a zone is refused, as one that breaks a scene is. */
	const struct trial *trial = &playlist->trial;
	if (zone->show == trial->show &&
	    (trial->edited < 0 ? !has_failed_before(playlist, zone) : trial->edited == zone->index))
		return false;
	g_autofree char *problem =
		g_strdup_printf("%s; the zone \"%s\" is left out", zone->problem.text, zone->name);
	if (lineup)
		lineup_fail(lineup, zone->index, problem);
	playlist_recheck(playlist);
	return true;
}

void playlist_warned(void *data, const struct zone *zone)
{
	const struct playlist *playlist = data;
	/* Those of a show on trial count if it is taken. */
	if (zone->show == playlist->show)
		lineup_warn(playlist->lineup, zone->index, zone->warnings);
}

static void go_to(void *playlist, const char *name)
{
	playlist_ask(playlist, (struct destination){name, ASKED_BY_BUTTON});
}

static void wake(void *data)
{
	const struct playlist *playlist = data;
	playlist->listener.wake(playlist->listener.data);
}

struct zone_listener playlist_zone_listener(struct playlist *playlist)
{
	return (struct zone_listener){go_to, playlist_warned, zone_settled, may_play, fault, home,
				      wake,  playlist};
}

bool playlist_has_lost_zone(const struct playlist *playlist)
{
	return playlist->lost_zone;
}
