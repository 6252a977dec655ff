/* Brings the last good copy of a show (store/store.h) up to date. */
#pragma once

#include "programs/vitrine-install/job.h"

struct keep_terms {
	gboolean unsettled; /* it may be half way through being emptied or replaced */
	gboolean with_ini;
};

/* The reply's "unsettled" means that only those terms stood in the way. For a SHOW that is one
 * file, it has the "parts" that job_find_parts() gave. */
bool keep_show(struct job *job, const char *show, struct keep_terms terms);
