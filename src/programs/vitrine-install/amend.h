/* Makes the job's `edit` (show/ini-edit.h) in a show.ini. A bare folder is given one first. */
#pragma once

#include "programs/vitrine-install/job.h"

/* In a folder that is on its way into the store, and is yet to be checked. */
bool amend_arriving(struct job *job, const char *folder);
/* In the user's own SHOW, if it then passes the check. Its other editors lose nothing. */
bool amend_named(struct job *job, const char *show);
