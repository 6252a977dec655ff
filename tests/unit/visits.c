/* What counts as a visit, and how the counts are kept, with no player. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#include "base/member.h"
#include "base/path.h"
#include "base/problems.h"
#include "control/verbs.h"
#include "show/ini-file.h"
#include "stage/hours.h"
#include "visits/cell.h"
#include "visits/ledger.h"
#include "visits/tally.h"
#include "visits/visit.h"

#define HEADER "date,scene,visits,touches,seconds\n"
#define TOTALS "date,visits,touches,seconds\n"
#define HOUR (3600 * SECOND)
enum { MARCH_26 = 20903 }; /* of 2027 */

static sd_event *loop;
static struct timebase timebase = {.virtual = true};
static struct tally *tally;
static struct visit visit;
static int first_day; /* on which second 0 falls, at noon */
static json_t *reply;

static int day_at(void *data G_GNUC_UNUSED, int64_t when)
{
	return first_day ? first_day + (int)((when + 12 * HOUR) / (24 * HOUR)) : NO_DAY;
}

static void on_count(void *data G_GNUC_UNUSED, const char *scene, struct usage counts)
{
	tally_count(tally, scene, counts);
}

/* Its first save is at once, and its second never comes. */
static void restart(int day)
{
	tally_destroy(tally);
	first_day = day;
	timebase.now = 0;
	tally = tally_create((struct tally_setup){loop, &timebase, day_at, .pause = 1000 * HOUR});
	visit = (struct visit){{on_count}};
	visit_meet_scene(&visit, "menu", false, 0);
}

static char *stored(const char *name)
{
	static char path[PATH_MAX];
	g_autofree char *folder = path_in_state("visits");
	g_snprintf(path, sizeof path, "%s/%s", folder, name);
	return path;
}

static void store(const char *name, const char *text)
{
	g_mkdir(stored(""), 0755);
	FILE *file = fopen(stored(name), "we");
	assert_true(fputs(text, file) >= 0 && fclose(file) == 0);
}

static bool is_stored(const char *name)
{
	return g_file_test(stored(name), G_FILE_TEST_EXISTS);
}

static int begin(void **state G_GNUC_UNUSED)
{
	g_autofree char *home = g_strdup_printf("%s/%08x", g_get_user_state_dir(), g_random_int());
	g_setenv("STATE_DIRECTORY", home, true);
	restart(MARCH_26);
	return 0;
}

static int end(void **state G_GNUC_UNUSED)
{
	g_clear_pointer(&tally, tally_destroy);
	g_clear_pointer(&reply, json_decref);
	return 0;
}

static void on_reply(void *data G_GNUC_UNUSED, GString *line)
{
	reply = json_loads(line->str, 0, NULL);
	g_string_free(line, true);
}

/* Once it has been answered, all that was due before has been done. */
static const char *ask(const char *month)
{
	while (sd_event_run(loop, 0) > 0)
		continue;
	g_clear_pointer(&reply, json_decref);
	tally_report(tally, month, (struct tally_asker){on_reply});
	while (!reply)
		sd_event_run(loop, UINT64_MAX);
	return member_text_or_null(reply, "result") ?: reply_cause(reply);
}

static const char *warning(size_t index)
{
	return json_string_value(json_array_get(json_object_get(reply, "warnings"), index)) ?: "";
}

static void assert_status(int visits, int touches, const char *problem)
{
	json_auto_t *status = json_object();
	g_autoptr(GPtrArray) problems = problems_create();
	tally_describe(tally, status, problems);
	assert_int_equal(member_whole(status, "visits_today"), visits);
	assert_int_equal(member_whole(status, "touches_today"), touches);
	assert_int_equal(problems->len, problem != NULL);
	assert_true(!problem || strstr(problems->pdata[0], problem));
}

static int64_t at(int64_t second)
{
	return timebase.now = second * SECOND;
}

static void touch(int64_t second)
{
	visit_notice(&visit, DEED_TOUCH, at(second), 0);
}

static void a_visit_counts_once_and_once_in_each_scene_it_uses(void **state G_GNUC_UNUSED)
{
	touch(10);
	visit_meet_scene(&visit, "map", true, at(11));
	touch(40);
	visit_meet_scene(&visit, "menu", true, at(41));
	touch(45);
	visit_meet_scene(&visit, "text", true, at(46));
	/* They read, for nobody knows how long, and the show resets. */
	visit_meet_scene(&visit, "menu", false, at(105));
	touch(200);
	visit_notice(&visit, DEED_FOLLOW, at(202), 0);
	assert_string_equal(ask(NULL), HEADER "2027-03-26,map,1,1,30\n"
					      "2027-03-26,menu,2,3,8\n"
					      "2027-03-26,text,1,0,0\n");
	assert_string_equal(member_text_or_null(reply, "totals"), TOTALS "2027-03-26,2,4,38\n");
	assert_status(2, 4, NULL);
}

static void scenes_that_nobody_chose_are_not_visited(void **state G_GNUC_UNUSED)
{
	touch(1);
	visit_meet_scene(&visit, "passing", false, at(11));
	visit_meet_scene(&visit, "touched", false, at(21));
	touch(25);
	visit_overrule(&visit);
	visit_meet_scene(&visit, "ordered", true, at(30));
	visit_watch(&visit, true, at(31));
	visit_watch(&visit, false, at(70));
	assert_string_equal(ask(NULL), HEADER "2027-03-26,menu,1,1,10\n"
					      "2027-03-26,touched,1,1,4\n");
}

static void a_pause_ends_a_visit_and_a_stuck_finger_adds_nothing(void **state G_GNUC_UNUSED)
{
	touch(0);
	touch(59);
	touch(119);
	visit_notice(&visit, DEED_FOLLOW, at(5000), 0);
	assert_status(2, 3, NULL);
	visit_notice(&visit, DEED_SCROLL, at(6000), 5 * SECOND);
	visit_notice(&visit, DEED_TOUCH, at(6005), HOUR);
	visit_notice(&visit, DEED_TOUCH, at(6304), HOUR);
	visit_notice(&visit, DEED_TOUCH, at(6604), HOUR);
	assert_string_equal(ask(NULL), HEADER "2027-03-26,menu,5,6,358\n");
}

static void a_chosen_film_counts_while_it_plays_up_to_a_limit(void **state G_GNUC_UNUSED)
{
	touch(0);
	visit_meet_scene(&visit, "short", true, at(0));
	visit_watch(&visit, true, at(0));
	visit_watch(&visit, false, at(200));
	touch(230);
	visit_meet_scene(&visit, "long", true, at(230));
	for (int second = 230; second < 9000; second += 7)
		visit_watch(&visit, true, at(second));
	assert_string_equal(ask(NULL), HEADER "2027-03-26,long,1,0,900\n"
					      "2027-03-26,menu,1,1,0\n"
					      "2027-03-26,short,1,1,230\n");
	assert_status(1, 2, NULL);
}

static void saves_are_few_and_a_stop_loses_nothing(void **state G_GNUC_UNUSED)
{
	ask(NULL);
	restart(MARCH_26);
	assert_false(is_stored(""));
	GStatBuf first, later;
	touch(1);
	ask(NULL);
	assert_int_equal(g_stat(stored("2027-03-26.json"), &first), 0);
	for (int second = 2; second <= 20; second++) {
		touch(second);
		ask(NULL);
	}
	g_stat(stored("2027-03-26.json"), &later);
	assert_memory_equal(&first.st_mtim, &later.st_mtim, sizeof first.st_mtim);
	assert_int_equal(first.st_ino, later.st_ino);
	restart(MARCH_26);
	assert_status(1, 20, NULL);
	touch(1);
	assert_string_equal(ask("2027-03"), HEADER "2027-03-26,menu,2,21,19\n");
}

static void midnight_and_a_clock_that_jumps_lose_nothing(void **state G_GNUC_UNUSED)
{
	touch(12 * 3600 - 5);
	touch(12 * 3600 + 5);
	assert_status(0, 1, NULL);
	first_day += 30000;
	touch(13 * 3600);
	first_day -= 30001;
	tally_check_day(tally);
	touch(14 * 3600);
	assert_string_equal(ask(NULL), HEADER "2027-03-26,menu,2,2,0\n"
					      "2027-03-27,menu,0,1,10\n"
					      "2109-05-16,menu,1,1,0\n");
	assert_status(2, 2, NULL);
}

static void counts_get_their_date_when_the_clock_is_set(void **state G_GNUC_UNUSED)
{
	touch(1);
	restart(NO_DAY);
	touch(1);
	assert_status(1, 1, NULL);
	restart(NO_DAY);
	touch(1);
	touch(3);
	first_day = MARCH_26;
	tally_check_day(tally);
	assert_string_equal(ask(NULL), HEADER "2027-03-26,menu,2,3,2\n,menu,1,1,0\n");
	assert_status(2, 3, NULL);
	assert_string_equal(ask(UNDATED), HEADER ",menu,1,1,0\n");
	json_auto_t *months = json_pack("[ss]", "2027-03", UNDATED);
	assert_true(json_equal(json_object_get(reply, "months"), months));
}

static void no_power(void *data G_GNUC_UNUSED, bool on G_GNUC_UNUSED)
{
}

static void days_are_the_units_own_in_summer_too(void **state G_GNUC_UNUSED)
{
	struct error error;
	struct unit *unit = unit_load(NULL, NULL);
	ini_file_set(unit_section(unit, "hours"), "timezone", "Europe/Warsaw", 0, &error);
	struct hours_setup setup = {.power = no_power};
	assert_true(hours_parse_time("2027-03-27T23:00Z", NULL, &setup.virtual_start, &error));
	struct hours *hours = hours_create(loop, &timebase, setup);
	hours_configure(hours, unit);
	assert_int_equal(hours_day_at(hours, -SECOND), MARCH_26 + 1);
	assert_int_equal(hours_day_at(hours, 0), MARCH_26 + 2);
	assert_int_equal(hours_day_at(hours, 23 * HOUR - SECOND), MARCH_26 + 2);
	assert_int_equal(hours_day_at(hours, 23 * HOUR), MARCH_26 + 3);
	hours_destroy(hours);
	unit_destroy(unit);
}

static void a_disk_that_cannot_be_written_is_named_and_tried_again(void **state G_GNUC_UNUSED)
{
	g_autofree char *folder = path_in_state("visits");
	assert_true(g_file_set_contents(folder, "in the way", -1, NULL));
	touch(1);
	assert_string_equal(ask(NULL), HEADER "2027-03-26,menu,1,1,0\n");
	assert_status(1, 1, "cannot be saved");
	g_unlink(folder);
	restart(MARCH_26);
	assert_status(1, 1, NULL);
}

static void damage_is_mended_or_named_and_a_later_format_left_alone(void **state G_GNUC_UNUSED)
{
	touch(1);
	restart(MARCH_26);
	store("2027-03-26.json", "{\"form");
	assert_string_equal(ask(NULL), HEADER "2027-03-26,menu,1,1,0\n");
	assert_string_equal(warning(0), "");

	const char *later = "{\"format\": 2}";
	store("2027-03-26.json", "");
	store("2027-03-26.json.twin", "");
	store("2027-03-27.json", later);
	touch(1);
	touch(24 * 3600);
	assert_string_equal(ask(NULL), HEADER "2027-03-26,menu,1,1,0\n2027-03-27,menu,1,1,0\n");
	assert_non_null(strstr(warning(0), "2027-03-26.json was damaged"));
	assert_non_null(strstr(warning(1), "2027-03-27.json is from a later release"));
	assert_status(1, 1, "later release");
	restart(MARCH_26);
	g_autofree char *text = NULL;
	g_file_get_contents(stored("2027-03-27.json"), &text, NULL, NULL);
	assert_string_equal(text, later);
}

static void twenty_thousand_scenes_are_counted_in_a_thousand_rows(void **state G_GNUC_UNUSED)
{
	for (int i = 0; i < 20000; i++) {
		char name[16];
		g_snprintf(name, sizeof name, "IMG_%05d", i);
		tally_count(tally, name, (struct usage){1, 1, SECOND});
		if (i == 500)
			restart(MARCH_26);
	}
	tally_count(tally, WHOLE_SCREEN, (struct usage){1});
	g_auto(GStrv) lines = g_strsplit(ask(NULL), "\n", 0);
	assert_int_equal(g_strv_length(lines), 1003);
	assert_string_equal(lines[1], "2027-03-26," OTHER_SCENES ",19000,19000,19000");
	assert_string_equal(member_text_or_null(reply, "totals"),
			    TOTALS "2027-03-26,1,20000,20000\n");
	json_auto_t *running = tally_running_totals(tally);
	assert_int_equal(json_object_size(json_object_get(running, "scenes")), 101);
}

static void the_oldest_days_make_way(void **state G_GNUC_UNUSED)
{
	for (int day = MARCH_26 - 1100; day < MARCH_26; day++) {
		char date[DATE_SIZE];
		ledger_name_day(day, date);
		g_autofree char *name = g_strconcat(date, ".json", NULL);
		store(name, "{\"format\": 1, \"visits\": 0, \"scenes\": {}}");
	}
	store("2020-01-01.json", "{\"format\": 2}");
	store("2020-notes.txt", "");
	assert_true(is_stored("2024-03-21.json"));
	touch(1);
	ask("2027-03");
	assert_false(is_stored("2024-03-21.json") || is_stored("2024-03-21.json.twin"));
	assert_true(is_stored("2024-03-22.json") && is_stored("2027-03-26.json"));
	assert_true(is_stored("2020-01-01.json") && is_stored("2020-notes.txt"));

	/* By their size, too; and that much is not given in one answer. */
	assert_int_equal(truncate(stored("2024-03-23.json"), 97 << 20), 0);
	assert_non_null(strstr(ask(NULL), "name a month, from 2020-01 on"));
	restart(MARCH_26 + 1);
	touch(1);
	ask("2027-03");
	assert_false(is_stored("2024-03-23.json"));
	assert_true(is_stored("2024-03-24.json"));
}

static void no_cell_is_a_formula(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{"plain-name é 地図", "plain-name é 地図"},
		{"=1+1", "'=1+1"},
		{"+1", "'+1"},
		{"-1", "'-1"},
		{"@SUM(A1)", "'@SUM(A1)"},
		{"＝1", "'＝1"},
		{"＠a", "'＠a"},
		{"\t=1", "' =1"},
		{"\r\n-1\x1b", "'  -1 "},
		{"\u00a0\u200b＋1", "'\u00a0\u200b＋1"},
		{"'=1", "''=1"},
		{"'tis", "'tis"},
		{"a,\"b\"", "\"a,\"\"b\"\"\""},
		{"a;=1; －2;b", "\"a;'=1;' －2;b\""},
		{"a;\"=1", "\"a;'\"\"=1\""},
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GString) cell = g_string_new(NULL);
		cell_append(cell, cases[i][0]);
		assert_string_equal(cell->str, cases[i][1]);
	}
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_visit_counts_once_and_once_in_each_scene_it_uses),
		TEST(scenes_that_nobody_chose_are_not_visited),
		TEST(a_pause_ends_a_visit_and_a_stuck_finger_adds_nothing),
		TEST(a_chosen_film_counts_while_it_plays_up_to_a_limit),
		TEST(saves_are_few_and_a_stop_loses_nothing),
		TEST(midnight_and_a_clock_that_jumps_lose_nothing),
		TEST(counts_get_their_date_when_the_clock_is_set),
		TEST(days_are_the_units_own_in_summer_too),
		TEST(a_disk_that_cannot_be_written_is_named_and_tried_again),
		TEST(damage_is_mended_or_named_and_a_later_format_left_alone),
		TEST(twenty_thousand_scenes_are_counted_in_a_thousand_rows),
		TEST(the_oldest_days_make_way),
		TEST(no_cell_is_a_formula),
	};
	sd_event_new(&loop);
	int failures = cmocka_run_group_tests(tests, NULL, NULL);
	sd_event_unref(loop);
	return failures;
}
