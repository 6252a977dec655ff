#include "media/helper.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <glib.h>

#include "base/alarm.h"
#include "base/clock.h"
#include "process/process.h"
#include "wire/budget.h"
#include "wire/excerpt.h"

/* A stopped or deadlocked helper is known long before its deadline: its CPU clock stands still. */
#define LOOK_EVERY (2 * SECOND)
enum { IDLE_LOOKS = 3 };

struct helper {
	struct helper_spec spec;
	struct process *process; /* NULL once it has ended */
	sd_event_source *timer;
	int64_t allowed, deadline;
	int64_t cpu_time;
	int idle_looks;
};

static void stop(struct helper *helper)
{
	helper->timer = sd_event_source_disable_unref(helper->timer);
	g_clear_pointer(&helper->process, process_destroy);
}

static int end(struct helper *helper, const char *cause)
{
	stop(helper);
	helper->spec.ended(helper->spec.data, cause);
	return 0;
}

static void on_ended(void *helper, int status)
{
	struct error cause;
	if (!WIFSIGNALED(status))
		error_set(&cause, "the decoder gave up (status %d)", WEXITSTATUS(status));
	else if (WTERMSIG(status) == SIGKILL)
		error_set(&cause, "the decoder was killed, perhaps for want of memory");
	else
		error_set(&cause, "the decoder crashed (%s)", strsignal(WTERMSIG(status)));
	end(helper, cause.text);
}

static void on_readable(void *data, int socket)
{
	struct helper *helper = data;
	struct wire_message message;
	if (wire_receive(socket, &message)) {
		helper->spec.message(helper->spec.data, &message);
		wire_message_finish(&message);
	} else if (errno == EBADMSG) {
		end(helper, "the decoder's answer makes no sense");
	}
}

static void look_later(struct helper *helper)
{
	alarm_set(helper->timer, MIN(helper->deadline, clock_now() + LOOK_EVERY));
}

static int on_timer(sd_event_source *source G_GNUC_UNUSED, uint64_t when G_GNUC_UNUSED, void *data)
{
	struct helper *helper = data;
	if (clock_now() >= helper->deadline) {
		struct error cause;
		error_set(&cause, "the decoder took more than %.0f s",
			  clock_seconds(helper->allowed));
		return end(helper, cause.text);
	}
	int64_t cpu_time = process_cpu_time(helper->process);
	helper->idle_looks =
		cpu_time >= 0 && cpu_time == helper->cpu_time ? helper->idle_looks + 1 : 0;
	helper->cpu_time = cpu_time;
	if (helper->idle_looks >= IDLE_LOOKS)
		return end(helper, "the decoder hung");
	look_later(helper);
	return 0;
}

struct helper *helper_start(sd_event *loop, const struct helper_spec *spec, struct error *error)
{
	struct helper *helper = g_new(struct helper, 1);
	*helper = (struct helper){.spec = *spec, .timer = alarm_create(loop, on_timer, helper)};
	/* After the player itself has stalled, a waiting answer counts before the deadline. */
	sd_event_source_set_priority(helper->timer, SD_EVENT_PRIORITY_NORMAL + 1);

	g_autofree char *memory = g_strdup_printf("%zu", budget_size());
	const char *arguments[] = {spec->program, WIRE_FLAG, memory, spec->background ? "5" : "0",
				   NULL};
	const struct process_spec process = {arguments, -1, true, on_readable, on_ended, helper};
	if ((helper->process = process_start(loop, &process, error)))
		return helper;
	helper_destroy(helper);
	return NULL;
}

void helper_destroy(struct helper *helper)
{
	if (!helper)
		return;
	stop(helper);
	g_free(helper);
}

bool helper_send(struct helper *helper, uint32_t type, const void *bytes, size_t size,
		 const int *fds, int fd_count)
{
	if (!helper->process)
		return false;
	if (wire_send(process_socket(helper->process), type, bytes, size, fds, fd_count))
		return true;
	process_kill(helper->process);
	return false;
}

void helper_set_deadline(struct helper *helper, int64_t from_now)
{
	if (!helper->timer)
		return;
	if (from_now == NEVER) {
		alarm_set(helper->timer, NEVER);
		return;
	}
	helper->allowed = from_now;
	helper->deadline = clock_now() + from_now;
	helper->idle_looks = 0;
	look_later(helper);
}

int64_t helper_cpu_time(const struct helper *helper)
{
	return helper->process ? process_cpu_time(helper->process) : -1;
}

int helper_open(const char *path, struct error *error)
{
	/* O_NONBLOCK: a pipe by that name must not hold up the player. */
	int fd = excerpt_open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	struct stat file;
	if (fd < 0 || fstat(fd, &file) < 0)
		error_set(error, "%m");
	else if (!S_ISREG(file.st_mode))
		error_set(error, "it is not an ordinary file");
	else if (file.st_size == 0)
		error_set(error, "the file is empty");
	else
		return fd;
	if (fd >= 0)
		close(fd);
	return -1;
}
