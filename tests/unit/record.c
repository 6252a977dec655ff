/* A record comes through damage to either of its files, and through a kill between the two. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/member.h"
#include "base/record.h"

static const char *const files[] = {"r.json", "r.json.twin"};

static void put(const char *file, const char *text)
{
	assert_true(text ? g_file_set_contents(file, text, -1, NULL) : unlink(file) == 0);
}

static char *get(const char *file)
{
	char *text;
	assert_true(g_file_get_contents(file, &text, NULL, NULL));
	return text;
}

static bool save(const char *word)
{
	json_auto_t *value = json_pack("{ss sf}", "word", word, "real", 0.1F);
	return record_save("r.json", value, &(struct error){0});
}

static void expect(const char *word)
{
	struct error problem = {"stale"};
	json_auto_t *value = record_load("r.json", &problem);
	assert_string_equal(problem.text, "");
	assert_string_equal(value ? member_text_or_null(value, "word") : "", word);
}

static int clear(void **state G_GNUC_UNUSED)
{
	remove(files[0]);
	remove(files[1]);
	return 0;
}

static void either_file_is_mended_from_the_other(void **state G_GNUC_UNUSED)
{
	expect("");
	assert_true(save("right"));
	for (int i = 0; i < 2; i++) {
		g_autofree char *whole = get(files[i]), *flipped = g_strdup(whole);
		g_autofree char *half = g_strndup(whole, strlen(whole) / 2);
		*strstr(flipped, "right") = 'n';
		const char *const damages[] = {NULL, "", "{}", "\xff\n", half, flipped};
		for (size_t d = 0; d < G_N_ELEMENTS(damages); d++) {
			put(files[i], damages[d]);
			expect("right");
			g_autofree char *mended = get(files[i]);
			assert_string_equal(mended, whole);
		}
	}
}

static void what_a_kill_left_goes_with_the_next_save(void **state G_GNUC_UNUSED)
{
	const char *const names[] = {"r.json.K3V0Z2", "r.json.twin.AB12CD", "r.json.backup"};
	for (int i = 0; i < 3; i++)
		put(names[i], "an old secret");
	assert_true(save("new"));
	for (int i = 0; i < 3; i++)
		assert_int_equal(unlink(names[i]) == 0, i == 2);
}

static void what_was_once_loaded_stays(void **state G_GNUC_UNUSED)
{
	put(files[0], "{\"word\": \"old\"}");
	expect("old");
	put(files[0], "");
	expect("old");
	assert_true(save("new"));
	put(files[0], "{\"word\": \"old\"}"); /* as a kill between the two writes leaves it */
	expect("new");
	put(files[1], "");
	expect("new");
}

static void damage_to_both_is_told_and_left_alone(void **state G_GNUC_UNUSED)
{
	put(files[0], "{\"wo");
	put(files[1], "");
	struct error problem;
	assert_null(record_load("r.json", &problem));
	assert_non_null(strstr(problem.text, "r.json is damaged"));
	g_autofree char *left = get(files[0]);
	assert_string_equal(left, "{\"wo");
}

static void a_failed_save_leaves_the_old(void **state G_GNUC_UNUSED)
{
	put(files[0], "{\"word\": \"old\"}");
	assert_int_equal(mkdir(files[1], 0700), 0);
	assert_false(save("new"));
	expect("old");
}

static void the_same_again_writes_nothing(void **state G_GNUC_UNUSED)
{
	assert_true(save("same"));
	for (int i = 0; i < 2; i++) {
		struct stat file;
		assert_int_equal(link(files[i], "held"), 0);
		assert_true(save("same"));
		expect("same");
		assert_int_equal(stat(files[i], &file), 0);
		assert_int_equal(file.st_nlink, 2);
		unlink("held");
	}
}

int main(void)
{
	g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
	if (!folder || chdir(folder) < 0 || !g_setenv("STATE_DIRECTORY", folder, true))
		return 1;
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(either_file_is_mended_from_the_other, clear),
		cmocka_unit_test_teardown(what_a_kill_left_goes_with_the_next_save, clear),
		cmocka_unit_test_teardown(what_was_once_loaded_stays, clear),
		cmocka_unit_test_teardown(damage_to_both_is_told_and_left_alone, clear),
		cmocka_unit_test_teardown(a_failed_save_leaves_the_old, clear),
		cmocka_unit_test_teardown(the_same_again_writes_nothing, clear),
	};
	int failed = cmocka_run_group_tests(tests, NULL, NULL);
	rmdir(folder);
	return failed;
}
