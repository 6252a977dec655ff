/* A real player on a display whose flips stop coming, while its process and its loop live on. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/text.h"
#include "player/player.h"

static struct backend_type freezing;
static bool frozen;

static void present(struct backend *backend, const struct planes *planes, bool drawn)
{
	if (!frozen)
		headless_backend.present(backend, planes, drawn);
}

static struct backend *create(sd_event *loop, const struct backend_config *config,
			      const struct backend_listener *listener, struct error *error)
{
	struct backend *backend = headless_backend.create(loop, config, listener, error);
	backend->type = &freezing;
	return backend;
}

static int count_feeds(struct player *player, int manager, int64_t length)
{
	int feeds = 0;
	char message[64];
	for (int64_t end = clock_now() + length; clock_now() < end;) {
		sd_event_run(player_loop(player), 10000);
		while (recv(manager, message, sizeof message, MSG_DONTWAIT) > 0)
			feeds++;
	}
	return feeds;
}

static void the_watchdog_starves_when_the_picture_freezes(void **state)
{
	(void)state;
	struct error error;
	g_autofree char *show = g_build_filename(g_get_user_runtime_dir(), "watchdog.ini", NULL);
	const char text[] = "[scene a]\ntype = picture\n";
	assert_true(text_write(show, text, strlen(text), 0600, &error));
	struct sockaddr_un address = {AF_UNIX};
	g_snprintf(address.sun_path, sizeof address.sun_path, "%s/notify",
		   g_get_user_runtime_dir());
	int manager = socket(AF_UNIX, SOCK_DGRAM, 0);
	assert_int_equal(bind(manager, (struct sockaddr *)&address, sizeof address), 0);
	g_setenv("NOTIFY_SOCKET", address.sun_path, true);
	g_setenv("WATCHDOG_USEC", "150000", true);

	struct options options;
	assert_int_equal(
		options_parse(&options, 3, (char *[]){"vitrine", "--size=64x64", show, NULL}), -1);
	freezing = headless_backend;
	freezing.create = create;
	freezing.present = present;
	struct player *player = player_create(&options, &freezing);
	while (player_facts(player).frames_drawn == 0)
		count_feeds(player, manager, 10 * MILLISECOND);
	assert_true(count_feeds(player, manager, SECOND) > 0);

	frozen = true;
	uint64_t drawn = player_facts(player).frames_drawn;
	player_set(player, "a.background=#123456", (struct completion){0});
	while (player_facts(player).frames_drawn == drawn)
		count_feeds(player, manager, 10 * MILLISECOND);
	count_feeds(player, manager, 100 * MILLISECOND);
	assert_int_equal(count_feeds(player, manager, SECOND / 2), 0);
	player_destroy(player);
	options_finish(&options);
	close(manager);
	unlink(address.sun_path);
	unlink(show);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_watchdog_starves_when_the_picture_freezes)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
