/* The page's latest install or rollback, stored so that its outcome outlasts the player. */
#pragma once

#include "web/spool.h"

/* As host_change() and spool_install(); with no `zip`, a rollback. */
json_t *last_job_run(const struct host *host, struct spool *zip, json_t *job);
/* Lists it among the jobs (web/jobs.h), unless it is there already. */
void last_job_resume(const struct host *host);
