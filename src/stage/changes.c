#include "stage/changes.h"

#include "base/alarm.h"

struct turn {
	struct changes *changes;
	uint64_t id;
	struct change change;
	bool sets_key;
};

struct changes {
	struct playlist *playlist;
	sd_event_source *alarm;
	GQueue turns, swapped; /* the latter wait for the screen */
	bool testing;          /* the first of them is with the playlist */
	uint64_t submitted, latest;
	bool has_set;
	unsigned set_edition; /* of the show in which a key was last set */
};

static void turn_destroy(void *data)
{
	struct turn *turn = data;
	if (turn->change.release)
		turn->change.release(turn->change.data);
	g_free(turn);
}

static void on_shown(void *data, const char *failure)
{
	struct turn *turn = data;
	const struct playlist *playlist = turn->changes->playlist;
	if (!failure && turn->change.must_play && playlist_is_empty(playlist))
		failure = playlist_fault(playlist);
	g_queue_remove(&turn->changes->swapped, turn);
	complete((struct completion){turn->change.done, turn->change.data}, failure);
	turn_destroy(turn);
}

static void end_turn(struct changes *changes, const char *failure)
{
	struct turn *turn = g_queue_peek_head(&changes->turns);
	const struct change *change = &turn->change;
	alarm_set(changes->alarm, 0);
	bool again = change->swapped && change->swapped(change->data, failure);
	changes->testing = false;
	if (again)
		return;
	g_queue_push_tail(&changes->swapped, g_queue_pop_head(&changes->turns));
	playlist_recheck(changes->playlist);
	if (failure)
		on_shown(turn, failure);
	else
		playlist_await(changes->playlist, (struct completion){on_shown, turn});
}

static void on_tested(void *data, const char *failure)
{
	struct changes *changes = data;
	const struct turn *turn = g_queue_peek_head(&changes->turns);
	if (!failure)
		changes->latest = turn->id;
	if (!failure && turn->sets_key) {
		changes->has_set = true;
		changes->set_edition = playlist_show(changes->playlist)->edition;
	}
	end_turn(changes, failure);
}

void changes_run(struct changes *changes)
{
	for (struct turn *turn; !changes->testing && (turn = g_queue_peek_head(&changes->turns));) {
		struct proposal proposal = {.edited = -1};
		struct error error;
		bool built = turn->change.build(turn->change.data, playlist_show(changes->playlist),
						&proposal, &error);
		changes->testing = true;
		turn->sets_key = proposal.key;
		if (built && proposal.show)
			playlist_propose(changes->playlist, proposal,
					 (struct completion){on_tested, changes});
		else
			end_turn(changes, built ? NULL : error.text);
		show_unref(proposal.show);
	}
}

static int on_alarm(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED, void *data)
{
	changes_run(data);
	return 0;
}

struct changes *changes_create(sd_event *loop, struct playlist *playlist)
{
	struct changes *changes = g_new(struct changes, 1);
	*changes = (struct changes){playlist, alarm_create(loop, on_alarm, changes)};
	return changes;
}

void changes_destroy(struct changes *changes)
{
	if (!changes)
		return;
	sd_event_source_disable_unref(changes->alarm);
	g_queue_clear_full(&changes->turns, turn_destroy);
	g_queue_clear_full(&changes->swapped, turn_destroy);
	g_free(changes);
}

void changes_submit(struct changes *changes, struct change change)
{
	const struct turn *last = g_queue_peek_tail(&changes->turns);
	if (change.yields && last && last->change.yields) {
		if (changes->testing && changes->turns.length == 1) {
			playlist_withdraw(changes->playlist);
			changes->testing = false;
		}
		turn_destroy(g_queue_pop_tail(&changes->turns));
	}
	struct turn turn = {changes, ++changes->submitted, change};
	g_queue_push_tail(&changes->turns, g_memdup2(&turn, sizeof turn));
	alarm_set(changes->alarm, 0);
}

uint64_t changes_latest(const struct changes *changes)
{
	return changes->latest;
}

bool changes_are_unsaved(const struct changes *changes)
{
	return changes->has_set &&
	       changes->set_edition == playlist_show(changes->playlist)->edition;
}
