#include "remote/card.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/log.h"
#include "base/param.h"
#include "base/spelling.h"
#include "base/text.h"
#include "control/client.h"

/* Both folders are in memory, so nothing here waits for a disk. */
struct card {
	const char *folder;
	char *bell;
	struct card_listener listener;
	sd_event_source *watch;
};

static char *read_line(const struct card *card, const char *name)
{
	g_autofree char *path = g_build_filename(card->folder, name, NULL);
	char *text = text_read(path, name, 4096, &(struct error){0});
	return text ? g_strstrip(text) : NULL;
}

static void tell_hostname(const struct card *card)
{
	g_autofree char *hostname = read_line(card, "hostname");
	if (hostname)
		card->listener.applied(card->listener.data, hostname);
}

/* "ID NEWS WORDS" */
static void tell_trial(const struct card *card)
{
	g_autofree char *line = read_line(card, "trial-news");
	g_auto(GStrv) parts = g_strsplit(line ?: "", " ", 3);
	int news = g_strv_length(parts) == 3
			   ? spelling_find(parts[1], PARAM_CHOICES("joined", "failed", "expired"))
			   : -1;
	if (news >= 0)
		card->listener.trial(card->listener.data, parts[0], news, parts[2]);
}

static int on_file(sd_event_source *source G_GNUC_UNUSED, const struct inotify_event *event,
		   void *card)
{
	if (event->len && g_str_equal(event->name, "hostname"))
		tell_hostname(card);
	else if (event->len && g_str_equal(event->name, "trial-news"))
		tell_trial(card);
	return 0;
}

struct card *card_create(sd_event *loop, struct card_listener listener)
{
	const char *folder = g_getenv("VITRINE_CARD");
	if (!folder)
		return NULL;
	g_autofree char *socket = client_own_socket(), *own = g_path_get_dirname(socket);
	struct card *card = g_new(struct card, 1);
	*card = (struct card){folder, g_build_filename(own, "settings-changed", NULL), listener};
	int result = sd_event_add_inotify(loop, &card->watch, folder, IN_MOVED_TO, on_file, card);
	if (result < 0)
		log_problem("cannot watch %s: %s", folder, g_strerror(-result));
	return card;
}

void card_destroy(struct card *card)
{
	if (!card)
		return;
	sd_event_source_disable_unref(card->watch);
	g_free(card->bell);
	g_free(card);
}

void card_ask(const struct card *card)
{
	if (card && mknod(card->bell, S_IFREG | 0600, 0) != 0 && errno != EEXIST)
		log_problem("%s: %m", card->bell);
}
