#include "base/period.h"

#include <glib.h>
#include <string.h>

#include "base/text.h"

#define DIGITS "0123456789"

static const char *const day_names[] = {"monday", "tuesday",  "wednesday", "thursday",
					"friday", "saturday", "sunday",    NULL};

static bool take(const char **text, const char *word)
{
	const char *start = *text + strspn(*text, " \t");
	if (g_ascii_strncasecmp(start, word, strlen(word)) != 0)
		return false;
	*text = start + strlen(word);
	return true;
}

static bool take_dash(const char **text)
{
	bool found = take(text, "..") || take(text, "-") || take(text, "–") || take(text, "—") ||
		     take(text, "to ");
	if (found)
		*text += strspn(*text, " \t");
	return found;
}

static bool take_digits(const char **text, size_t fewest, size_t most, int *number)
{
	size_t count = strspn(*text, DIGITS);
	if (count < fewest || count > most)
		return false;
	for (*number = 0; count > 0; count--)
		*number = *number * 10 + *(*text)++ - '0';
	return true;
}

static bool take_day(const char **text, int *day)
{
	size_t length = 0;
	while (g_ascii_isalpha((*text)[length]))
		length++;
	for (*day = 0; *day < 7; ++*day)
		if (length >= 2 && g_ascii_strncasecmp(*text, day_names[*day], length) == 0) {
			*text += length;
			return true;
		}
	return false;
}

static bool take_days(const char **text, struct period *period)
{
	int first = 0, last = 6;
	if (take(text, "weekdays")) {
		last = 4;
	} else if (take(text, "weekends") || take(text, "weekend")) {
		first = 5;
	} else if (!take(text, "daily") && !take(text, "every day")) {
		if (!take_day(text, &first))
			return false;
		last = first;
		if (take_dash(text) && !take_day(text, &last))
			return false;
	}
	for (period->weekdays |= 1 << first; first != last; period->weekdays |= 1 << first)
		first = (first + 1) % 7;
	return true;
}

/* Minutes are needed unless am or pm follows, for "10-12" is a date. */
static bool take_time(const char **text, int *minutes)
{
	int hour, minute = 0;
	if (!take_digits(text, 1, 2, &hour))
		return false;
	bool has_minutes = (**text == ':' || **text == '.') && g_ascii_isdigit((*text)[1]);
	*text += has_minutes;
	if (has_minutes && !take_digits(text, 2, 2, &minute))
		return false;
	bool am = take(text, "am"), pm = !am && take(text, "pm");
	if (am || pm ? hour < 1 || hour > 12 : !has_minutes)
		return false;
	*minutes = (am || pm ? hour % 12 + 12 * pm : hour) * 60 + minute;
	return minute < 60 && *minutes <= MINUTES_A_DAY;
}

static bool take_times(const char **text, struct period *period)
{
	int start, end;
	if (period->time_count == PERIOD_MAX_TIMES || !take_time(text, &start) ||
	    !take_dash(text) || !take_time(text, &end) || start == MINUTES_A_DAY)
		return false;
	period->times[period->time_count].start = start;
	period->times[period->time_count++].end = end > start ? end : end + MINUTES_A_DAY;
	return true;
}

static bool take_date(const char **text, int *date)
{
	const int any_leap_year = 2000;
	int year = 0, month, day;
	if (take_digits(text, 4, 4, &year) && (!year || !take(text, "-")))
		return false;
	if (!take_digits(text, year ? 1 : 2, 2, &month) || !take(text, "-") ||
	    !take_digits(text, year ? 1 : 2, 2, &day))
		return false;
	*date = year * 10000 + month * 100 + day;
	return month >= 1 && month <= 12 &&
	       g_date_valid_dmy(day, month, year ? year : any_leap_year);
}

static bool take_dates(const char **text, struct period *period)
{
	int first, last;
	if (period->date_count == PERIOD_MAX_DATES || !take_date(text, &first))
		return false;
	last = first;
	if (take_dash(text) && !take_date(text, &last))
		return false;
	if ((first < 10000) != (last < 10000) || (first >= 10000 && last < first))
		return false;
	period->dates[period->date_count].first = first;
	period->dates[period->date_count++].last = last;
	return true;
}

static bool refuse(const char *text, struct error *error)
{
	error_set(
		error,
		"cannot read \"%.40s\": write days as Tue-Sun, times as 09:45-17:15, and dates as 12-25 (month first), 2027-03-26 or 12-24..01-02",
		text);
	g_autofree char *word = g_strndup(text, strcspn(text, " ,-"));
	return suggest_among(word, day_names, error);
}

bool period_parse(const char *typed, struct period *period, struct error *error)
{
	*period = (struct period){0};
	g_autofree char *plain = text_plain_spaces(typed);
	const char *separators = " \t,;&", *text = plain + strspn(plain, separators);
	do {
		const char *days = text, *times = text, *dates = text;
		if (take_times(&times, period)) {
			text = times;
		} else if (take_days(&days, period) || take_dates(&dates, period)) {
			if (period->time_count > 0)
				return error_set(
					error,
					"put days and dates before their times, and other days' times on a line of their own");
			text = dates != text ? dates : days;
		} else {
			return refuse(text, error);
		}
		text += strspn(text, separators);
	} while (*text);
	return true;
}

bool period_check(const char *text, struct error *error)
{
	struct period period;
	return period_parse(text, &period, error);
}

bool period_has_weekday(const struct period *period, int weekday)
{
	return !period->weekdays || period->weekdays & 1 << weekday;
}

bool period_has_date(const struct period *period, int date)
{
	for (int i = 0; i < period->date_count; i++) {
		int first = period->dates[i].first, last = period->dates[i].last;
		int day = first < 10000 ? date % 10000 : date;
		if (first <= last ? day >= first && day <= last : day >= first || day <= last)
			return true;
	}
	return period->date_count == 0;
}
