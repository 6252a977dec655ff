#include <stdio.h>

#include "base/log.h"
#include "base/member.h"
#include "base/problems.h"
#include "cli/commands.h"
#include "player/setup.h"
#include "stage/hours.h"

static void list_switches(const struct schedule *hours, GTimeZone *zone, int64_t time, int days,
			  json_t *list)
{
	int64_t end = time + (int64_t)days * 24 * 3600;
	/* A switch at the very start counts. */
	for (time--; (time = schedule_next_change(hours, zone, time, end)) < end;) {
		g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(time);
		g_autoptr(GDateTime) local = g_date_time_to_timezone(utc, zone);
		g_autofree char *text = g_date_time_format(local, "%Y-%m-%dT%H:%M:%S%:z");
		json_array_append_new(list,
				      json_pack("{ss ss}", "time", text, "state",
						schedule_is_on(hours, zone, time) ? "on" : "off"));
	}
}

static int print_hours(const struct options *options, const struct unit *unit)
{
	g_autoptr(GTimeZone) zone = unit_time_zone(unit);
	struct error error;
	int64_t from = clock_read(CLOCK_REALTIME) / SECOND;
	if (options->time && !hours_parse_time(options->time, zone, &from, &error)) {
		log_problem("--from: %s", error.text);
		return EXIT_USAGE;
	}
	json_t *list = json_array(), *item;
	struct schedule *hours = hours_of_unit(unit);
	if (hours)
		list_switches(hours, zone, from, (int)options->days, list);
	if (json_array_size(list) == 0)
		log_info("the screen stays %s throughout",
			 !hours || schedule_is_on(hours, zone, from) ? "on" : "off");
	schedule_destroy(hours);
	if (options->json) {
		print_json(list);
		return 0;
	}
	size_t i;
	json_array_foreach (list, i, item)
		printf("%s %s\n", member_text_or_null(item, "time"),
		       member_text_or_null(item, "state"));
	json_decref(list);
	return 0;
}

int hours_main(const struct options *options)
{
	g_autoptr(GPtrArray) problems = problems_create();
	struct unit *unit = setup_unit(options, problems);
	int status = unit && problems->len == 0 ? print_hours(options, unit) : EXIT_PROBLEM;
	unit_destroy(unit);
	return status;
}
