#include "player/census.h"

#include "ui/overlays.h"
#include "visits/visit.h"

/* A card wears out with writes, and a power cut loses what has waited. */
#define SAVE_DELAY (10 * SECOND)
#define BETWEEN_SAVES (300 * SECOND)

struct census {
	struct census_setup parts;
	struct tally *tally;
	struct visit visit;
	unsigned knocking; /* a bit for each pointer that may be opening the service menu */
};

static int day_at(void *hours, int64_t when)
{
	return hours_day_at(hours, when);
}

static void on_count(void *tally, const char *scene, struct usage counts)
{
	tally_count(tally, scene, counts);
}

struct census *census_create(struct census_setup setup)
{
	struct census *census = g_new0(struct census, 1);
	census->parts = setup;
	census->tally = tally_create((struct tally_setup){setup.loop, setup.time, day_at,
							  setup.hours, SAVE_DELAY, BETWEEN_SAVES});
	census->visit.listener = (struct visit_listener){on_count, census->tally};
	return census;
}

void census_destroy(struct census *census)
{
	if (census)
		tally_destroy(census->tally);
	g_free(census);
}

struct tally *census_tally(const struct census *census)
{
	return census->tally;
}

static const void *service_of(const struct census *census)
{
	return stage_overlay(census->parts.stage, ROLE_SERVICE);
}

static bool is_public(const struct census *census, bool lit)
{
	return lit && !hours_why_dark(census->parts.hours) && !service_is_open(service_of(census));
}

/* A finger in a corner is counted only once it has lifted or left, without opening the menu.
 * Returns false until then. */
static bool follow_pointer(struct census *census, const struct event *event, enum deed *deed)
{
	unsigned bit = 1u << event->pointer;
	bool begins = event->type == EVENT_DOWN || (census->knocking & bit);
	bool knocks = begins && event->type != EVENT_UP &&
		      service_opens_at(service_of(census), event->at);
	census->knocking = knocks ? census->knocking | bit : census->knocking & ~bit;
	*deed = begins ? DEED_TOUCH : DEED_FOLLOW;
	return !knocks;
}

void census_notice(struct census *census, const struct event *event, bool lit)
{
	if (event->remote)
		census_overrule(census);
	if (event->remote || event->type == EVENT_HOVER || !is_public(census, lit))
		return;
	enum deed deed = event->type == EVENT_WHEEL ? DEED_SCROLL
			 : event->repeats           ? DEED_FOLLOW
						    : DEED_TOUCH;
	if (event->type != EVENT_WHEEL && event->type != EVENT_KEY &&
	    !follow_pointer(census, event, &deed))
		return;
	const struct show *show = playlist_show(census->parts.playlist);
	visit_notice(&census->visit, deed, event->time,
		     clock_from_seconds(show->settings.values[SHOW_IDLE].number));
}

void census_update(struct census *census, bool lit)
{
	const struct scene *scene = stage_current(census->parts.stage);
	if (census->knocking && service_is_open(service_of(census)))
		census->knocking = 0;
	if (playlist_is_empty(census->parts.playlist))
		visit_meet_scene(&census->visit, "", false, census->parts.time->now);
	visit_watch(&census->visit, scene && scene->sum.busy && is_public(census, lit),
		    census->parts.time->now);
}

void census_scene_arrived(struct census *census, const struct scene *scene)
{
	visit_meet_scene(&census->visit, scene->name,
			 !playlist_is_unchosen(census->parts.playlist, 0), census->parts.time->now);
}

void census_overrule(struct census *census)
{
	visit_overrule(&census->visit);
}
