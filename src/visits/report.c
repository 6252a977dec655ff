#include "visits/report.h"

#include <inttypes.h>

#include "control/verbs.h"
#include "visits/cell.h"

/* On the disk. The answer is a sixth of that or so, and is copied several times on its way. */
enum { MOST_BYTES_AT_ONCE = 24 << 20, MONTH_LENGTH = sizeof "2027-03" - 1 };

static void end_row(GString *csv, struct usage counts)
{
	g_string_append_printf(csv, ",%" PRId64 ",%" PRId64 ",%" PRId64 "\n", counts.visits,
			       counts.touches, counts.time);
}

static void add_day(GString *by_scene, GString *totals, const char *date, const json_t *record)
{
	g_autoptr(GPtrArray) names = ledger_scenes(record);
	const char *cell = g_str_equal(date, UNDATED) ? "" : date;
	for (unsigned i = 0; i < names->len; i++) {
		g_string_append_printf(by_scene, "%s,", cell);
		cell_append(by_scene, names->pdata[i]);
		end_row(by_scene, ledger_scene_counts(record, names->pdata[i]));
	}
	if (names->len > 0)
		end_row(g_string_append(totals, cell), ledger_screen_counts(record));
}

static json_t *list_months(const GPtrArray *dates)
{
	json_t *months = json_array();
	for (unsigned i = 0; i < dates->len; i++)
		if (i == 0 || strncmp(dates->pdata[i], dates->pdata[i - 1], MONTH_LENGTH) != 0)
			json_array_append_new(months, json_stringn(dates->pdata[i], MONTH_LENGTH));
	return months;
}
G_STATIC_ASSERT(sizeof UNDATED - 1 == MONTH_LENGTH);

json_t *report_visits(const struct ledger *ledger, const char *month, int today)
{
	struct error error;
	if (month && !g_regex_match_simple("^(\\d{4}-(0[1-9]|1[0-2])|" UNDATED ")\\z", month,
					   G_REGEX_RAW, 0)) {
		error_set(&error, "\"%.64s\" is not a month such as 2027-03", month);
		return reply_failure(error.text);
	}
	int64_t bytes;
	g_autoptr(GPtrArray) dates = ledger_dates(ledger, &bytes);
	if (!month && bytes > MOST_BYTES_AT_ONCE) {
		error_set(&error, "too much is kept for one answer; name a month, from %.*s on",
			  MONTH_LENGTH, (char *)dates->pdata[0]);
		return reply_failure(error.text);
	}
	g_autoptr(GString) by_scene = g_string_new("date,scene,visits,touches,seconds\n");
	g_autoptr(GString) totals = g_string_new("date,visits,touches,seconds\n");
	json_auto_t *warnings = json_array();
	for (unsigned i = 0; i < dates->len; i++) {
		if (month && !g_str_has_prefix(dates->pdata[i], month))
			continue;
		json_auto_t *record = ledger_read(ledger, dates->pdata[i], &error);
		add_day(by_scene, totals, dates->pdata[i], record);
		if (error.text[0])
			json_array_append_new(warnings, message_string(error.text));
	}
	char date[DATE_SIZE];
	ledger_name_day(today, date);
	return json_pack("{sb ss ss so ss? sO*}", "ok", true, "result", by_scene->str, "totals",
			 totals->str, "months", list_months(dates), "today",
			 today == NO_DAY ? NULL : date, "warnings",
			 json_array_size(warnings) ? warnings : NULL);
}
