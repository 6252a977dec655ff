#include "remote/configure.h"

#include "base/log.h"
#include "base/member.h"
#include "base/path.h"
#include "process/worker.h"
#include "remote/amendment.h"

#define NO_WIFI \
	"Vitrine manages Wi-Fi only on its own card image; here it belongs to the system, so use its tools, such as nmtui"
#define UNDONE "the change of Wi-Fi was undone. %s"
#define ON_TRIAL \
	"The new Wi-Fi settings are on trial, and are undone if the connection is lost. The status has the outcome, as wifi_change."

struct configure {
	struct player *player; /* NULL once it is being destroyed */
	void (*changed)(void *data);
	void *data;
	json_t *record; /* NULL if the file must be left alone */
	struct error problem;
	bool undoing_is_news;
	GQueue turns; /* the first is with the worker */
	struct worker *worker;
	struct card *card;
	struct wifi_trial *trial;
};

struct turn {
	struct amendment amendment;
	struct configure *configure;
	struct request *request; /* NULL for the unit's own */
};

static void turn_destroy(void *data)
{
	struct turn *turn = data;
	amendment_finish(&turn->amendment);
	g_free(turn);
}

static const json_t *entry_of(const json_t *record, const struct configurable *key)
{
	return json_object_get(json_object_get(record, "keys"), key->name);
}

static bool names_wifi(const json_t *changes)
{
	for (const struct configurable *key = configurables; key->name; key++)
		if (configurable_is_wifi(key) && json_object_get(changes, key->name))
			return true;
	return false;
}

/* Other keys keep what `ctl set` gave them, and an edit of unit.ini waits for the next start. */
static void take_values(struct configure *configure, const struct amendment *amendment,
			json_t *warnings)
{
	for (const struct configurable *key = configurables; key->name; key++) {
		const json_t *before = entry_of(configure->record, key);
		const json_t *after = entry_of(amendment->record, key);
		if (!json_object_get(amendment->changes, key->name) &&
		    (before == after || json_equal(before, after)))
			continue;
		json_auto_t *value = configurable_get(key, amendment->unit);
		if (!player_take_key(configure->player, key, value))
			json_array_append_new(
				warnings,
				json_sprintf("%s is saved, but --set decides it for this run",
					     key->name));
	}
}

static void on_shown(void *data, const char *failure G_GNUC_UNUSED)
{
	struct request *request = data;
	request_answer(request, json_incref(json_object_get(request->message, "reply")));
}

/* The reply waits in the request, which frees it if the player ends first. */
static void answer_once_shown(struct configure *configure, const struct turn *turn,
			      json_t *warnings)
{
	json_t *reply = reply_success(turn->amendment.begins_trial ? json_string(ON_TRIAL) : NULL);
	if (json_array_size(warnings))
		json_object_set(reply, "warnings", warnings);
	json_object_set_new(turn->request->message, "reply", reply);
	player_await(configure->player, (struct completion){on_shown, turn->request});
}

static void submit(struct configure *configure, struct turn turn);

static void on_verdict(void *data, const char *cause)
{
	struct turn turn = {{cause ? AMEND_UNDO : AMEND_KEEP}};
	error_set(&turn.amendment.cause, "%s", cause ?: "");
	submit(data, turn);
}

static void adopt(struct configure *configure, struct turn *turn)
{
	const struct amendment *amendment = &turn->amendment;
	const json_t *change = json_object_get(amendment->record, "wifi_change");
	json_auto_t *warnings = json_array();
	if (amendment->kind != AMEND_START)
		take_values(configure, amendment, warnings);
	configure->undoing_is_news = json_object_get(configure->record, "trial") &&
				     g_str_equal(member_text(change, "state"), "undone");
	json_decref(configure->record);
	configure->record = json_incref(amendment->record);
	if (amendment->begins_trial)
		wifi_trial_begin(configure->trial, member_text(change, "id"));
	if (configure->undoing_is_news)
		log_problem(UNDONE, member_text(change, "cause"));
	configure->problem = amendment->left_out;
	card_ask(configure->card);
	configure->changed(configure->data);
	if (turn->request)
		answer_once_shown(configure, turn, warnings);
}

static void work(void *turn)
{
	amendment_run(&((struct turn *)turn)->amendment);
}

static void begin_next(struct configure *configure);

static void after_work(void *data)
{
	struct turn *turn = data;
	struct configure *configure = turn->configure;
	if (!configure->player)
		return;
	const char *failure = turn->amendment.failure.text;
	if (*failure && turn->request)
		request_answer(turn->request, reply_failure(failure));
	else if (*failure && turn->amendment.kind == AMEND_KEEP)
		on_verdict(configure, failure);
	else /* an undoing holds even unsaved, since no start takes up a trial */
		adopt(configure, turn);
	turn_destroy(g_queue_pop_head(&configure->turns));
	begin_next(configure);
}

static void begin_next(struct configure *configure)
{
	struct turn *turn;
	while ((turn = g_queue_peek_head(&configure->turns)) &&
	       names_wifi(turn->amendment.changes) && json_object_get(configure->record, "trial")) {
		request_answer(
			turn->request,
			reply_failure("a change of Wi-Fi is on trial; wait for its outcome"));
		turn_destroy(g_queue_pop_head(&configure->turns));
	}
	if (!turn)
		return;
	turn->amendment.unit_path = player_unit(configure->player)->path;
	turn->amendment.record = json_deep_copy(configure->record);
	if (!configure->worker)
		configure->worker = worker_create(player_loop(configure->player));
	worker_run(configure->worker, work, after_work, turn);
}

static void submit(struct configure *configure, struct turn turn)
{
	turn.configure = configure;
	g_queue_push_tail(&configure->turns, g_memdup2(&turn, sizeof turn));
	if (configure->turns.length == 1)
		begin_next(configure);
}

static void on_applied(void *data, const char *hostname)
{
	struct configure *configure = data;
	player_take_hostname(configure->player, hostname);
	configure->changed(configure->data);
}

static void on_trial_news(void *data, const char *id, enum trial_news news, const char *words)
{
	wifi_trial_hear(((struct configure *)data)->trial, id, news, words);
}

struct configure *configure_create(struct player *player, void (*changed)(void *), void *data)
{
	struct configure *configure = g_new(struct configure, 1);
	sd_event *loop = player_loop(player);
	*configure = (struct configure){
		player, changed, data, .trial = wifi_trial_create(loop, on_verdict, configure),
		.card = card_create(loop,
				    (struct card_listener){on_applied, on_trial_news, configure})};
	g_autofree char *folder =
		setup_settings_folder(player_options(player), player_unit(player));
	if (folder)
		configure->record = configured_read(folder, &configure->problem);
	if (json_object_size(json_object_get(configure->record, "keys")) ||
	    json_object_get(configure->record, "trial"))
		submit(configure,
		       (struct turn){{AMEND_START,
				      .cause = {"The unit was restarted during the trial."}}});
	return configure;
}

void configure_destroy(struct configure *configure)
{
	if (!configure)
		return;
	configure->player = NULL;
	if (configure->worker)
		worker_destroy(configure->worker);
	g_queue_clear_full(&configure->turns, turn_destroy);
	card_destroy(configure->card);
	wifi_trial_destroy(configure->trial);
	json_decref(configure->record);
	g_free(configure);
}

static const char *why_locked(const struct configure *configure)
{
	if (!configured_is_allowed(player_unit(configure->player)))
		return CONFIGURED_LOCKED;
	if (configure->record)
		return NULL;
	return *configure->problem.text ? configure->problem.text
					: "with --unit /dev/null, no settings are kept";
}

static json_t *describe_wifi_change(const struct configure *configure)
{
	json_t *change = json_deep_copy(json_object_get(configure->record, "wifi_change"));
	if (wifi_trial_awaits(configure->trial))
		json_object_set_new(change, "awaits",
				    json_string(wifi_trial_awaits(configure->trial)));
	return change;
}

static void add_value(const struct configure *configure, const struct configurable *key,
		      json_t *described)
{
	const struct unit *unit = player_unit(configure->player);
	const struct value *value = unit_value(unit, key->section, key->index);
	const json_t *entry = why_locked(configure) ? NULL : entry_of(configure->record, key);
	json_auto_t *lines = configurable_get(key, unit);
	const char *source = value->given && !value->line ? "run"
			     : entry                      ? "configure"
			     : value->given               ? "unit.ini"
							  : "default";
	json_object_update_new(described,
			       json_pack("{ss sb sb}", "source", source, "saved", entry != NULL,
					 "set", value->given && (!value->text || *value->text)));
	if (!member_is_true(described, "secret"))
		json_object_update_new(described, json_pack("{sO sO*}", "value", lines, "unit_ini",
							    json_object_get(entry, "over")));
	if (configurable_is_wifi(key) && !configure->card)
		json_object_set_new(described, "unavailable", json_string(NO_WIFI));
}

static json_t *list(const struct configure *configure)
{
	json_t *keys = configurable_describe();
	for (size_t i = 0; configurables[i].name; i++)
		add_value(configure, &configurables[i], json_array_get(keys, i));
	const char *locked = why_locked(configure);
	return json_pack(
		"{so so* so* so*}", "keys", keys, "locked", locked ? message_string(locked) : NULL,
		"wifi_change", describe_wifi_change(configure), "hostname",
		configure->card ? message_string(unit_hostname(player_unit(configure->player)))
				: NULL);
}

static const char *why_refused(const struct configure *configure, const struct request *request,
			       const json_t *changes)
{
	if (names_wifi(changes) && !configure->card)
		return NO_WIFI;
	if (json_array_size(json_object_get(changes, "unit.name")) &&
	    member_is_true(request->message, "shared"))
		return "no two units may share a name, so send unit.name to one unit";
	return why_locked(configure);
}

void configure_serve(struct configure *configure, struct request *request)
{
	if (!request->argument) {
		request_answer(request, reply_success(list(configure)));
		return;
	}
	struct error error;
	json_auto_t *changes = configurable_parse(request->argument, &error);
	const char *refusal = changes ? why_refused(configure, request, changes) : error.text;
	if (refusal) {
		request_answer(request, reply_failure(refusal));
		return;
	}
	request_progress(request, 0); /* a slow card is no reason to give up on the answer */
	submit(configure, (struct turn){{AMEND_KEYS, json_incref(changes)}, .request = request});
}

void configure_contact(struct configure *configure, enum contact contact)
{
	wifi_trial_contact(configure->trial, contact);
}

void configure_describe(const struct configure *configure, json_t *status)
{
	json_t *problems = json_object_get(status, "problems");
	json_t *change = describe_wifi_change(configure);
	if (change)
		json_object_set_new(status, "wifi_change", change);
	if (configure->undoing_is_news)
		json_array_append_new(problems, json_sprintf(UNDONE, member_text(change, "cause")));
	if (*configure->problem.text)
		json_array_append_new(problems, message_string(configure->problem.text));
}
