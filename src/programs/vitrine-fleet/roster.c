#include "programs/vitrine-fleet/roster.h"

#include <glib.h>

#include "base/clock.h"
#include "base/member.h"
#include "programs/vitrine-fleet/audience.h"
#include "programs/vitrine-fleet/bounded.h"

enum {
	USUAL_HEARTBEAT_SECONDS = 30,
	MISSED_HEARTBEATS = 3,
	FROZEN_AFTER_SECONDS = 10,
	MOST_GROUPS = 64,
	MOST_PROBLEMS = 30,
	PROBLEMS_IN_A_ROW = 3,
	MOST_LISTED = 16,
};

static const char *const health_names[] = {
	[OFFLINE] = "offline",   [FROZEN] = "frozen",     [SILENT] = "silent",
	[NO_TOUCH] = "no-touch", [TROUBLED] = "troubled", [UNKNOWN] = "unknown",
	[WELL] = "well",
};

struct member {
	char *name;
	json_t *groups; /* NULL if its release does not say */
	json_t *facts;  /* of its latest status */
	bool gone;      /* says that status */
	bool live;
	int64_t since; /* it was last heard, or could first have been */
	int64_t patience;
	json_int_t last_heard;

	/* As pages were last told */
	json_t *row;
	enum health health;
	json_int_t revision;
	bool changed; /* perhaps, since then */
};

struct roster {
	GHashTable *members;
	bool linked, unsaved;
	json_int_t revision, last_removal;
};

/* It runs on while a laptop sleeps. */
static int64_t present(void)
{
	return clock_read(CLOCK_BOOTTIME);
}

static void member_destroy(void *data)
{
	struct member *member = data;
	g_free(member->name);
	json_decref(member->groups);
	json_decref(member->facts);
	json_decref(member->row);
	g_free(member);
}

static struct member *find(const struct roster *roster, const char *name)
{
	return g_hash_table_lookup(roster->members, name);
}

static GHashTableIter walk(const struct roster *roster)
{
	GHashTableIter members;
	g_hash_table_iter_init(&members, roster->members);
	return members;
}

static struct member *next(GHashTableIter *members)
{
	void *member;
	return g_hash_table_iter_next(members, NULL, &member) ? member : NULL;
}

static struct member *enrol(struct roster *roster, const char *name)
{
	struct member *member = g_new(struct member, 1);
	*member = (struct member){g_strdup(name), .since = present(),
				  .patience = MISSED_HEARTBEATS * USUAL_HEARTBEAT_SECONDS * SECOND};
	g_hash_table_insert(roster->members, member->name, member);
	return member;
}

static json_t *read_groups(const json_t *message)
{
	return bounded_list(json_object_get(message, "groups"), MOST_GROUPS, MOST_NAME_BYTES);
}

struct roster *roster_create(json_t *saved)
{
	struct roster *roster = g_new0(struct roster, 1);
	roster->members = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, member_destroy);
	/* Beyond every revision of an earlier run, which a page may still hold. */
	roster->revision = roster->last_removal = g_get_real_time();
	const char *name;
	json_t *entry;
	json_object_foreach (saved, name, entry) {
		struct member *member = enrol(roster, name);
		member->groups = read_groups(entry);
		member->last_heard = member_whole(entry, "heard");
	}
	return roster;
}

json_t *roster_to_save(struct roster *roster)
{
	json_t *saved = json_object();
	GHashTableIter members = walk(roster);
	for (struct member *member; (member = next(&members));)
		json_object_set_new(saved, member->name,
				    json_pack("{sO* sI}", "groups", member->groups, "heard",
					      member->last_heard));
	roster->unsaved = false;
	return saved;
}

bool roster_is_unsaved(const struct roster *roster)
{
	return roster->unsaved;
}

void roster_set_linked(struct roster *roster, bool linked)
{
	roster->linked = linked;
	GHashTableIter members = walk(roster);
	for (struct member *member; (member = next(&members));) {
		member->live = member->gone = false;
		member->since = present();
	}
}

static json_t *read_facts(const json_t *status)
{
	static const char *const texts[] = {"state",  "title",   "scene", "source",
					    "output", "version", NULL};
	static const char *const numbers[] = {
		"width",        "height",       "temperature",           "uptime_seconds",
		"idle_seconds", "visits_today", "frame_overdue_seconds", NULL};
	static const char *const flags[] = {"screen_on", "touch_missing", "can_roll_back",
					    "installing", NULL};
	static const char *const lists[] = {"touch_devices", "addresses", NULL};
	if (!json_is_boolean(json_object_get(status, "online")) || !*member_text(status, "state"))
		return json_pack("{s[s] si}", "problems", "its status cannot be read",
				 "problem_count", 1);
	json_t *facts = json_object();
	for (const char *const *key = texts; *key; key++)
		json_object_set_new(facts, *key,
				    bounded_text(json_object_get(status, *key), MOST_NAME_BYTES));
	for (const char *const *key = numbers; *key; key++)
		if (json_is_number(json_object_get(status, *key)))
			json_object_set(facts, *key, json_object_get(status, *key));
	for (const char *const *key = flags; *key; key++)
		if (json_is_boolean(json_object_get(status, *key)))
			json_object_set(facts, *key, json_object_get(status, *key));
	for (const char *const *key = lists; *key; key++)
		json_object_set_new(
			facts, *key,
			bounded_list(json_object_get(status, *key), MOST_LISTED, MOST_NAME_BYTES));
	const json_t *problems = json_object_get(status, "problems");
	json_object_set_new(facts, "problems",
			    bounded_list(problems, MOST_PROBLEMS, MOST_CAUSE_BYTES));
	json_object_set_new(facts, "problem_count",
			    json_integer((json_int_t)json_array_size(problems)));
	return facts;
}

bool roster_hear(struct roster *roster, const char *name, const json_t *status, bool live)
{
	struct member *member = find(roster, name);
	if (!member && g_hash_table_size(roster->members) >= MOST_UNITS)
		return false;
	bool gone = json_is_false(json_object_get(status, "online"));
	roster->unsaved |= !member || (live && gone);
	member = member ? member : enrol(roster, name);
	json_auto_t *groups = read_groups(status);
	if (groups && !json_equal(groups, member->groups)) {
		json_decref(member->groups);
		member->groups = json_incref(groups);
		roster->unsaved = true;
	}
	double heartbeat = member_number(status, "heartbeat_seconds") ?: USUAL_HEARTBEAT_SECONDS;
	member->patience = clock_from_seconds(MISSED_HEARTBEATS * CLAMP(heartbeat, 0.1, 300));
	json_decref(member->facts);
	member->facts = read_facts(status);
	member->gone = gone;
	member->live = live;
	member->since = present();
	member->changed = true;
	if (live && !gone)
		member->last_heard = g_get_real_time() / G_USEC_PER_SEC;
	return true;
}

void roster_remove(struct roster *roster, const char *name)
{
	if (!g_hash_table_remove(roster->members, name))
		return;
	roster->last_removal = ++roster->revision;
	roster->unsaved = true;
}

static enum health health_of(const struct roster *roster, const struct member *member)
{
	if (!member || !roster->linked)
		return UNKNOWN;
	if (member->gone)
		return OFFLINE;
	if (present() - member->since > member->patience)
		return SILENT;
	if (!member->live)
		return UNKNOWN;
	const char *state = member_text(member->facts, "state");
	if (g_str_equal(state, "frozen") ||
	    member_number(member->facts, "frame_overdue_seconds") > FROZEN_AFTER_SECONDS)
		return FROZEN;
	if (member_is_true(member->facts, "touch_missing"))
		return NO_TOUCH;
	bool blank = g_str_equal(state, "empty") || g_str_equal(state, "waiting");
	return blank || member_number(member->facts, "problem_count") > 0 ? TROUBLED : WELL;
}

static bool is_current(enum health health)
{
	return health != OFFLINE && health != SILENT && health != UNKNOWN;
}

bool roster_has(const struct roster *roster, const char *name)
{
	return find(roster, name);
}

enum health roster_health(const struct roster *roster, const char *name)
{
	return health_of(roster, find(roster, name));
}

bool roster_is_away(const struct roster *roster, const char *name)
{
	enum health health = roster_health(roster, name);
	return health == OFFLINE || health == SILENT;
}

bool roster_is_lit(const struct roster *roster, const char *name)
{
	const struct member *member = find(roster, name);
	enum health health = health_of(roster, member);
	return is_current(health) && health != FROZEN && member_is_true(member->facts, "screen_on");
}

static bool belongs(const struct member *member, const char *audience)
{
	const char *wanted = audience_name(audience, "group/");
	if (!wanted)
		return g_str_equal(audience, "all") ||
		       !g_strcmp0(audience_name(audience, "unit/"), member->name);
	size_t i;
	json_t *group;
	json_array_foreach (member->groups, i, group)
		if (g_str_equal(wanted, json_string_value(group)))
			return true;
	return false;
}

json_t *roster_reach(const struct roster *roster, const char *audience)
{
	json_t *names = json_array();
	GHashTableIter members = walk(roster);
	for (struct member *member; (member = next(&members));)
		if (belongs(member, audience))
			json_array_append_new(names, json_string(member->name));
	return names;
}

int roster_count_ungrouped(const struct roster *roster)
{
	int count = 0;
	GHashTableIter members = walk(roster);
	for (struct member *member; (member = next(&members));)
		count += !member->groups;
	return count;
}

json_t *roster_addresses(const struct roster *roster)
{
	json_t *addresses = json_array();
	GHashTableIter members = walk(roster);
	for (struct member *member; (member = next(&members));)
		json_array_extend(addresses, json_object_get(member->facts, "addresses"));
	return addresses;
}

/* What is true of a unit however long ago it was heard. */
static json_t *describe(const struct member *member, enum health health)
{
	return json_pack("{ss ss so* so*}", "name", member->name, "health", health_names[health],
			 "groups", json_deep_copy(member->groups), "heard",
			 member->last_heard && !is_current(health)
				 ? json_integer(member->last_heard)
				 : NULL);
}

/* It leaves out the counters, which change with every heartbeat. */
static json_t *make_row(const struct member *member, enum health health)
{
	static const char *const keys[] = {"state",      "title",         "scene", "screen_on",
					   "installing", "problem_count", NULL};
	json_t *row = describe(member, health);
	if (!is_current(health))
		return row;
	for (const char *const *key = keys; *key; key++)
		json_object_set(row, *key, json_object_get(member->facts, *key));
	json_object_set_new(row, "problems",
			    bounded_list(json_object_get(member->facts, "problems"),
					 PROBLEMS_IN_A_ROW, MOST_NAME_BYTES));
	return row;
}

static void refresh_row(struct roster *roster, struct member *member)
{
	enum health health = health_of(roster, member);
	if (member->row && !member->changed && health == member->health)
		return;
	json_t *row = make_row(member, health);
	if (!json_equal(row, member->row))
		member->revision = ++roster->revision;
	json_decref(member->row);
	member->row = row;
	member->health = health;
	member->changed = false;
}

json_t *roster_changes(struct roster *roster, json_int_t after)
{
	bool whole = after < roster->last_removal || after > roster->revision;
	json_t *rows = json_array();
	GHashTableIter members = walk(roster);
	for (struct member *member; (member = next(&members));) {
		refresh_row(roster, member);
		if (whole || member->revision > after)
			json_array_append(rows, member->row);
	}
	return json_pack("{sI sb so}", "revision", roster->revision, "whole", whole, "units", rows);
}

json_t *roster_details(const struct roster *roster, const char *name)
{
	const struct member *member = find(roster, name);
	enum health health = health_of(roster, member);
	json_t *details = member ? describe(member, health) : NULL;
	if (is_current(health))
		json_object_update(details, member->facts);
	return details;
}
