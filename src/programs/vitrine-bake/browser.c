#include "programs/vitrine-bake/browser.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <glib.h>

#include "base/clock.h"
#include "base/member.h"
#include "base/spawn.h"
#include "programs/vitrine-bake/keeper.h"
#include "wire/blob.h"

enum { PATIENCE_SECONDS = 30 };

struct browser {
	pid_t keeper;
	int lifeline, commands, replies;
	bool gone;
	GString *unread;
	size_t searched; /* so much of that has no end of a message */
	int last_id;
	browser_listener *listener;
	void *data;
};

/* Unless it is the `last` try, the browser's own words on a failure are not printed. */
static struct browser *start(const char *program, bool sandboxed, bool last, struct error *error)
{
	int lifeline[2], commands[2], replies[2];
	if (pipe2(lifeline, O_CLOEXEC) || pipe2(commands, O_CLOEXEC) || pipe2(replies, O_CLOEXEC)) {
		error_set(error, "cannot start the browser: %m");
		return NULL;
	}
	const char *const arguments[] = {"vitrine-bake", KEEPER_FLAG, program,
					 sandboxed ? NULL : NO_SANDBOX, NULL};
	struct browser *browser = g_new(struct browser, 1);
	*browser = (struct browser){
		spawn_program(arguments, lifeline[0], replies[1], commands[0], error), lifeline[1],
		commands[1], replies[0], .unread = g_string_new(NULL)};
	close(lifeline[0]);
	close(commands[0]);
	close(replies[1]);

	/* Of every page, frame and worker that there will be. */
	json_auto_t *intercepting =
		browser->keeper ? browser_call(browser, NULL, "Fetch.enable", NULL, error) : NULL;
	if (!intercepting) {
		error_prefix(error, BROWSER_PROGRAM " did not start: ");
		browser->gone &= last;
		browser_end(browser);
		return NULL;
	}
	return browser;
}

struct browser *browser_start(struct error *error)
{
	g_autofree char *program = g_find_program_in_path(BROWSER_PROGRAM);
	if (!program) {
		error_set(error,
			  "baking needs " BROWSER_PROGRAM ", which is not installed; on Debian: "
			  "sudo apt install " BROWSER_PROGRAM);
		return NULL;
	}
	/* Most containers forbid the namespaces that the sandbox needs. Only root's browser, which
	 * as nobody owns no files, may then go without. */
	bool is_root = geteuid() == 0;
	struct browser *browser = start(program, true, !is_root, error);
	if (!browser && is_root && (browser = start(program, false, true, error)))
		fputs("vitrine: the browser's sandbox does not start here, so bake only pages that you trust\n",
		      stderr);
	return browser;
}

void browser_end(struct browser *browser)
{
	if (!browser)
		return;
	if (browser->gone)
		blob_write(browser->lifeline, "?", 1);
	close(browser->lifeline);
	if (browser->keeper)
		waitpid(browser->keeper, NULL, 0);
	close(browser->commands);
	close(browser->replies);
	g_string_free(browser->unread, TRUE);
	g_free(browser);
}

bool browser_is_alive(const struct browser *browser)
{
	return !browser->gone;
}

void browser_listen(struct browser *browser, browser_listener *listener, void *data)
{
	browser->listener = listener;
	browser->data = data;
}

void browser_tell(struct browser *browser, const char *session, const char *method, json_t *params)
{
	json_auto_t *message = json_pack("{si ss ss* so*}", "id", ++browser->last_id, "method",
					 method, "sessionId", session, "params", params);
	g_autofree char *text = json_dumps(message, JSON_COMPACT);
	browser->gone |= !text || !blob_write(browser->commands, text, strlen(text) + 1);
}

int64_t browser_deadline(void)
{
	return clock_now() + PATIENCE_SECONDS * SECOND;
}

/* What cannot be parsed comes as an empty object. */
static json_t *receive(struct browser *browser, int64_t deadline, struct error *error)
{
	GString *unread = browser->unread;
	const char *end;
	while (!(end = memchr(unread->str + browser->searched, 0,
			      unread->len - browser->searched))) {
		browser->searched = unread->len;
		int64_t left = (deadline - clock_now()) / MILLISECOND;
		if (left <= 0 || !poll(&(struct pollfd){browser->replies, POLLIN}, 1, (int)left)) {
			error_set(
				error,
				"it kept the browser busy for %d seconds; look for a script that never ends",
				PATIENCE_SECONDS);
			return NULL;
		}
		char bytes[1 << 16];
		ssize_t size = TEMP_FAILURE_RETRY(read(browser->replies, bytes, sizeof bytes));
		if ((browser->gone |= size <= 0)) {
			error_set(error, "the browser has ended");
			return NULL;
		}
		g_string_append_len(unread, bytes, size);
	}
	json_t *message = json_loads(unread->str, JSON_ALLOW_NUL, NULL);
	g_string_erase(unread, 0, end + 1 - unread->str);
	browser->searched = 0;
	return message ?: json_object();
}

/* Returns false if the page is no more. */
static bool pass_on(struct browser *browser, const json_t *message, struct error *error)
{
	const char *method = member_text(message, "method");
	if (g_str_equal(method, "Inspector.targetCrashed"))
		return error_set(error, "the browser crashed on it, or ran out of memory");
	if (*method && browser->listener)
		browser->listener(browser->data, member_text_or_null(message, "sessionId"), method,
				  json_object_get(message, "params"));
	return true;
}

bool browser_wait(struct browser *browser, int64_t deadline, struct error *error)
{
	json_auto_t *message = receive(browser, deadline, error);
	return message && pass_on(browser, message, error);
}

json_t *browser_call(struct browser *browser, const char *session, const char *method,
		     json_t *params, struct error *error)
{
	browser_tell(browser, session, method, params);
	int id = browser->last_id;
	for (int64_t deadline = browser_deadline();;) {
		json_auto_t *message = receive(browser, deadline, error);
		if (!message || !pass_on(browser, message, error))
			return NULL;
		if (member_number(message, "id") != id)
			continue;
		error_set(error, "the browser refused %s: %s", method,
			  member_text(json_object_get(message, "error"), "message"));
		return json_incref(json_object_get(message, "result"));
	}
}
