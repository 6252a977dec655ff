#include "visits/tally.h"

#include "base/alarm.h"
#include "base/problems.h"
#include "control/lines.h"
#include "process/worker.h"
#include "visits/report.h"

/* Each is three series for Prometheus to keep. */
enum { MOST_RUNNING_SCENES = 100 };

struct tally {
	struct tally_setup setup;
	struct count_table *fresh; /* which the ledger has not had yet */
	struct count_table *running;
	struct usage running_screen;
	struct today {
		int day;
		unsigned edition; /* goes up whenever the day changes */
		struct usage screen;
	} today;

	struct worker *worker; /* NULL if nothing is kept, as are the next three */
	struct ledger *ledger; /* the worker's */
	sd_event_source *save_alarm, *recall_alarm;
	bool save_is_due, closing;
	int64_t next_save; /* at the earliest */
	struct error problem;
};

/* The worker first adds `counts` to the ledger, and then does `work`. */
struct errand {
	void (*work)(struct errand *errand);
	void (*after)(struct errand *errand);
	struct tally *tally;
	struct count_table *counts;
	struct today today; /* when it set out */

	char *month;
	struct tally_asker asker;
	GString *reply;
	struct usage recalled;
	struct error failure;
};

static void run_errand(void *item)
{
	struct errand *errand = item;
	ledger_add(errand->tally->ledger, errand->counts);
	errand->work(errand);
}

static void end_errand(void *item)
{
	struct errand *errand = item;
	errand->after(errand);
	g_free(errand->month);
	g_free(errand->counts);
	g_free(errand);
}

static void send_errand(struct tally *tally, struct errand errand)
{
	errand.tally = tally;
	errand.today = tally->today;
	errand.counts = count_table_copy(tally->fresh);
	tally->fresh->length = 0;
	/* What was counted before the clock was set can be dated now. */
	for (int i = 0; i < errand.counts->length; i++) {
		struct count_row *row = &errand.counts->rows[i];
		if (row->day == NO_DAY)
			row->day = tally->setup.day_at(tally->setup.data, row->begun);
	}
	worker_run(tally->worker, run_errand, end_errand, g_memdup2(&errand, sizeof errand));
}

/* Saving. */

static void plan_save(struct tally *tally)
{
	if (!tally->worker || tally->save_is_due)
		return;
	tally->save_is_due = true;
	/* The network may yet bring the date. */
	int64_t delay = tally->today.day == NO_DAY ? tally->setup.pause : tally->setup.delay;
	alarm_set(tally->save_alarm, MAX(clock_now() + delay, tally->next_save));
}

static void save(struct errand *errand)
{
	if (ledger_save(errand->tally->ledger, &errand->failure))
		errand->failure.text[0] = '\0';
	else
		error_prefix(&errand->failure, "visits are counted, but cannot be saved: ");
}

static void after_saving(struct errand *errand)
{
	struct tally *tally = errand->tally;
	if (errand->failure.text[0] && !tally->problem.text[0])
		log_problem("%s", errand->failure.text);
	tally->problem = errand->failure;
	if (tally->problem.text[0])
		plan_save(tally);
}

static int on_save_due(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED,
		       void *data)
{
	struct tally *tally = data;
	tally->save_is_due = false;
	tally->next_save = clock_now() + tally->setup.pause;
	send_errand(tally, (struct errand){save, after_saving});
	return 0;
}

/* Today. A clock that is set, or put back, may arrive in a day that has counts already. */

static struct usage read_day(const struct ledger *ledger, int day)
{
	char date[DATE_SIZE];
	ledger_name_day(day, date);
	json_auto_t *record = ledger_read(ledger, date, &(struct error){0});
	return ledger_screen_counts(record);
}

static void recall(struct errand *errand)
{
	errand->recalled = read_day(errand->tally->ledger, errand->today.day);
}

static void after_recalling(struct errand *errand)
{
	struct today *today = &errand->tally->today;
	if (today->edition != errand->today.edition)
		return;
	today->screen.visits += errand->recalled.visits - errand->today.screen.visits;
	today->screen.touches += errand->recalled.touches - errand->today.screen.touches;
}

static int on_recall_due(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED,
			 void *tally)
{
	send_errand(tally, (struct errand){recall, after_recalling});
	return 0;
}

static int day_now(const struct tally *tally)
{
	return tally->setup.day_at(tally->setup.data, timebase_present(tally->setup.time));
}

void tally_check_day(struct tally *tally)
{
	int day = day_now(tally);
	if (day == tally->today.day)
		return;
	tally->today = (struct today){day, tally->today.edition + 1};
	if (tally->worker)
		alarm_set(tally->recall_alarm, day == NO_DAY ? NEVER : 0);
}

struct tally *tally_create(struct tally_setup setup)
{
	struct tally *tally = g_new(struct tally, 1);
	*tally = (struct tally){setup, count_table_create(MOST_SCENES_A_DAY),
				count_table_create(MOST_RUNNING_SCENES)};
	tally->today.day = day_now(tally);
	if (!setup.loop)
		return tally;
	tally->worker = worker_create(setup.loop);
	tally->ledger = ledger_create();
	tally->save_alarm = alarm_create(setup.loop, on_save_due, tally);
	tally->recall_alarm = alarm_create(setup.loop, on_recall_due, tally);
	if (tally->today.day != NO_DAY)
		tally->today.screen = read_day(tally->ledger, tally->today.day);
	return tally;
}

void tally_destroy(struct tally *tally)
{
	if (!tally)
		return;
	if (tally->worker) {
		tally->closing = true;
		/* A save that is under way may yet fail, and is then tried once more. */
		if (tally->next_save || tally->save_is_due)
			on_save_due(NULL, 0, tally);
		worker_destroy(tally->worker);
		ledger_destroy(tally->ledger);
		sd_event_source_disable_unref(tally->save_alarm);
		sd_event_source_disable_unref(tally->recall_alarm);
	}
	g_free(tally->fresh);
	g_free(tally->running);
	g_free(tally);
}

static void add_to_screen(struct usage *screen, const char *scene, struct usage counts)
{
	if (*scene)
		counts.visits = 0;
	usage_add(screen, counts);
}

void tally_count(struct tally *tally, const char *scene, struct usage counts)
{
	tally_check_day(tally);
	count_table_add(tally->fresh, tally->today.day, scene, counts,
			timebase_present(tally->setup.time));
	if (*scene)
		count_table_add(tally->running, NO_DAY, scene, counts, 0);
	add_to_screen(&tally->today.screen, scene, counts);
	add_to_screen(&tally->running_screen, scene, counts);
	plan_save(tally);
}

/* Questions. */

static void report(struct errand *errand)
{
	json_auto_t *reply = report_visits(errand->tally->ledger, errand->month, errand->today.day);
	lines_append(errand->reply = g_string_new(NULL), reply);
}

static void after_reporting(struct errand *errand)
{
	if (errand->tally->closing)
		g_string_free(errand->reply, true);
	else
		errand->asker.answer(errand->asker.data, errand->reply);
}

bool tally_report(struct tally *tally, const char *month, struct tally_asker asker)
{
	if (!tally->worker)
		return false;
	tally_check_day(tally);
	send_errand(tally, (struct errand){report, after_reporting, .month = g_strdup(month),
					   .asker = asker});
	return true;
}

static json_t *describe_counts(struct usage counts)
{
	return json_pack("{sI sI sf}", "visits", (json_int_t)counts.visits, "touches",
			 (json_int_t)counts.touches, "seconds", clock_rough_seconds(counts.time));
}

json_t *tally_running_totals(const struct tally *tally)
{
	json_t *totals = describe_counts(tally->running_screen), *scenes = json_object();
	for (int i = 0; i < tally->running->length; i++) {
		g_autofree char *name = g_utf8_make_valid(tally->running->rows[i].scene, -1);
		json_object_set_new(scenes, name, describe_counts(tally->running->rows[i].counts));
	}
	json_object_set_new(totals, "scenes", scenes);
	return totals;
}

void tally_describe(struct tally *tally, json_t *status, GPtrArray *problems)
{
	tally_check_day(tally);
	json_object_update_new(
		status, json_pack("{sI sI}", "visits_today", (json_int_t)tally->today.screen.visits,
				  "touches_today", (json_int_t)tally->today.screen.touches));
	if (tally->problem.text[0])
		problems_note(problems, tally->problem.text);
}
