/* Work that outlives the request which began it, so that a page can always learn how it ended.
 * Safe in any thread. */
#pragma once

#include "web/exchange.h"

struct job_work {
	const char *kind;            /* "install", "rollback", "publish" */
	const char *name;            /* of what it works on, for people; may be NULL */
	json_t *(*run)(void *data);  /* in a thread of its own; gives a reply (control/verbs.h) */
	void (*release)(void *data); /* optional; called whether or not it was run */
	void *data;
};

/* With "?job=ID" it answers at once, with the job, and an id that is known is not run again.
 * Without, it answers with the reply, once there is one. */
struct answer jobs_serve(struct exchange *exchange, struct job_work work);
/* The request's job, as host_change() takes it; NULL for a script's, which waits for the answer. */
json_t *jobs_ticket(const struct exchange *exchange, const char *kind);
/* The request was turned away before its body was read, so its browser may not hear why. */
void jobs_refuse(const struct exchange *exchange, const char *cause);
/* Takes up a job that an earlier process began. If that has `ended`, on clock_now(), the work
 * need only give the reply. */
void jobs_resume(const char *id, int64_t ended, struct job_work work);

/* GET /api/jobs gives the latest, the oldest first, each {id, kind, name} and, once it has ended,
 * {reply, seconds_ago}. POST /api/jobs/settle?job=ID gives that job; one that has not begun is
 * marked `withdrawn`, and then never will. */
struct wing jobs_wing(void);
