#include "stage/lineup.h"

#include "base/backoff.h"
#include "base/log.h"
#include "base/problems.h"
#include "base/spelling.h"
#include "show/language.h"

enum { MOST_WARNINGS = 100 };

struct trouble {
	char *problem; /* NULL once it has recovered */
	struct backoff backoff;
	int64_t retry_at;
	GPtrArray *warnings;
};

struct lineup {
	const struct show *show;
	const struct timebase *time;
	struct hours *hours;
	struct trouble **troubles; /* by scene; mostly NULL */
};

static void trouble_destroy(struct trouble *trouble)
{
	if (!trouble)
		return;
	g_ptr_array_unref(trouble->warnings);
	g_free(trouble->problem);
	g_free(trouble);
}

struct lineup *lineup_create(const struct show *show, const struct timebase *time,
			     struct hours *hours)
{
	struct lineup lineup = {show_ref(show), time, hours,
				g_new0(struct trouble *, show_section_count(show))};
	return g_memdup2(&lineup, sizeof lineup);
}

void lineup_destroy(struct lineup *lineup)
{
	if (!lineup)
		return;
	for (int i = 0; i < show_section_count(lineup->show); i++)
		trouble_destroy(lineup->troubles[i]);
	show_unref(lineup->show);
	g_free(lineup->troubles);
	g_free(lineup);
}

void lineup_inherit(struct lineup *lineup, struct lineup *from, int edited, bool edits_all)
{
	const struct show *show = lineup->show;
	bool translated = show->language != from->show->language;
	int owner = edited >= show_length(show) ? show_scene(show, edited)->owner : -1;
	for (int i = 0; i < show_section_count(show); i++) {
		if (i == edited || lineup->troubles[i] || !from->troubles[i])
			continue;
		lineup->troubles[i] = g_steal_pointer(&from->troubles[i]);
		if (translated || i == owner)
			lineup->troubles[i]->retry_at = 0;
		if (edits_all)
			g_ptr_array_set_size(lineup->troubles[i]->warnings, 0);
	}
}

static struct trouble *trouble_of(struct lineup *lineup, int scene)
{
	if (!lineup->troubles[scene]) {
		struct trouble trouble = {NULL, {2 * SECOND, 600 * SECOND}, 0, problems_create()};
		lineup->troubles[scene] = g_memdup2(&trouble, sizeof trouble);
	}
	return lineup->troubles[scene];
}

void lineup_fail(struct lineup *lineup, int scene, const char *problem)
{
	struct trouble *trouble = trouble_of(lineup, scene);
	if (g_strcmp0(trouble->problem, problem) != 0)
		log_problem("%s", problem);
	g_free(trouble->problem);
	trouble->problem = g_strdup(problem);
	int64_t now = clock_now();
	trouble->retry_at = lineup->time->virtual ? NEVER
						  : now + backoff_fail(&trouble->backoff, now);
}

void lineup_suspect(struct lineup *lineup, const struct crash_guard *guard)
{
	for (int i = 0; guard && i < show_section_count(lineup->show); i++) {
		const char *name = show_scene(lineup->show, i)->name;
		if (!crash_guard_suspects(guard, name))
			continue;
		g_autofree char *problem = g_strdup_printf(
			"the %s \"%s\" took the player down twice, and is set aside for an hour",
			show_scene(lineup->show, i)->is_zone ? "zone" : "scene", name);
		lineup_fail(lineup, i, problem);
		lineup->troubles[i]->retry_at = clock_now() + SET_ASIDE_FOR;
	}
}

void lineup_recover(struct lineup *lineup, int scene)
{
	struct trouble *trouble = lineup->troubles[scene];
	if (!trouble)
		return;
	g_clear_pointer(&trouble->problem, g_free);
	trouble->retry_at = 0;
	backoff_recover(&trouble->backoff, clock_now());
}

void lineup_warn(struct lineup *lineup, int scene, const GPtrArray *warnings)
{
	for (unsigned i = 0; i < MIN(warnings->len, MOST_WARNINGS); i++) {
		GPtrArray *known = trouble_of(lineup, scene)->warnings;
		if (known->len < MOST_WARNINGS && problems_note(known, warnings->pdata[i]))
			log_problem("%s", (char *)warnings->pdata[i]);
	}
}

static int64_t retry_at(const struct lineup *lineup, int scene)
{
	return lineup->troubles[scene] ? lineup->troubles[scene]->retry_at : 0;
}

static const char *text_of(const struct show *show, const struct show_scene *zone, const char *key)
{
	const struct entry *entry = entry_deciding(zone, key, show->language);
	return entry ? entry->text : "";
}

static bool is_placed_alike(const struct show *show, const struct show_scene *a,
			    const struct show_scene *b)
{
	const char *key = *text_of(show, a, "at") ? "at" : "on";
	struct box ours, theirs;
	return spelling_box(text_of(show, a, key), &ours) &&
	       spelling_box(text_of(show, b, key), &theirs) && box_equal(ours, theirs);
}

/* While the time is unknown no hours hold a zone back, so those that take turns in one place would
 * lie over one another. The first has it. */
static bool is_crowded_out(const struct lineup *lineup, int index)
{
	const struct show *show = lineup->show;
	const struct show_scene *zone = show_scene(show, index);
	if (!zone->is_zone || !zone->when || hours_wall(lineup->hours))
		return false;
	const struct show_scene *owner =
		zone->owner < 0 ? show->head : show_scene(show, zone->owner);
	for (int i = show_length(show) + owner->first_zone; i < index; i++) {
		const struct show_scene *other = show_scene(show, i);
		if (other->when && hours_allow(lineup->hours, other) &&
		    is_placed_alike(show, zone, other))
			return !spelling_same(text_of(show, zone, "when"),
					      text_of(show, other, "when"));
	}
	return false;
}

bool lineup_allows(const struct lineup *lineup, int index)
{
	const struct show_scene *section = show_scene(lineup->show, index);
	int64_t retry = retry_at(lineup, index);
	return section->type &&
	       (!retry || MAX(lineup->time->now, timebase_present(lineup->time)) >= retry) &&
	       hours_allow(lineup->hours, section) && !is_crowded_out(lineup, index);
}

const char *lineup_problem(const struct lineup *lineup, int index)
{
	return lineup->troubles[index] ? lineup->troubles[index]->problem : NULL;
}

int lineup_seek(const struct lineup *lineup, int index, int direction)
{
	for (int length = show_length(lineup->show), tried = 0; tried < length; tried++) {
		int at = (index + tried * direction + 2 * length) % length;
		if (lineup_allows(lineup, at))
			return at;
	}
	return -1;
}

int64_t lineup_next_change(const struct lineup *lineup)
{
	int64_t soonest = NEVER;
	for (int i = 0; i < show_section_count(lineup->show); i++) {
		const struct schedule *when = show_scene(lineup->show, i)->when;
		if (retry_at(lineup, i) > lineup->time->now)
			soonest = MIN(soonest, retry_at(lineup, i));
		if (when)
			soonest = hours_next_change(lineup->hours, when, soonest);
	}
	return soonest;
}

const char *lineup_fault(const struct lineup *lineup)
{
	if (lineup->show->errors->len > 0)
		return lineup->show->errors->pdata[0];
	for (int i = 0; i < show_section_count(lineup->show); i++)
		if (lineup_problem(lineup, i))
			return lineup_problem(lineup, i);
	return NULL;
}

void lineup_list_findings(const struct lineup *lineup, GPtrArray *failures, GPtrArray *warnings)
{
	problems_append(warnings, lineup->show->warnings);
	for (int i = 0; i < show_section_count(lineup->show); i++) {
		const struct trouble *trouble = lineup->troubles[i];
		if (trouble && trouble->problem)
			g_ptr_array_add(failures, g_strdup(trouble->problem));
		if (trouble)
			problems_append(warnings, trouble->warnings);
	}
}

void lineup_list_problems(const struct lineup *lineup, GPtrArray *problems)
{
	g_autoptr(GPtrArray) failures = problems_create(), warnings = problems_create();
	lineup_list_findings(lineup, failures, warnings);
	problems_sample(problems, lineup->show->errors);
	problems_sample(problems, warnings);
	problems_sample(problems, failures);
}
