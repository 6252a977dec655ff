#include "web/jobs.h"

#include "base/clock.h"
#include "base/member.h"
#include "base/text.h"
#include "control/verbs.h"

enum { MOST_JOBS = 64, MOST_ID_BYTES = 64, MOST_NAME_LETTERS = 200 };

struct job {
	json_t *facts; /* as they are served; the reply joins them */
	int64_t ended; /* 0 while it runs */
	int64_t ended_earlier;
	struct job_work work;
};

static GMutex mutex;
static GQueue jobs; /* the oldest first */

static void release(struct job_work work)
{
	if (work.release)
		work.release(work.data);
}

static gpointer run_job(gpointer data)
{
	struct job *job = data;
	json_t *reply = job->work.run(job->work.data);
	release(job->work);
	g_mutex_lock(&mutex);
	json_object_set_new(job->facts, "reply", reply);
	job->ended = job->ended_earlier ?: clock_now();
	g_mutex_unlock(&mutex);
	return NULL;
}

static json_t *describe(const struct job *job)
{
	json_t *facts = json_deep_copy(job->facts);
	if (job->ended)
		json_object_set_new(facts, "seconds_ago",
				    json_integer((clock_now() - job->ended) / SECOND));
	return facts;
}

static struct job *find(const char *id)
{
	for (GList *link = jobs.head; link; link = link->next)
		if (g_str_equal(member_text(((struct job *)link->data)->facts, "id"), id))
			return link->data;
	return NULL;
}

/* NULL if as many as are remembered are still running. */
static struct job *add(const char *id)
{
	for (GList *link = jobs.head; jobs.length == MOST_JOBS; link = link->next) {
		if (!link)
			return NULL;
		struct job *old = link->data;
		if (!old->ended)
			continue;
		json_decref(old->facts);
		g_free(old);
		g_queue_delete_link(&jobs, link);
		break;
	}
	struct job *job = g_new0(struct job, 1);
	job->facts = json_pack("{ss}", "id", id);
	g_queue_push_tail(&jobs, job);
	return job;
}

static void start(struct job *job, struct job_work work)
{
	g_autofree char *valid = g_utf8_make_valid(work.name ?: "", -1);
	g_autofree char *name = text_first(valid, MOST_NAME_LETTERS);
	json_object_update_new(job->facts, json_pack("{ss ss}", "kind", work.kind, "name", name));
	job->work = work;
	g_thread_unref(g_thread_new("job", run_job, job));
}

static bool is_id(const char *id)
{
	return id && *id && strlen(id) <= MOST_ID_BYTES && g_str_is_ascii(id);
}

/* NULL if the id is known, or there is no room. */
static struct job *add_if_new(const char *id)
{
	return is_id(id) && !find(id) ? add(id) : NULL;
}

json_t *jobs_ticket(const struct exchange *exchange, const char *kind)
{
	const char *id = exchange_query(exchange, "job"), *name = exchange_query(exchange, "name");
	return id ? json_pack("{so ss so}", "id", message_string(id), "kind", kind, "name",
			      message_string(name ?: ""))
		  : NULL;
}

void jobs_refuse(const struct exchange *exchange, const char *cause)
{
	g_mutex_lock(&mutex);
	struct job *job = add_if_new(exchange_query(exchange, "job"));
	if (job) {
		json_object_set_new(job->facts, "reply", reply_failure(cause));
		job->ended = clock_now();
	}
	g_mutex_unlock(&mutex);
}

void jobs_resume(const char *id, int64_t ended, struct job_work work)
{
	g_mutex_lock(&mutex);
	struct job *job = add_if_new(id);
	if (job) {
		job->ended_earlier = ended;
		start(job, work);
	}
	g_mutex_unlock(&mutex);
	if (!job)
		release(work);
}

/* Answers with the job of that id, which if new does the work, or with none is withdrawn. */
static struct answer settle(const char *id, const struct job_work *work)
{
	g_mutex_lock(&mutex);
	struct job *fresh = add_if_new(id), *job = is_id(id) ? find(id) : NULL;
	if (fresh && work) {
		start(fresh, *work);
	} else if (fresh) {
		json_object_set_new(fresh->facts, "withdrawn", json_true());
		fresh->ended = clock_now();
	}
	json_t *facts = job ? describe(job) : NULL;
	g_mutex_unlock(&mutex);
	if (work && !fresh)
		release(*work);
	if (facts)
		return answer_reply(reply_success(facts));
	return is_id(id) ? answer_refusal(MHD_HTTP_TOO_MANY_REQUESTS, "too many jobs are under way")
			 : answer_refusal(MHD_HTTP_BAD_REQUEST,
					  "a job's id is 1 to 64 characters of ASCII");
}

struct answer jobs_serve(struct exchange *exchange, struct job_work work)
{
	const char *id = exchange_query(exchange, "job");
	if (id)
		return settle(id, &work);
	json_t *reply = work.run(work.data);
	release(work);
	return answer_reply(reply);
}

static struct answer serve_settle(struct exchange *exchange)
{
	return settle(exchange_query(exchange, "job"), NULL);
}

static struct answer serve_list(struct exchange *exchange G_GNUC_UNUSED)
{
	json_t *list = json_array();
	g_mutex_lock(&mutex);
	for (GList *link = jobs.head; link; link = link->next)
		json_array_append_new(list, describe(link->data));
	g_mutex_unlock(&mutex);
	return answer_json(list);
}

struct wing jobs_wing(void)
{
	static const struct route table[] = {
		{"GET", "/api/jobs", serve_list},
		{"POST", "/api/jobs/settle", serve_settle},
		{0},
	};
	return (struct wing){table};
}
