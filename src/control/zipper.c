#include "control/zipper.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/member.h"
#include "base/spawn.h"
#include "control/client.h"
#include "control/lines.h"
#include "control/verbs.h"

struct zipper {
	pid_t pid; /* 0 once it has ended */
	int output, status;
};

json_t *zipper_start(const char *path, bool saved, struct zipper **zipper)
{
	struct error error;
	int ends[2];
	*zipper = NULL;
	if (pipe2(ends, O_CLOEXEC))
		return reply_failure(g_strerror(errno));
	g_autofree char *absolute = g_canonicalize_filename(path, NULL);
	const char *words[] = {"vitrine-install", saved ? "zip-saved" : "zip", absolute, NULL};
	struct zipper started = {spawn_program(words, -1, ends[1], -1, &error), ends[0], -1};
	close(ends[1]);
	*zipper = g_memdup2(&started, sizeof started);
	json_t *reply = json_loadfd(ends[0], JSON_DISABLE_EOF_CHECK, NULL);
	if (!reply_is_ok(reply))
		g_clear_pointer(zipper, zipper_destroy);
	return reply ?: reply_failure(started.pid ? "the zip could not be made" : error.text);
}

json_t *zipper_ask(const char *socket, bool saved, struct zipper **zipper)
{
	json_auto_t *request =
		json_pack("{ss ss sb}", "verb", "download", "argument", "-", "saved", saved);
	json_auto_t *answer = client_call(&(struct call){socket, request});
	*zipper = NULL;
	if (!member_text_or_null(answer, "result"))
		return json_incref(answer);
	g_autofree char *path = g_strcompress(member_text_or_null(answer, "result"));
	json_t *reply = zipper_start(path, saved, zipper);
	json_array_extend(json_object_get(reply, "warnings"), json_object_get(answer, "warnings"));
	return reply;
}

static void await_end(struct zipper *zipper)
{
	if (zipper->pid)
		TEMP_FAILURE_RETRY(waitpid(zipper->pid, &zipper->status, 0));
	zipper->pid = 0;
}

ssize_t zipper_read(struct zipper *zipper, void *bytes, size_t size)
{
	ssize_t count = TEMP_FAILURE_RETRY(read(zipper->output, bytes, size));
	if (count != 0)
		return count;
	await_end(zipper);
	return zipper->status == 0 ? 0 : -1;
}

void zipper_destroy(struct zipper *zipper)
{
	if (zipper->pid)
		kill(zipper->pid, SIGKILL);
	await_end(zipper);
	close(zipper->output);
	g_free(zipper);
}
