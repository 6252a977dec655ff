/* The dates of the install orders that a unit has taken. One that lies in the future is a mistake,
 * of its sender or of the unit's clock: so its order runs, but holds no other back. */
#pragma once

#include <jansson.h>

#include "programs/vitrine-admin/order.h"

/* As order_issued() gives them. */
struct dates {
	json_int_t latest;
	json_int_t earlier; /* which counts in its place while that is doubted */
	int doubted;
};

/* As far as the unit's clock can tell. */
bool date_is_ahead(int64_t issued);
/* Whether an order of that date is older than one that was taken. */
bool dates_outdate(const struct dates *dates, int64_t issued);
void dates_take(struct dates *dates, int64_t issued);
/* The clock may have been set, or have caught up. Returns whether anything changed. */
bool dates_review(struct dates *dates);
