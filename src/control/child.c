#include "control/child.h"

#include <signal.h>
#include <sys/prctl.h>

#include "control/lines.h"
#include "process/process.h"

/* Counted, since a listener may destroy it between two lines. */
struct child {
	struct process *process;
	struct inbox inbox;
	struct child_listener listener;
};

void child_follow_parent(void)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static void clear(void *data)
{
	inbox_finish(&((struct child *)data)->inbox);
}

static void on_readable(void *data, int socket)
{
	struct child *child = g_rc_box_acquire(data);
	inbox_fill(&child->inbox, socket);
	for (json_t *line; child->process && (line = inbox_take(&child->inbox)); json_decref(line))
		child->listener.message(child->listener.data, line);
	g_rc_box_release_full(child, clear);
}

static void on_ended(void *data, int status G_GNUC_UNUSED)
{
	struct child_listener listener = ((struct child *)data)->listener;
	child_destroy(data);
	listener.ended(listener.data);
}

struct child *child_start(sd_event *loop, const char *const *arguments, int input,
			  struct child_listener listener, struct error *error)
{
	struct child *child = g_rc_box_new0(struct child);
	child->listener = listener;
	inbox_init(&child->inbox);
	const struct process_spec spec = {arguments, input, false, on_readable, on_ended, child};
	if ((child->process = process_start(loop, &spec, error)))
		return child;
	child_destroy(child);
	return NULL;
}

bool child_tell(struct child *child, const json_t *message)
{
	g_autoptr(GString) outbox = g_string_new(NULL);
	lines_append(outbox, message);
	size_t sent = 0;
	return lines_send(process_socket(child->process), outbox, &sent, -1) && sent == outbox->len;
}

void child_destroy(struct child *child)
{
	if (!child)
		return;
	g_clear_pointer(&child->process, process_destroy);
	g_rc_box_release_full(child, clear);
}
