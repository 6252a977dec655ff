#include "player/installer.h"

#include <glib.h>

#include "base/alarm.h"
#include "base/member.h"
#include "control/child.h"
#include "control/verbs.h"

struct installer {
	sd_event *loop;
	const struct rect *screen;
	sd_event_source *failed_start;
	struct child *child;
	struct installer_listener listener; /* zeroed between runs */
	json_t *reply;
};

static void on_message(void *data, json_t *message)
{
	struct installer *installer = data;
	const struct installer_listener *listener = &installer->listener;
	if (json_object_get(message, "ok")) {
		json_decref(installer->reply);
		installer->reply = json_incref(message);
	} else if (listener->progress) {
		listener->progress(listener->data, member_whole(message, "progress"));
	}
}

static void on_ended(void *data)
{
	struct installer *installer = data;
	struct installer_listener listener = installer->listener;
	json_auto_t *reply = g_steal_pointer(&installer->reply);
	installer->child = NULL;
	installer_stop(installer);
	if (!reply) {
		reply = reply_failure("the installer was stopped before it had finished");
		reply_flag(reply, "stopped");
	}
	listener.done(listener.data, reply);
}

static int on_failed_start(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED,
			   void *installer)
{
	on_ended(installer);
	return 0;
}

struct installer *installer_create(sd_event *loop, const struct rect *screen)
{
	struct installer *installer = g_new(struct installer, 1);
	*installer =
		(struct installer){loop, screen, alarm_create(loop, on_failed_start, installer)};
	return installer;
}

void installer_destroy(struct installer *installer)
{
	installer_stop(installer);
	sd_event_source_disable_unref(installer->failed_start);
	g_free(installer);
}

void installer_run(struct installer *installer, const char *const *words, int input,
		   struct installer_listener listener)
{
	installer_stop(installer);
	struct rect screen = *installer->screen;
	g_autofree char *size =
		rect_empty(screen) ? g_strdup("--size=auto")
				   : g_strdup_printf("--size=%dx%d", screen.width, screen.height);
	const char *arguments[9] = {"vitrine-install", "--json", size};
	for (int count = 3; *words && count < 8; words++)
		arguments[count++] = *words;
	struct error error;
	installer->listener = listener;
	installer->child =
		child_start(installer->loop, arguments, input,
			    (struct child_listener){on_message, on_ended, installer}, &error);
	if (!installer->child) {
		installer->reply = reply_failure(error.text);
		alarm_set(installer->failed_start, 0);
	}
}

void installer_stop(struct installer *installer)
{
	child_destroy(g_steal_pointer(&installer->child));
	json_decref(g_steal_pointer(&installer->reply));
	alarm_set(installer->failed_start, NEVER);
	installer->listener = (struct installer_listener){0};
}

bool installer_is_running(const struct installer *installer)
{
	return installer->listener.done != NULL;
}
