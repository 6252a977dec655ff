/* The stage alone; then the playlist, the queue of changes and the idle, each over only what lies
 * beneath it. Scenes load, or fail, when they are told to. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "media/media.h"
#include "stage/changes.h"
#include "stage/idle.h"

static sd_event *loop;
static struct timebase timebase = {.virtual = true, .begun = true};
static struct display *display;
static struct media *media;
static struct unit *unit;
static struct hours *hours;
static struct stage *stage;
static struct playlist *playlist;
static struct idle *idle;
static enum layer_state unseen_state; /* of every scene that is not yet on screen */
static GString *story;

static void *create(const struct layer_env *env G_GNUC_UNUSED)
{
	return NULL;
}

static void configure(void *self G_GNUC_UNUSED, const struct view *view G_GNUC_UNUSED)
{
}

static void update(void *self G_GNUC_UNUSED, const struct tick *tick, struct layer_status *status)
{
	status->state = tick->shown ? LAYER_READY : unseen_state;
	status->problem = "broken";
	status->hidden = true;
}

static const struct layer_type puppet = {"puppet", .create = create, .destroy = g_free,
					 .configure = configure, .update = update};
static const struct catalog catalog = {(const struct layer_type *const[]){&puppet, NULL},
				       (const struct layer_type *const[]){NULL}};

static const struct show *make_show(const char *keys)
{
	g_autofree char *text =
		g_strconcat("[show]\ntransition = none\n", keys,
			    "\n[scene a]\ntype = puppet\n[scene b]\ntype = puppet\n", NULL);
	return show_parse(text, "/", "show.ini", &catalog);
}

static void ignore(void *data G_GNUC_UNUSED)
{
}

static void on_arrived(void *data G_GNUC_UNUSED, const struct scene *scene)
{
	g_string_append_printf(story, "%s ", scene->name);
	if (playlist)
		playlist_arrived(playlist, scene);
}

static void on_failed(void *data G_GNUC_UNUSED, const struct scene *scene)
{
	g_string_append_printf(story, "!%s ", scene->name);
	if (playlist)
		playlist_failed(playlist, scene);
}

static struct audience audience(void *data G_GNUC_UNUSED)
{
	return idle ? idle_audience(idle) : (struct audience){0};
}

static void on_adopted(void *data G_GNUC_UNUSED, const struct show *before G_GNUC_UNUSED)
{
}

static void on_notice(void *data G_GNUC_UNUSED, const char *cause)
{
	assert_null(cause);
}

static void tell(void *name, const char *failure)
{
	g_string_append_printf(story, "(%s: %s) ", (char *)name, failure ? failure : "ok");
}

static void run_until(int seconds)
{
	timebase.now = seconds * SECOND;
	for (int frame = 0; frame < 8; frame++) {
		sd_event_run(loop, 0);
		if (idle)
			idle_update(idle, true);
		if (playlist)
			playlist_update(playlist, true);
		stage_advance(stage, playlist && playlist_holds(playlist), &(bool){0});
		if (playlist)
			playlist_answer(playlist);
	}
}

static void assert_story(const char *expected)
{
	assert_string_equal(story->str, expected);
	g_string_truncate(story, 0);
}

static void play(const char *keys)
{
	playlist = playlist_create(
		&timebase, stage, hours, NULL,
		(struct playlist_listener){audience, on_adopted, NULL, on_notice, ignore});
	const struct show *show = make_show(keys);
	playlist_propose(playlist, (struct proposal){show, -1}, (struct completion){0});
	show_unref(show);
	run_until(0);
	assert_story("a ");
}

static void the_old_scene_stays_until_the_new_is_ready(void **state G_GNUC_UNUSED)
{
	const struct show *show = make_show("");
	stage_cue(stage, show, 0, TRANSITION_NONE);
	run_until(0);
	for (unseen_state = LAYER_LOADING; unseen_state <= LAYER_FAILED; unseen_state += 2) {
		stage_cue(stage, show, 1, TRANSITION_NONE);
		run_until(1);
		assert_int_equal(stage_current(stage)->index, 0);
	}
	assert_story("a !b ");
	show_unref(show);
}

static void a_failure_goes_to_whoever_asked_for_that_scene(void **state G_GNUC_UNUSED)
{
	play("");
	unseen_state = LAYER_LOADING;
	assert_true(playlist_go_to(playlist, (struct destination){"b"},
				   (struct completion){tell, "goto"}, &(struct error){0}));
	playlist_await(playlist, (struct completion){tell, "other"});
	run_until(1);
	assert_story("(other: ok) ");
	unseen_state = LAYER_FAILED;
	run_until(2);
	assert_story("!b (goto: broken) ");
}

static bool build(void *title, const struct show *playing G_GNUC_UNUSED, struct proposal *proposal,
		  struct error *error G_GNUC_UNUSED)
{
	g_autofree char *keys = g_strconcat("title = ", title, NULL);
	proposal->show = make_show(keys);
	return true;
}

static void changes_take_turns_and_each_hears_its_own_end(void **state G_GNUC_UNUSED)
{
	play("");
	struct changes *changes = changes_create(loop, playlist);
	unseen_state = LAYER_LOADING;
	changes_submit(changes, (struct change){build, NULL, tell, NULL, "needless", true});
	run_until(1);
	changes_submit(changes, (struct change){build, NULL, tell, NULL, "bad", true});
	changes_submit(changes, (struct change){build, NULL, tell, NULL, "good"});
	run_until(2);
	assert_story("");
	unseen_state = LAYER_FAILED;
	stage_advance(stage, false, &(bool){0});
	assert_null(playlist_show(playlist)->settings.values[SHOW_TITLE].text);
	unseen_state = LAYER_READY;
	run_until(3);
	assert_story("!a (bad: broken) a (good: ok) ");
	assert_string_equal(playlist_show(playlist)->settings.values[SHOW_TITLE].text, "good");
	assert_int_equal(changes_latest(changes), 3);
	changes_destroy(changes);
}

static void the_idle_leads_to_the_attract_scene_and_a_touch_back(void **state G_GNUC_UNUSED)
{
	play("idle = 10\nattract = b");
	idle = idle_create(&timebase, stage, playlist, (struct idle_listener){NULL, ignore});
	run_until(9);
	assert_story("");
	run_until(10);
	assert_story("b ");
	assert_int_equal(idle_notice(idle, &(struct event){EVENT_DOWN, 10 * SECOND}),
			 SIGN_OF_WAKING);
	run_until(11);
	assert_story("a ");
}

static int set_up(void **state G_GNUC_UNUSED)
{
	timebase.now = 0;
	unseen_state = LAYER_READY;
	stage = stage_create(
		&timebase, hours, NULL,
		(struct stage_listener){ignore, on_arrived, on_failed, .wake = ignore});
	media = media_create(loop, display_gfx(display), ignore, NULL);
	stage_open(stage, display, media, (struct zone_listener){.wake = ignore});
	stage_configure(stage, unit);
	return 0;
}

static int tear_down(void **state G_GNUC_UNUSED)
{
	idle_destroy(g_steal_pointer(&idle));
	playlist_destroy(g_steal_pointer(&playlist));
	stage_destroy(stage);
	media_destroy(media);
	return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(the_old_scene_stays_until_the_new_is_ready),
		TEST(a_failure_goes_to_whoever_asked_for_that_scene),
		TEST(changes_take_turns_and_each_hears_its_own_end),
		TEST(the_idle_leads_to_the_attract_scene_and_a_touch_back)};
	sd_event_new(&loop);
	story = g_string_new(NULL);
	unit = unit_load(NULL, NULL);
	hours = hours_create(loop, &timebase, (struct hours_setup){0});
	display = display_create(loop, &headless_backend,
				 &(struct backend_config){64, 36, .buffers = 2}, NULL,
				 &(struct backend_listener){ignore}, &(struct error){0});
	while (!display_fit(display, 0))
		sd_event_run(loop, UINT64_MAX);
	int failures = cmocka_run_group_tests(tests, NULL, NULL);
	display_destroy(display);
	hours_destroy(hours);
	unit_destroy(unit);
	g_string_free(story, true);
	sd_event_unref(loop);
	return failures;
}
