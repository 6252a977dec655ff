#include "stage/hours.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/log.h"
#include "base/member.h"
#include "base/path.h"
#include "base/problems.h"
#include "base/record.h"
#include "base/time-zone.h"

#define UNTRUSTED_POLL (60 * SECOND)
#define FORCE_RECORD "screen.json"
/* Its date is all that it holds. */
#define LAST_KNOWN "last-known-time"
enum { A_DAY = 24 * 3600, KNOWN_STEP = 60, FORMAT = 1 };

struct hours {
	const struct timebase *time;
	struct hours_setup setup;
	GTimeZone *zone;
	struct schedule *schedule; /* NULL if it is always open */
	int64_t wake_for;
	bool clock_trusted;
	int64_t known; /* the latest time that was sure, or 0 */
	sd_event_source *clock_change;
	bool open, powered, power_told;
	enum force { BY_HOURS, FORCED_ON, FORCED_OFF } force;
	int64_t forced_at; /* a wall time, or 0 if that is not known yet */
	int64_t woken_until, check_again;
	bool previewing;
	char *favoured; /* a zone's name, or NULL */
};

bool hours_parse_time(const char *text, GTimeZone *zone, int64_t *time, struct error *error)
{
	/* GLib wants the seconds, which people leave out. */
	g_autoptr(GRegex) minutes_only = g_regex_new("([T ]\\d\\d:\\d\\d)(?![:\\d])", 0, 0, NULL);
	g_autofree char *whole =
		strpbrk(text, "T ") ? g_regex_replace(minutes_only, text, -1, 0, "\\1:00", 0, NULL)
				    : g_strconcat(text, "T00:00:00", NULL);
	g_autoptr(GDateTime) parsed = whole ? g_date_time_new_from_iso8601(whole, zone) : NULL;
	if (!parsed || g_date_time_get_year(parsed) > 9000)
		return error_set(error, "\"%s\" is not a time such as 2027-03-28T09:00:00+01:00",
				 text);
	*time = g_date_time_to_unix(parsed);
	return true;
}

struct schedule *hours_of_unit(const struct unit *unit)
{
	const struct value *open = unit_value(unit, SECTION_HOURS, HOURS_OPEN);
	const struct value *closed = unit_value(unit, SECTION_HOURS, HOURS_CLOSED);
	return open->given || closed->given ? schedule_create(open, closed) : NULL;
}

static void await_clock_change(int timer)
{
	struct itimerspec never = {.it_value.tv_sec = sizeof(time_t) > 4 ? UINT32_MAX : INT32_MAX};
	timerfd_settime(timer, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL);
}

static int on_clock_change(sd_event_source *source G_GNUC_UNUSED, int timer,
			   uint32_t events G_GNUC_UNUSED, void *data)
{
	struct hours *hours = data;
	uint64_t count;
	if (read(timer, &count, sizeof count) < 0)
		await_clock_change(timer);
	hours->clock_trusted = true;
	hours->check_again = 0;
	hours->setup.clock_changed(hours->setup.data);
	return 0;
}

static void recall(struct hours *hours)
{
	g_autofree char *path = path_in_state(LAST_KNOWN);
	struct stat mark;
	hours->known = stat(path, &mark) == 0 ? mark.st_mtime : 0;
	struct error problem = {""};
	json_auto_t *record = record_load(FORCE_RECORD, &problem);
	const json_t *on = json_object_get(record, "on");
	hours->force = !json_is_boolean(on) ? BY_HOURS : json_is_true(on) ? FORCED_ON : FORCED_OFF;
	hours->forced_at = member_whole(record, "since");
	if (problem.text[0])
		log_problem("%s", problem.text);
}

static bool remember_force(const struct hours *hours, struct error *error)
{
	json_auto_t *record =
		json_pack("{si so* sI}", "format", FORMAT, "on",
			  hours->force ? json_boolean(hours->force == FORCED_ON) : NULL, "since",
			  (json_int_t)hours->forced_at);
	return !hours->setup.remembers || record_save(FORCE_RECORD, record, error);
}

struct hours *hours_create(sd_event *loop, const struct timebase *time, struct hours_setup setup)
{
	struct hours *hours = g_new(struct hours, 1);
	*hours = (struct hours){time, setup, .clock_trusted = time->virtual || clock_is_kept(),
				.open = true, .powered = true};
	int timer = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
	await_clock_change(timer);
	if (sd_event_add_io(loop, &hours->clock_change, timer, EPOLLIN, on_clock_change, hours) >=
	    0)
		sd_event_source_set_io_fd_own(hours->clock_change, true);
	if (setup.remembers)
		recall(hours);
	return hours;
}

void hours_destroy(struct hours *hours)
{
	if (!hours)
		return;
	sd_event_source_disable_unref(hours->clock_change);
	g_clear_pointer(&hours->zone, g_time_zone_unref);
	schedule_destroy(hours->schedule);
	g_free(hours->favoured);
	g_free(hours);
}

void hours_configure(struct hours *hours, const struct unit *unit)
{
	g_clear_pointer(&hours->zone, g_time_zone_unref);
	schedule_destroy(hours->schedule);
	hours->zone = unit_time_zone(unit);
	hours->schedule = hours->setup.never_closes ? NULL : hours_of_unit(unit);
	hours->wake_for = clock_from_seconds(unit_value(unit, SECTION_HOURS, HOURS_WAKE)->number);
	hours->check_again = 0;
}

/* What the clock reads, right or not. */
static int64_t wall_nanoseconds(const struct hours *hours)
{
	const struct timebase *time = hours->time;
	if (!time->virtual)
		return clock_read(CLOCK_REALTIME);
	return hours->setup.virtual_start
		       ? hours->setup.virtual_start * SECOND + time->now - time->began
		       : 0;
}

/* Seconds since 1970, or 0 while that is unknown. */
static int64_t wall_time(const struct hours *hours)
{
	int64_t time = wall_nanoseconds(hours) / SECOND;
	return hours->clock_trusted && time >= SCHEDULE_EARLIEST ? time : 0;
}

/* Only where dates matter, and with no wait for the disk. */
static void note_known(struct hours *hours, int64_t time)
{
	if (!hours->setup.remembers || llabs(time - hours->known) < KNOWN_STEP)
		return;
	hours->known = time;
	g_autofree char *path = path_in_state(LAST_KNOWN);
	mknod(path, S_IFREG | 0644, 0);
	utimensat(AT_FDCWD, path, (struct timespec[]){{time}, {time}}, 0);
}

int64_t hours_wall(const struct hours *hours)
{
	int64_t ahead = hours->time->now - timebase_present(hours->time);
	return wall_time(hours) ? wall_nanoseconds(hours) + ahead : 0;
}

GTimeZone *hours_zone(const struct hours *hours)
{
	return hours->zone;
}

void hours_preview(struct hours *hours, const struct show_scene *zone)
{
	hours->previewing = true;
	g_free(hours->favoured);
	hours->favoured = zone && zone->when ? g_strdup(zone->name) : NULL;
}

bool hours_allow(const struct hours *hours, const struct show_scene *scene)
{
	const struct schedule *when = scene->when;
	if (hours->previewing && (!scene->is_zone || (when && hours->favoured)))
		return !scene->is_zone || g_str_equal(scene->name, hours->favoured);
	if (!when)
		return !scene->held_back;
	int64_t time = wall_time(hours);
	return time ? schedule_is_on(when, hours->zone, time)
		    : schedule_may_be_on(when, hours->zone, hours->known);
}

int64_t hours_next_change(struct hours *hours, const struct schedule *when, int64_t limit)
{
	int64_t time = wall_time(hours), now = hours->time->now;
	if (!time)
		return limit;
	note_known(hours, time);
	int64_t ahead = limit - now < A_DAY * SECOND ? (limit - now) / SECOND + 2 : A_DAY;
	int64_t change = schedule_next_change(when, hours->zone, time, time + ahead);
	return MIN(limit, now + change * SECOND - wall_nanoseconds(hours));
}

/* It lasts until the hours next switch, whether or not the player was running then. */
static void review_force(struct hours *hours, int64_t time)
{
	if (!hours->force || !hours->schedule || !time)
		return;
	if (!hours->forced_at || hours->forced_at > time)
		hours->forced_at = time;
	else if (schedule_next_change(hours->schedule, hours->zone, hours->forced_at, time + 1) <=
		 time)
		hours->force = BY_HOURS;
	else
		return;
	struct error error;
	if (!remember_force(hours, &error))
		log_problem("%s", error.text);
}

static void check_hours(struct hours *hours)
{
	if (!hours->clock_trusted && clock_is_kept()) {
		hours->clock_trusted = true;
		hours->setup.clock_changed(hours->setup.data);
	}
	int64_t time = wall_time(hours);
	hours->open = !hours->schedule || schedule_is_on(hours->schedule, hours->zone, time);
	review_force(hours, time);
	hours->check_again = !hours->clock_trusted ? hours->time->now + UNTRUSTED_POLL
			     : hours->schedule ? hours_next_change(hours, hours->schedule, NEVER)
					       : NEVER;
}

int64_t hours_update(struct hours *hours)
{
	if (hours->time->now >= hours->check_again)
		check_hours(hours);
	bool woken = hours->time->now < hours->woken_until;
	bool on = hours->force == BY_HOURS ? hours->open || woken : hours->force == FORCED_ON;
	if (on != hours->powered || !hours->power_told) {
		if (on != hours->powered && !hours->time->virtual)
			log_info("the screen goes %s", on ? "on" : "off");
		hours->powered = on;
		hours->power_told = true;
		hours->setup.power(hours->setup.data, on);
	}
	return woken ? MIN(hours->check_again, hours->woken_until) : hours->check_again;
}

void hours_visit(struct hours *hours)
{
	if (!hours->open)
		hours->woken_until = timebase_present(hours->time) + hours->wake_for;
}

bool hours_force(struct hours *hours, bool on, struct error *error)
{
	hours->force = on ? FORCED_ON : FORCED_OFF;
	hours->forced_at = wall_time(hours);
	hours->power_told = false;
	hours_update(hours);
	return remember_force(hours, error) ||
	       error_prefix(error, "the screen is switched, but only until the next start: ");
}

const char *hours_why_dark(const struct hours *hours)
{
	return hours->powered ? NULL : hours->force == FORCED_OFF ? "off" : "closed";
}

int hours_day_at(const struct hours *hours, int64_t when)
{
	int64_t wall = hours_wall(hours), time = (wall + when - hours->time->now) / SECOND;
	return wall ? (int)((time + time_zone_offset(hours->zone, time)) / A_DAY) : 0;
}

void hours_list_problems(const struct hours *hours, bool has_dates, GPtrArray *problems)
{
	if (wall_time(hours))
		return;
	if (hours->schedule)
		problems_note(problems, "the clock is not set, so the screen stays on");
	if (has_dates)
		problems_note(
			problems,
			"the clock is not set, so scenes whose dates had not begun stay hidden");
}
