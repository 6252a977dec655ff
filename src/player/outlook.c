#include "player/outlook.h"

enum { DAY_SECONDS = 24 * 3600, FURTHEST_DAYS = 400, MOST_DAYS_IN_ALL = 40000 };

static bool is_held_back(const struct show *show, const struct hours *hours)
{
	bool has_dates = false;
	for (int i = 0; i < show_length(show); i++) {
		if (hours_allow(hours, show_scene(show, i)))
			return false;
		has_dates |= show_scene(show, i)->when != NULL;
	}
	return has_dates;
}

/* The first time from `start` on when some scene may play, or `limit`. */
static int64_t first_due(const struct show *show, GTimeZone *zone, int64_t start, int64_t limit)
{
	for (int i = 0; i < show_length(show) && limit > start; i++) {
		const struct schedule *when = show_scene(show, i)->when;
		if (when)
			limit = schedule_is_on(when, zone, start)
					? start
					: schedule_next_change(when, zone, start, limit);
	}
	return limit;
}

static GDateTime *local_time(const struct hours *hours, int64_t time)
{
	g_autoptr(GDateTime) universal = g_date_time_new_from_unix_utc(time);
	return g_date_time_to_timezone(universal, hours_zone(hours));
}

char *outlook_for_today(const struct show *show, const struct hours *hours)
{
	if (!is_held_back(show, hours))
		return NULL;
	if (!hours_wall(hours))
		return g_strdup(
			"no scene can play: each has a `when`, and the unit's clock is not set");
	g_autoptr(GDateTime) now = local_time(hours, hours_wall(hours) / SECOND);
	g_autoptr(GDateTime) dawn = g_date_time_new(hours_zone(hours), g_date_time_get_year(now),
						    g_date_time_get_month(now),
						    g_date_time_get_day_of_month(now), 0, 0, 0);
	g_autoptr(GDateTime) morrow = g_date_time_add_days(dawn, 1);
	int64_t end = g_date_time_to_unix(morrow);
	if (first_due(show, hours_zone(hours), g_date_time_to_unix(dawn), end) < end)
		return NULL;
	g_autofree char *date = g_date_time_format(now, "%F");
	return g_strdup_printf("no scene can play today, %s: each is held back by its `when`",
			       date);
}

char *outlook_for_now(const struct show *show, const struct hours *hours)
{
	if (!is_held_back(show, hours))
		return NULL;
	g_autofree char *today = outlook_for_today(show, hours);
	const char *cause = today ?: "no scene can play now: each is held back by its `when`";
	int64_t now = hours_wall(hours) / SECOND;
	/* The search goes day by day, so a long show is not followed as far. */
	int days = MIN(FURTHEST_DAYS, MOST_DAYS_IN_ALL / show_length(show));
	int64_t limit = now + (int64_t)days * DAY_SECONDS;
	int64_t due = now ? first_due(show, hours_zone(hours), now, limit) : limit;
	if (due == limit)
		return g_strdup(cause);
	g_autoptr(GDateTime) first = local_time(hours, due);
	g_autofree char *time = g_date_time_format(first, "%F at %H:%M");
	return g_strdup_printf("%s; the first comes on %s", cause, time);
}
