#include "programs/vitrine-install/job.h"

#include <fcntl.h>
#include <glib.h>
#include <linux/ioprio.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/problems.h"
#include "control/child.h"
#include "control/tool.h"
#include "control/verbs.h"
#include "store/space.h"
#include "store/store.h"

enum {
	COPY_PERCENT = 90, /* the rest is the check */
	BYTES_PER_ENTRY = 8192,
	CHECK_SECONDS = 3000,
	MOST_LISTED = 100,
	RECORD_FORMAT = 1,
};

GPtrArray *job_open_line(struct job *job, const char *line)
{
	g_autofree char *path = g_build_filename(line, "lock", NULL);
	if (g_mkdir_with_parents(line, 0755) ||
	    (job->lock = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0644)) < 0 ||
	    flock(job->lock, LOCK_EX)) {
		error_set(&job->error, "%s: %m", line);
		return NULL;
	}
	return store_migrate(line, &job->error) ? store_list(line, &job->error) : NULL;
}

void job_give_way(void)
{
	setpriority(PRIO_PROCESS, 0, 19);
	syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0, IOPRIO_PRIO_VALUE(IOPRIO_CLASS_IDLE, 0));
}

bool job_expect(struct job *job, uint64_t bytes, uint64_t entries)
{
	job->bytes_expected = bytes;
	job->disk_failed = !space_allows(bytes + entries * BYTES_PER_ENTRY, &job->error);
	return !job->disk_failed;
}

bool job_write(struct job *job, int file, const char *name, const void *bytes, size_t size)
{
	job->bytes_written += size;
	if (job->bytes_written > job->bytes_expected)
		return error_set(&job->error, "%s: is larger than it was said to be", name);
	for (ssize_t done = 0, step; done < (ssize_t)size; done += step)
		if ((job->disk_failed =
			     (step = write(file, (const char *)bytes + done, size - done)) < 0))
			return error_set(&job->error, "cannot store %s: %m", name);
	int percent = job->bytes_written * COPY_PERCENT / job->bytes_expected;
	if (percent > job->percent)
		printf(job->as_json ? "{\"progress\": %d}\n" : "progress %d\n", percent);
	job->percent = percent;
	return true;
}

static json_t *list_in_reply(struct job *job, const char *kind)
{
	if (!json_object_get(job->reply, kind))
		json_object_set_new(job->reply, kind, json_array());
	return json_object_get(job->reply, kind);
}

void job_warn(struct job *job, const char *warning)
{
	json_array_append_new(list_in_reply(job, "warnings"), message_string(warning));
}

void job_warn_of_some(struct job *job, const GPtrArray *warnings)
{
	g_autoptr(GPtrArray) some = problems_create();
	problems_sample(some, warnings);
	for (unsigned i = 0; i < some->len; i++)
		job_warn(job, some->pdata[i]);
}

static size_t list_problems(struct job *job, const json_t *verdict, const char *kind,
			    const char *show)
{
	const json_t *found = json_object_get(verdict, kind);
	size_t count = json_array_size(found);
	json_t *listed = list_in_reply(job, kind);
	for (size_t i = 0; i < MIN(count, MOST_LISTED); i++) {
		g_autoptr(GString) text = g_string_new(json_string_value(json_array_get(found, i)));
		if (job->alias.checked)
			g_string_replace(text, job->alias.checked, job->alias.shown, 0);
		json_array_append_new(listed, message_within(text->str, show, "the show"));
	}
	if (count > MOST_LISTED)
		json_array_append_new(listed, json_sprintf("and %zu more", count - MOST_LISTED));
	return count;
}

struct check {
	json_t *verdict;
	bool ended;
};

static void on_verdict(void *data, json_t *message)
{
	struct check *check = data;
	json_decref(check->verdict);
	check->verdict = json_incref(message);
}

static void on_check_ended(void *data)
{
	((struct check *)data)->ended = true;
}

static json_t *run_check(const char *const *arguments, struct error *error)
{
	__attribute__((cleanup(sd_event_unrefp))) sd_event *loop = NULL;
	struct check check = {0};
	error_set(error, "the check of the show did not run to its end");
	struct child *child =
		sd_event_new(&loop) < 0
			? NULL
			: child_start(loop, arguments, -1,
				      (struct child_listener){on_verdict, on_check_ended, &check},
				      error);
	int64_t deadline = clock_now() + CHECK_SECONDS * SECOND;
	for (int64_t left; child && !check.ended && (left = deadline - clock_now()) > 0;)
		sd_event_run(loop, left / 1000);
	child_destroy(check.ended ? NULL : child);
	return check.verdict;
}

bool job_check(struct job *job, const char *show, const char *option)
{
	json_auto_t *verdict =
		run_check((const char *[]){TOOL_CHECK(show, job->size), option, NULL}, &job->error);
	if (!json_is_array(json_object_get(verdict, "errors")))
		return false;
	job->error.text[0] = '\0';
	json_decref(job->warned);
	job->warned = json_incref(json_object_get(verdict, "warned"));
	list_problems(job, verdict, "warnings", show);
	if (!list_problems(job, verdict, "errors", show))
		return true;
	job_flag(job, "failed_check");
	job_flag(job, "refused");
	job->skipped = json_incref(json_object_get(verdict, "skipped"));
	return false;
}

json_t *job_find_parts(struct job *job, const char *file)
{
	return tool_find_parts(file, job->size, run_check, &job->error);
}

/* Another screen, or another release, may find other things. */
static json_t *make_record(const struct job *job, json_t *warned)
{
	return json_pack("{si ss ss sO}", "format", RECORD_FORMAT, "version", VITRINE_VERSION,
			 "size", job->size, "warned", warned);
}

void job_record_check(const struct job *job, const char *generation)
{
	g_autofree char *path = g_strconcat(generation, ".checked", NULL);
	json_auto_t *record = make_record(job, job->warned);
	if (record)
		json_dump_file(record, path, 0); /* half of one counts as none */
}

bool job_has_record(const struct job *job, const char *generation)
{
	g_autofree char *path = g_strconcat(generation, ".checked", NULL);
	json_auto_t *record = json_load_file(path, 0, NULL);
	json_auto_t *wanted = make_record(job, json_object_get(record, "warned"));
	return json_equal(record, wanted);
}

bool job_flush(struct job *job)
{
	/* One call for the whole disk: on an SD card, one for each of 2,000 photos takes minutes.
	 */
	return !syncfs(job->lock) || error_set(&job->error, "cannot store the show: %m");
}

void job_flag(struct job *job, const char *flag)
{
	reply_flag(job->reply, flag);
}

static void print_lines(const json_t *texts, const char *word)
{
	size_t i;
	json_t *text;
	json_array_foreach (texts, i, text) {
		g_autofree char *line = g_strdup(json_string_value(text));
		for (char *letter = line; *letter; letter++)
			if (g_ascii_iscntrl(*letter))
				*letter = '?';
		printf("%s %s\n", word, line);
	}
}

void job_report(struct job *job, bool done)
{
	if (!done && *job->error.text)
		json_object_update_new(job->reply, reply_failure(job->error.text));
	json_object_set_new(job->reply, "ok", json_boolean(done));
	if (job->as_json) {
		json_dumpf(job->reply, stdout, 0);
		putchar('\n');
		return;
	}
	print_lines(json_object_get(job->reply, "warnings"), "warning");
	print_lines(json_object_get(job->reply, "errors"), "error");
	const char *number;
	json_t *cause;
	json_object_foreach (json_object_get(job->reply, "damaged"), number, cause) {
		json_auto_t *line = json_pack("[o]", json_sprintf("show %s is damaged: %s", number,
								  json_string_value(cause)));
		print_lines(line, "warning");
	}
	if (done)
		puts(json_object_get(job->reply, "unchanged") ? "unchanged" : "done");
}
