#include "show/schedule.h"

#include "base/period.h"
#include "base/time-zone.h"

enum { DAY = 24 * 60 * 60 };
/* No clock that runs this can truly read less than 1 January 2027. */
#define WRITTEN INT64_C(1798761600)

struct schedule {
	GArray *open, *closed; /* of struct period */
};

/* Days count from 1 January 1970, a Thursday, on the local calendar. */
struct day {
	int64_t number;
	int weekday, date;
};

static GArray *parse_all(const struct value *value)
{
	GArray *periods = g_array_new(false, false, sizeof(struct period));
	for (; value && value->text; value = value->next) {
		struct period period;
		struct error error;
		if (period_parse(value->text, &period, &error))
			g_array_append_val(periods, period);
	}
	return periods;
}

struct schedule *schedule_create(const struct value *open, const struct value *closed)
{
	struct schedule *schedule = g_new(struct schedule, 1);
	*schedule = (struct schedule){parse_all(open), parse_all(closed)};
	if (schedule->open->len == 0)
		g_array_append_val(schedule->open, (struct period){0});
	return schedule;
}

void schedule_destroy(struct schedule *schedule)
{
	if (!schedule)
		return;
	g_array_unref(schedule->open);
	g_array_unref(schedule->closed);
	g_free(schedule);
}

static struct day day_numbered(int64_t number)
{
	time_t midnight = number * DAY;
	struct tm date;
	gmtime_r(&midnight, &date);
	return (struct day){number, (date.tm_wday + 6) % 7,
			    (date.tm_year + 1900) * 10000 + (date.tm_mon + 1) * 100 + date.tm_mday};
}

static int64_t day_number(GTimeZone *zone, int64_t time)
{
	return (time + time_zone_offset(zone, time)) / DAY;
}

/* When the clocks first read this time or later: a skipped time comes as they jump past it, and a
 * repeated one the first time round. */
static int64_t instant(GTimeZone *zone, struct day day, int minutes)
{
	int64_t local = day.number * DAY + minutes * 60;
	int64_t before = time_zone_offset(zone, local - DAY);
	if (time_zone_offset(zone, local - before) == before)
		return local - before;
	int interval = g_time_zone_adjust_time(zone, G_TIME_TYPE_STANDARD, &local);
	return local - g_time_zone_get_offset(zone, interval);
}

/* An opening needs its weekday and its date; "closed = Mon, 12-25" means either. */
static bool opens_on(const struct period *period, struct day day)
{
	return period_has_weekday(period, day.weekday) && period_has_date(period, day.date);
}

static bool closes_on(const struct period *period, struct day day)
{
	if (period->weekdays && period->date_count)
		return period_has_weekday(period, day.weekday) || period_has_date(period, day.date);
	return opens_on(period, day);
}

static bool covers(const struct period *period, GTimeZone *zone, struct day day, int64_t time)
{
	for (int i = 0; i < period->time_count; i++)
		if (time >= instant(zone, day, period->times[i].start) &&
		    time < instant(zone, day, period->times[i].end))
			return true;
	return !period->time_count && time >= instant(zone, day, 0) &&
	       time < instant(zone, day, MINUTES_A_DAY);
}

bool schedule_is_on(const struct schedule *schedule, GTimeZone *zone, int64_t time)
{
	if (time < SCHEDULE_EARLIEST)
		return true;
	bool on = false;
	int64_t today = day_number(zone, time);
	for (int64_t number = today - 1; number <= today; number++) {
		struct day day = day_numbered(number);
		bool shut = false;
		for (unsigned i = 0; i < schedule->closed->len; i++) {
			const struct period *period =
				&g_array_index(schedule->closed, struct period, i);
			if (!closes_on(period, day))
				continue;
			if (period->time_count && covers(period, zone, day, time))
				return false;
			shut |= !period->time_count;
		}
		for (unsigned i = 0; !shut && i < schedule->open->len; i++) {
			const struct period *period =
				&g_array_index(schedule->open, struct period, i);
			on |= opens_on(period, day) && covers(period, zone, day, time);
		}
	}
	return on;
}

bool schedule_may_be_on(const struct schedule *schedule, GTimeZone *zone, int64_t known)
{
	int64_t time = MAX(known, WRITTEN);
	struct day day = day_numbered(day_number(zone, time));
	for (unsigned i = 0; i < schedule->open->len; i++) {
		const struct period *period = &g_array_index(schedule->open, struct period, i);
		if (!period->date_count)
			return true;
		bool begun = !period->time_count ||
			     period_has_date(period, day_numbered(day.number - 1).date);
		for (int j = 0; j < period->time_count; j++)
			begun |= time >= instant(zone, day, period->times[j].start);
		/* Of the season nothing is known, unless the time once was. */
		bool yearly = period->dates[0].first < 10000;
		if (begun && period_has_date(period, day.date) && (known >= WRITTEN || !yearly))
			return true;
	}
	return false;
}

int64_t schedule_next_change(const struct schedule *schedule, GTimeZone *zone, int64_t time,
			     int64_t limit)
{
	/* It can change only at midnight, or at a time of day that some period names. */
	bool named[MINUTES_A_DAY] = {true};
	const GArray *lists[] = {schedule->open, schedule->closed};
	for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
		for (unsigned i = 0; i < lists[list]->len; i++) {
			const struct period *period = &g_array_index(lists[list], struct period, i);
			for (int j = 0; j < period->time_count; j++) {
				named[period->times[j].start] = true;
				named[period->times[j].end % MINUTES_A_DAY] = true;
			}
		}
	}
	bool on = schedule_is_on(schedule, zone, time);
	for (int64_t number = day_number(zone, MAX(time, SCHEDULE_EARLIEST));; number++) {
		struct day day = day_numbered(number);
		for (int minutes = 0; minutes < MINUTES_A_DAY; minutes++) {
			if (!named[minutes])
				continue;
			int64_t candidate = instant(zone, day, minutes);
			if (candidate >= limit)
				return limit;
			if (candidate > time && schedule_is_on(schedule, zone, candidate) != on)
				return candidate;
		}
	}
}
