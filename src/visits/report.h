/* The answer to the verb `visits`. */
#pragma once

#include "visits/ledger.h"

/* A reply (control/verbs.h) for `month`: "2027-03", UNDATED, or NULL for all that is kept. Blocks.
 *
 *     result   CSV: date,scene,visits,touches,seconds
 *     totals   CSV of the screen as a whole: date,visits,touches,seconds
 *     months   each month that has counts, in order, and then perhaps UNDATED
 *     today    the unit's date, or null while its clock is not set
 *
 * Its warnings name the days of which something is missing. */
json_t *report_visits(const struct ledger *ledger, const char *month, int today);
