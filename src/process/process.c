/* A pidfd tells of the exit. Unlike sd_event_add_child(), it needs no signal to be blocked. */
#include "process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <glib.h>

#include "base/clock.h"
#include "base/spawn.h"

enum { LAST_WAIT_MS = 500 };

struct process {
	struct process_spec spec;
	pid_t pid; /* 0 once it is reaped */
	int socket, pidfd;
	sd_event_source *reader; /* NULL once it is disowned */
	sd_event_source *reaper;
};

static bool has_unread(const struct process *process)
{
	int bytes = 0;
	return ioctl(process->socket, FIONREAD, &bytes) == 0 && bytes > 0;
}

static int on_socket(sd_event_source *source, int fd, uint32_t events G_GNUC_UNUSED, void *data)
{
	struct process *process = data;
	if (!has_unread(process))
		return sd_event_source_set_enabled(source, SD_EVENT_OFF); /* it has hung up */
	process->spec.readable(process->spec.data, fd);
	return 0;
}

static int on_exit_of(sd_event_source *source, int fd G_GNUC_UNUSED, uint32_t events G_GNUC_UNUSED,
		      void *data)
{
	struct process *process = data;
	if (process->reader && has_unread(process))
		return sd_event_source_set_enabled(process->reader, SD_EVENT_ON);
	int status = 0;
	if (waitpid(process->pid, &status, WNOHANG) == 0)
		return 0;
	process->pid = 0;
	sd_event_source_set_enabled(source, SD_EVENT_OFF);
	if (process->reader) {
		sd_event_source_set_enabled(process->reader, SD_EVENT_OFF);
		process->spec.ended(process->spec.data, status);
	} else {
		sd_event_source_unref(source);
	}
	return 0;
}

/* With the process still there, the loop itself is ending, and so can spare a moment. */
static void release(void *data)
{
	struct process *process = data;
	if (process->pid) {
		poll(&(struct pollfd){process->pidfd, POLLIN}, 1, LAST_WAIT_MS);
		waitpid(process->pid, NULL, WNOHANG);
	}
	if (process->pidfd >= 0)
		close(process->pidfd);
	g_free(process);
}

static int watch(struct process *process, sd_event *loop)
{
	if ((process->pidfd = pidfd_open(process->pid, 0)) < 0 ||
	    fcntl(process->socket, F_SETFL, O_NONBLOCK) < 0)
		return -errno;
	int result = sd_event_add_io(loop, &process->reaper, process->pidfd, EPOLLIN, on_exit_of,
				     process);
	return result < 0 ? result
			  : sd_event_add_io(loop, &process->reader, process->socket, EPOLLIN,
					    on_socket, process);
}

struct process *process_start(sd_event *loop, const struct process_spec *spec, struct error *error)
{
	int ends[2], type = spec->packets ? SOCK_SEQPACKET : SOCK_STREAM;
	if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) < 0) {
		error_set(error, "cannot start %s: %m", spec->arguments[0]);
		return NULL;
	}
	signal(SIGCHLD, SIG_DFL); /* were it inherited as ignored, every status would be lost */
	struct process *process = g_new(struct process, 1);
	*process = (struct process){*spec, .socket = ends[0], .pidfd = -1};
	process->pid = spawn_program(spec->arguments, spec->input, spec->packets ? -1 : ends[1],
				     spec->packets ? ends[1] : -1, error);
	close(ends[1]);
	if (process->pid) {
		int result = watch(process, loop);
		if (result >= 0)
			return process;
		error_set(error, "cannot start %s: %s", spec->arguments[0], g_strerror(-result));
	}
	process_destroy(process);
	return NULL;
}

void process_destroy(struct process *process)
{
	if (!process)
		return;
	process_kill(process);
	process->reader = sd_event_source_disable_unref(process->reader);
	close(process->socket);
	sd_event_source *reaper = process->reaper;
	if (reaper && process->pid) {
		sd_event_source_set_destroy_callback(reaper, release);
		sd_event_source_set_floating(reaper, true);
		sd_event_source_unref(reaper);
	} else {
		sd_event_source_disable_unref(reaper);
		release(process);
	}
}

int process_socket(const struct process *process)
{
	return process->socket;
}

void process_kill(struct process *process)
{
	if (process->pid)
		kill(process->pid, SIGKILL);
}

int64_t process_cpu_time(const struct process *process)
{
	clockid_t clock;
	return process->pid && clock_getcpuclockid(process->pid, &clock) == 0 ? clock_read(clock)
									      : -1;
}
