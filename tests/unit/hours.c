/* The hours alone, across restarts with clocks that are right, and not known. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "show/ini-file.h"
#include "stage/hours.h"

static sd_event *loop;
static struct unit *unit;
static struct timebase timebase = {.virtual = true};
static struct hours *hours;

static void power(void *data G_GNUC_UNUSED, bool on G_GNUC_UNUSED)
{
}

static void restart(const char *clock)
{
	g_autoptr(GTimeZone) zone = unit_time_zone(unit);
	struct hours_setup setup = {.remembers = true, .power = power};
	assert_true(!clock ||
		    hours_parse_time(clock, zone, &setup.virtual_start, &(struct error){0}));
	hours_destroy(hours);
	hours = hours_create(loop, &timebase, setup);
	hours_configure(hours, unit);
	hours_update(hours);
}

static bool allows(const char *when)
{
	struct show_scene scene = {
		.when = schedule_create(&(struct value){.text = (char *)when}, NULL)};
	hours_next_change(hours, scene.when, NEVER);
	bool allowed = hours_allow(hours, &scene);
	schedule_destroy(scene.when);
	return allowed;
}

static void the_last_known_time_is_a_lower_bound(void **state G_GNUC_UNUSED)
{
	restart("2031-06-10T12:00");
	assert_false(allows("Sun"));
	restart(NULL);
	assert_true(allows("Sun"));
	assert_true(allows("2031-06-01..2031-06-30"));
	assert_true(allows("06-01..08-31"));
	assert_true(allows("2031-06-10 09:00-10:00"));
	assert_false(allows("2031-06-10 18:00-23:00"));
	assert_false(allows("2031-06-11"));
	assert_false(allows("12-24..01-02"));
	assert_false(allows("2031-06-09"));
}

static void a_forced_screen_lasts_until_the_hours_switch(void **state G_GNUC_UNUSED)
{
	restart("2031-06-10T12:00");
	assert_null(hours_why_dark(hours));
	assert_true(hours_force(hours, false, &(struct error){0}));
	restart("2031-06-10T16:59");
	assert_string_equal(hours_why_dark(hours), "off");
	restart(NULL);
	assert_string_equal(hours_why_dark(hours), "off");
	restart("2031-06-11T12:00");
	assert_null(hours_why_dark(hours));
	restart("2031-06-11T18:00");
	assert_string_equal(hours_why_dark(hours), "closed");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_last_known_time_is_a_lower_bound),
		cmocka_unit_test(a_forced_screen_lasts_until_the_hours_switch)};
	struct error error;
	sd_event_new(&loop);
	unit = unit_load(NULL, NULL);
	ini_file_set(unit_section(unit, "hours"), "timezone", "UTC", 0, &error);
	ini_file_set(unit_section(unit, "hours"), "open", "09:00-17:00", 0, &error);
	int failures = cmocka_run_group_tests(tests, NULL, NULL);
	hours_destroy(hours);
	unit_destroy(unit);
	sd_event_unref(loop);
	return failures;
}
