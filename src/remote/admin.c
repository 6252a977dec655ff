#include "remote/admin.h"

#include "base/alarm.h"
#include "base/backoff.h"
#include "base/descriptor.h"
#include "base/log.h"
#include "base/member.h"
#include "control/child.h"
#include "control/verbs.h"
#include "remote/handover.h"
#include "show/unit-remote.h"
#include "show/unit.h"

struct admin {
	const struct player *player;
	struct configure *configure;
	char *socket;
	sd_event *loop;
	json_t *configuration;
	struct child *child;
	sd_event_source *timer;
	struct backoff backoff;
	json_t *problems; /* one for each part that has any */
};

static const char *remote_text(const struct unit *unit, int key)
{
	const char *text = unit_value(unit, SECTION_REMOTE, key)->text;
	return text && *text ? text : NULL;
}

bool admin_is_wanted(const struct unit *unit)
{
	return remote_text(unit, REMOTE_LISTEN) || remote_text(unit, REMOTE_MQTT);
}

static void note_problem(struct admin *admin, const char *part, const char *problem)
{
	if (!problem) {
		json_object_del(admin->problems, part);
	} else if (g_strcmp0(problem, member_text_or_null(admin->problems, part)) != 0) {
		log_problem("%s", problem);
		json_object_set_new(admin->problems, part, message_string(problem));
	}
}

static void on_message(void *data, json_t *message)
{
	struct admin *admin = data;
	note_problem(admin, "process", NULL);
	const char *contact = member_text_or_null(message, "way");
	if (contact)
		configure_contact(admin->configure,
				  g_str_equal(contact, "broker") ? CONTACT_BROKER : CONTACT_PAGE);
	else if (member_text_or_null(message, "part"))
		note_problem(admin, member_text_or_null(message, "part"),
			     member_text_or_null(message, "problem"));
}

static void start_again(struct admin *admin, const char *cause)
{
	admin->child = NULL;
	json_object_clear(admin->problems);
	note_problem(admin, "process", cause);
	alarm_set(admin->timer, clock_now() + backoff_fail(&admin->backoff, clock_now()));
}

static void on_ended(void *data)
{
	start_again(data, "vitrine-admin has stopped, and will be started again");
}

static int on_timer(sd_event_source *source, uint64_t now, void *data)
{
	(void)source, (void)now;
	struct admin *admin = data;
	auto_close int input = handover_file(admin->configuration);
	struct error error;
	backoff_recover(&admin->backoff, clock_now());
	admin->child = child_start(admin->loop, (const char *[]){"vitrine-admin", NULL}, input,
				   (struct child_listener){on_message, on_ended, admin}, &error);
	if (!admin->child)
		start_again(admin, error.text);
	return 0;
}

static json_t *describe(const struct admin *admin)
{
	const struct player *player = admin->player;
	json_t *configuration = handover_describe(player_unit(player));
	json_object_set_new(configuration, "socket", message_string(admin->socket));
	if (player_options(player)->operand)
		json_object_set_new(configuration, "show",
				    message_string(player_options(player)->operand));
	return configuration;
}

struct admin *admin_start(struct player *player, struct configure *configure, const char *socket)
{
	struct admin *admin = g_new0(struct admin, 1);
	admin->loop = player_loop(player);
	admin->problems = json_object();
	admin->player = player;
	admin->configure = configure;
	admin->socket = g_strdup(socket);
	admin->configuration = describe(admin);
	admin->backoff = (struct backoff){SECOND / 2, 30 * SECOND};
	admin->timer = alarm_create(admin->loop, on_timer, admin);
	alarm_set(admin->timer, 0);
	return admin;
}

void admin_follow_unit(struct admin *admin)
{
	json_auto_t *configuration = admin ? describe(admin) : NULL;
	if (!admin || json_equal(configuration, admin->configuration))
		return;
	json_decref(admin->configuration);
	admin->configuration = json_incref(configuration);
	if (admin->child && !child_tell(admin->child, configuration)) {
		child_destroy(admin->child);
		on_ended(admin);
	}
}

void admin_stop(struct admin *admin)
{
	if (!admin)
		return;
	child_destroy(admin->child);
	sd_event_source_disable_unref(admin->timer);
	json_decref(admin->configuration);
	json_decref(admin->problems);
	g_free(admin->socket);
	g_free(admin);
}

void admin_describe(const struct admin *admin, json_t *status)
{
	const char *part;
	json_t *problem;
	json_object_foreach (admin ? admin->problems : NULL, part, problem)
		json_array_append(json_object_get(status, "problems"), problem);
}
