#include "programs/vitrine-admin/last-job.h"

#include "base/clock.h"
#include "base/member.h"
#include "base/record.h"
#include "control/verbs.h"
#include "store/store.h"
#include "web/jobs.h"

#define RECORD "last-job.json"
enum { FORMAT = 1, ASK_AGAIN_MICROSECONDS = 250000 };

struct last_job {
	const struct host *host;
	json_t *record;
};

/* Held by the job that has the record. The player refuses one that comes meanwhile. */
static GMutex recording;

static json_int_t store_turn(void)
{
	g_autofree char *line = store_line(NULL);
	g_autoptr(GPtrArray) list = store_list(line, &(struct error){0});
	return list && list->len ? generation_at(list, 0)->turn : 1; /* the demo's first */
}

static void save(json_t *record)
{
	json_object_set_new(record, "seconds", json_integer(time(NULL)));
	record_save(RECORD, record, &(struct error){0});
}

json_t *last_job_run(const struct host *host, struct spool *zip, json_t *job)
{
	json_auto_t *record = job && g_mutex_trylock(&recording)
				      ? json_pack("{si so sI ss}", "format", FORMAT, "job",
						  json_deep_copy(job), "turn", store_turn(), "zip",
						  zip ? spool_identity(zip).text : "")
				      : NULL;
	if (record)
		save(record);
	json_auto_t *rollback = json_pack("{ss}", "verb", "rollback");
	json_t *reply =
		zip ? spool_install(zip, host, job) : host_change(host, rollback, NULL, job);
	if (record && !member_is_true(reply, "unreachable")) {
		json_object_set(record, "reply", reply);
		save(record);
	}
	if (record)
		g_mutex_unlock(&recording);
	return reply;
}

static bool is_at_rest(const struct host *host)
{
	json_auto_t *reply = host_ask(host, "status");
	return reply_is_ok(reply) &&
	       !member_is_true(json_object_get(reply, "result"), "installing");
}

static json_t *judge(void *data)
{
	const struct last_job *last = data;
	if (json_is_object(json_object_get(last->record, "reply")))
		return json_incref(json_object_get(last->record, "reply"));
	while (!is_at_rest(last->host))
		g_usleep(ASK_AGAIN_MICROSECONDS);
	if (store_turn() == member_whole(last->record, "turn"))
		return reply_failure("the player stopped before it was done");
	if (spool_is_installed(member_text(last->record, "zip")))
		return reply_success(NULL);
	return reply_flag(reply_failure("the player stopped, and the show has changed since"),
			  "unreachable");
}

static void release(void *data)
{
	json_decref(((struct last_job *)data)->record);
	g_free(data);
}

void last_job_resume(const struct host *host)
{
	json_auto_t *record = record_load(RECORD, &(struct error){0});
	const json_t *job = json_object_get(record, "job");
	if (member_whole(record, "format") != FORMAT)
		return;
	int64_t age = time(NULL) - CLAMP(member_whole(record, "seconds"), 0, time(NULL));
	struct last_job last = {host, json_incref(record)};
	jobs_resume(member_text(job, "id"), clock_now() - age * SECOND,
		    (struct job_work){member_text(job, "kind"), member_text(job, "name"), judge,
				      release, g_memdup2(&last, sizeof last)});
}
