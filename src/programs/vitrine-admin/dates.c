#include "programs/vitrine-admin/dates.h"

#include <glib.h>

#include "base/clock.h"
#include "show/schedule.h"

#define USUAL_SKEW G_TIME_SPAN_MINUTE
/* A clock that nothing has set goes on from when the unit was last on, or was made. */
#define LONGEST_LAG (G_TIME_SPAN_DAY * 365 * 5)

static bool clock_is_plausible(void)
{
	return g_get_real_time() / G_USEC_PER_SEC >= SCHEDULE_EARLIEST;
}

bool date_is_ahead(int64_t issued)
{
	return clock_is_plausible() &&
	       issued > g_get_real_time() + (clock_is_kept() ? USUAL_SKEW : LONGEST_LAG);
}

static int64_t believed(const struct dates *dates)
{
	return dates->doubted ? dates->earlier : dates->latest;
}

bool dates_outdate(const struct dates *dates, int64_t issued)
{
	return issued != UNDATED && issued < believed(dates);
}

void dates_take(struct dates *dates, int64_t issued)
{
	int64_t earlier = believed(dates);
	/* An order with no date is the way out on a unit that never learns the time. */
	if (issued == UNDATED)
		earlier = MIN(earlier, g_get_real_time());
	*dates = (struct dates){MAX(earlier, issued), earlier};
	dates_review(dates);
}

bool dates_review(struct dates *dates)
{
	struct dates before = *dates;
	if (date_is_ahead(dates->earlier))
		dates->earlier = UNDATED;
	/* A doubt outlasts a restart, after which the clock is less sure than it was. */
	dates->doubted = date_is_ahead(dates->latest) ||
			 (dates->doubted && dates->latest > g_get_real_time());
	return dates->doubted != before.doubted || dates->earlier != before.earlier;
}
