/* A job goes to the reader, which looks in the cache; failing that it waits for a slot, whose
 * helper answers it; the reader checks the answer, and the writer stores it. */
#include "media/job.h"

#include <string.h>
#include <unistd.h>

#include <glib.h>

#include "base/clock.h"
#include "base/log.h"
#include "media/album.h"
#include "media/cache.h"
#include "media/helper.h"
#include "process/worker.h"
#include "wire/budget.h"

enum { MOST_SLOTS = 2, MOST_TRIES = 2 };
#define NONSENSE "the decoder's answer makes no sense"
#define LINGER SECOND /* shorter than other decoders wait for its memory */
#define GIGABYTE ((size_t)1 << 30)

/* Counted: its owner holds it, and so does whichever stage it has reached. */
struct job {
	struct jobs *jobs;
	struct job_spec spec; /* with its own copies */
	bool abandoned;
	int tries;
	bool second_hand, needs_fresh; /* its helper had done another job; must not have */
	char *key, *content_key;
	struct blob result;
	char *problem;
};

struct slot {
	struct jobs *jobs;
	struct job *job;
	struct helper *helper; /* it may outlast the job */
	struct {
		const char *program;
		bool small, brief;
	} last;
};

struct jobs {
	sd_event *loop;
	void (*wake)(void *); /* or NULL */
	void *data;
	struct cache cache;
	struct worker *reader, *writer;
	GQueue waiting;
	struct slot slots[MOST_SLOTS];
	int slot_count;
	bool in_bulk;
};

struct files {
	int fds[WIRE_MAX_FDS];
	int count;
};

static void close_files(struct files *files)
{
	while (files->count > 0)
		close(files->fds[--files->count]);
}

/* Gives the key of the files as they are now, or NULL. */
static char *open_for_key(const struct job_spec *spec, struct files *files, struct error *error)
{
	files->count = 0;
	for (const char *const *path = spec->paths; *path && files->count < WIRE_MAX_FDS; path++) {
		int fd = helper_open(*path, error);
		if (fd < 0) {
			close_files(files);
			return NULL;
		}
		files->fds[files->count++] = fd;
	}
	return cache_key(BY_IDENTITY, spec->program, spec->request, spec->request_size, files->fds,
			 files->count);
}

/* Also takes the key, so that it is always that of the bytes that get decoded. */
static bool open_files(struct job *job, struct files *files)
{
	struct error error;
	char *key = open_for_key(&job->spec, files, &error);
	if (!key) {
		job->problem = g_strdup(error.text);
		return false;
	}
	if (g_strcmp0(key, job->key) != 0)
		g_clear_pointer(&job->content_key, g_free);
	g_free(job->key);
	job->key = key;
	return true;
}

/* Else the result may be of other bytes than the content key's. */
static bool files_are_unchanged(const struct job *job)
{
	struct files files;
	g_autofree char *key = open_for_key(&job->spec, &files, &(struct error){0});
	close_files(&files);
	return g_strcmp0(key, job->key) == 0;
}

static bool is_valid(const struct job *job)
{
	return !job->spec.valid || job->spec.valid(job->result.bytes, job->result.size);
}

static void clear(void *data)
{
	struct job *job = data;
	g_strfreev((char **)job->spec.paths);
	g_free((void *)job->spec.request);
	g_free((char *)job->spec.save_as);
	g_free(job->key);
	g_free(job->content_key);
	g_free(job->problem);
	blob_unmap(&job->result);
}

static void release(struct job *job)
{
	g_rc_box_release_full(job, clear);
}

static void report(struct job *job)
{
	if (job->abandoned && job->spec.save_as && job->problem)
		log_problem("cannot save %s: %s", job->spec.save_as, job->problem);
	if (!job->abandoned) {
		job->spec.done(job->spec.data, job->problem ? NULL : &job->result, job->problem);
		if (job->jobs->wake)
			job->jobs->wake(job->jobs->data);
	}
	release(job);
}

static void write_result(void *data)
{
	struct job *job = data;
	const struct job_spec *spec = &job->spec;
	struct cache *cache = &job->jobs->cache;
	struct error error;
	if (spec->save_as) {
		if (!album_save(spec->save_as, &job->result, spec->quota, &error))
			job->problem = g_strdup(error.text);
	} else if (!spec->fleeting && cache_write(cache, job->key, &job->result) &&
		   job->content_key && files_are_unchanged(job)) {
		cache_alias(cache, job->content_key, job->key);
	}
}

static void after_writing(void *data)
{
	struct job *job = data;
	if (job->spec.save_as)
		report(job);
	else
		release(job);
}

static void advance(struct jobs *jobs);

static struct job *vacate(struct slot *slot)
{
	helper_destroy(g_steal_pointer(&slot->helper));
	return g_steal_pointer(&slot->job);
}

static void take_answer(struct job *job, const struct wire_message *message)
{
	struct error error = {NONSENSE};
	if (message->type == WIRE_PROBLEM)
		job->problem = g_utf8_make_valid(message->bytes, -1);
	else if (message->type != WIRE_RESULT || message->fd_count != 1 ||
		 !blob_map_sealed(&job->result, message->fds[0], job->spec.most_bytes, &error))
		job->problem = g_strdup(error.text);
}

/* For a long page or a large model, this takes more than a frame. */
static void check_answer(void *data)
{
	struct job *job = data;
	if (!job->problem && !is_valid(job))
		job->problem = g_strdup(NONSENSE);
}

static void after_checking(void *data)
{
	struct job *job = data;
	bool still_to_save = job->spec.save_as && !job->problem;
	if (!job->problem)
		worker_run(job->jobs->writer, write_result, after_writing,
			   still_to_save ? job : g_rc_box_acquire(job));
	if (!still_to_save)
		report(job);
}

static void on_ended(void *data, const char *cause)
{
	struct slot *slot = data;
	struct job *job = vacate(slot);
	if (!job)
		return;
	if (job->tries < MOST_TRIES) {
		log_info("%s: %s; trying again", job->spec.paths[0], cause);
		g_queue_push_head(&slot->jobs->waiting, job);
	} else {
		job->problem = g_strdup(cause);
		report(job);
	}
	advance(slot->jobs);
}

/* Whether the slot's helper may go on to that job. */
static bool may_follow(const struct slot *slot, const struct job *next)
{
	return slot->helper && next && !next->needs_fresh &&
	       ((slot->last.small && next->spec.small) || (slot->last.brief && next->spec.brief)) &&
	       strcmp(next->spec.program, slot->last.program) == 0;
}

static void on_message(void *data, struct wire_message *message)
{
	struct slot *slot = data;
	struct jobs *jobs = slot->jobs;
	if (slot->job && message->type == WIRE_CROWDED) {
		g_autofree char *cause = g_utf8_make_valid(message->bytes, -1);
		on_ended(slot, cause);
		return;
	}
	struct job *job = g_steal_pointer(&slot->job);
	const struct job *next = g_queue_peek_head(&jobs->waiting);
	if (!job)
		return;
	take_answer(job, message);
	bool lingers = jobs->in_bulk && (job->spec.small || job->spec.brief);
	if (!job->problem && (lingers || may_follow(slot, next)))
		helper_set_deadline(slot->helper, LINGER);
	else
		vacate(slot);
	/* A helper that has decoded one picture may be too confined for another. */
	job->needs_fresh = job->problem && job->second_hand && job->spec.brief;
	if (job->needs_fresh) {
		g_clear_pointer(&job->problem, g_free);
		job->tries--;
		g_queue_push_head(&jobs->waiting, job);
	} else {
		worker_run(jobs->reader, check_answer, after_checking, job);
	}
	advance(jobs);
}

static bool begin(struct slot *slot, struct job *job)
{
	struct files files;
	if (!open_files(job, &files))
		return false;
	struct error error;
	struct helper_spec spec = {.program = job->spec.program,
				   .background = true,
				   .message = on_message,
				   .ended = on_ended,
				   .data = slot};
	job->second_hand = may_follow(slot, job);
	if (!job->second_hand) {
		vacate(slot);
		slot->helper = helper_start(slot->jobs->loop, &spec, &error);
	}
	if (slot->helper) {
		slot->job = job;
		slot->last.program = job->spec.program;
		slot->last.small = job->spec.small;
		slot->last.brief = job->spec.brief;
		job->tries++;
		helper_set_deadline(slot->helper, job->spec.deadline);
		helper_send(slot->helper, WIRE_REQUEST, job->spec.request, job->spec.request_size,
			    files.fds, files.count);
	} else {
		job->problem = g_strdup(error.text);
	}
	close_files(&files);
	return slot->job;
}

/* Small jobs keep to one slot: following on is quicker than starting a second helper. */
static struct slot *slot_for(struct jobs *jobs, const struct job *job)
{
	struct slot *best = NULL;
	for (struct slot *slot = jobs->slots; slot < jobs->slots + jobs->slot_count; slot++) {
		if (slot->job && slot->job->spec.small && job->spec.small)
			return NULL;
		if (!slot->job &&
		    (!best || may_follow(slot, job) || (!slot->helper && !may_follow(best, job))))
			best = slot;
	}
	return best;
}

static bool take_from_cache(struct job *job, const char *key)
{
	if (key && cache_read(&job->jobs->cache, key, job->spec.most_bytes, &job->result) &&
	    !is_valid(job))
		blob_unmap(&job->result);
	return job->result.bytes != NULL;
}

static void look_in_cache(void *data)
{
	struct job *job = data;
	const struct job_spec *spec = &job->spec;
	struct files files;
	if (job->problem || !open_files(job, &files))
		return;
	/* An installed show is a fresh copy of mostly the same files, and reading beats decoding.
	 */
	if (!spec->save_as && !take_from_cache(job, job->key) && !spec->small && !spec->fleeting) {
		job->content_key = cache_key(BY_CONTENTS, spec->program, spec->request,
					     spec->request_size, files.fds, files.count);
		if (take_from_cache(job, job->content_key) && files_are_unchanged(job))
			cache_alias(&job->jobs->cache, job->key, job->content_key);
	}
	close_files(&files);
}

/* A page or a measurement takes moments, and must not wait for a queue of photos. */
static int small_first(const void *waiting, const void *new, void *unused G_GNUC_UNUSED)
{
	const struct job *a = waiting, *b = new;
	return b->spec.small && !a->spec.small ? 1 : -1;
}

static void after_looking(void *data)
{
	struct job *job = data;
	if (job->problem || job->result.bytes || (job->abandoned && !job->spec.save_as)) {
		report(job);
		return;
	}
	struct jobs *jobs = job->jobs;
	g_queue_insert_sorted(&jobs->waiting, job, small_first, NULL);
	advance(jobs);
	if ((jobs_are_queueing(jobs) || jobs_are_decoding(jobs)) && jobs->wake)
		jobs->wake(jobs->data);
}

static void advance(struct jobs *jobs)
{
	for (GList *link = jobs->waiting.head, *next; link; link = next) {
		struct job *job = link->data;
		struct slot *slot = slot_for(jobs, job);
		next = link->next;
		if (!slot)
			continue;
		g_queue_delete_link(&jobs->waiting, link);
		if (!begin(slot, job)) {
			vacate(slot);
			/* Only to be reported from the loop. */
			worker_run(jobs->reader, look_in_cache, after_looking, job);
		}
	}
}

struct job *jobs_add(struct jobs *jobs, const struct job_spec *spec)
{
	struct job *job = g_rc_box_new0(struct job);
	job->jobs = jobs;
	job->spec = *spec;
	job->spec.brief |= spec->brief_in_bulk && jobs->in_bulk;
	job->spec.paths = (const char *const *)g_strdupv((char **)spec->paths);
	job->spec.request = g_memdup2(spec->request, spec->request_size);
	job->spec.save_as = g_strdup(spec->save_as);
	worker_run(jobs->reader, look_in_cache, after_looking, g_rc_box_acquire(job));
	return job;
}

void jobs_work_in_bulk(struct jobs *jobs)
{
	jobs->in_bulk = true;
}

bool jobs_are_queueing(const struct jobs *jobs)
{
	return jobs->waiting.head;
}

bool jobs_are_decoding(const struct jobs *jobs)
{
	bool any = false;
	for (int i = 0; i < jobs->slot_count; i++)
		any |= jobs->slots[i].job && !jobs->slots[i].job->spec.small;
	return any;
}

struct worker *jobs_reader(const struct jobs *jobs)
{
	return jobs->reader;
}

static void cancel(struct job *job)
{
	struct jobs *jobs = job->jobs;
	if (g_queue_remove(&jobs->waiting, job))
		release(job);
	for (struct slot *slot = jobs->slots; slot < jobs->slots + jobs->slot_count; slot++) {
		if (slot->job == job) {
			release(vacate(slot));
			advance(jobs);
		}
	}
}

void job_destroy(struct job *job)
{
	if (!job)
		return;
	job->abandoned = true;
	if (!job->spec.save_as)
		cancel(job);
	release(job);
}

struct jobs *jobs_create(sd_event *loop, void (*wake)(void *), void *data)
{
	struct jobs *jobs = g_new(struct jobs, 1);
	*jobs = (struct jobs){loop, wake, data};
	jobs->slot_count = budget_size() > 2 * GIGABYTE ? MOST_SLOTS : 1;
	for (int i = 0; i < jobs->slot_count; i++)
		jobs->slots[i].jobs = jobs;
	cache_init(&jobs->cache);
	jobs->reader = worker_create(loop);
	jobs->writer = worker_create(loop);
	return jobs;
}

void jobs_destroy(struct jobs *jobs)
{
	jobs->slot_count = 0;
	worker_destroy(jobs->reader);
	worker_destroy(jobs->writer);
	for (int i = 0; i < MOST_SLOTS; i++) {
		struct job *job = vacate(&jobs->slots[i]);
		if (job)
			release(job);
	}
	while (jobs->waiting.head)
		release(g_queue_pop_head(&jobs->waiting));
	cache_finish(&jobs->cache);
	g_free(jobs);
}
