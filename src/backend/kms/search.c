#include "backend/kms/search.h"

#include <string.h>

#include "backend/kms/node.h"

static void list_connectors(const struct card *card, GPtrArray *names)
{
	g_autoptr(drmModeRes) all = drmModeGetResources(card->fd);
	for (int i = 0; all && i < all->count_connectors; i++) {
		g_autoptr(drmModeConnector) connector =
			drmModeGetConnectorCurrent(card->fd, all->connectors[i]);
		if (!connector)
			continue;
		char name[32];
		connector_name(connector, name, sizeof name);
		g_ptr_array_add(names, g_strdup(name));
	}
}

static gboolean same_name(const void *a, const void *b)
{
	return g_ascii_strcasecmp(a, b) == 0;
}

static void explain(struct error *error, const char *output, GPtrArray *names)
{
	bool exists = output && g_ptr_array_find_with_equal_func(names, output, same_name, NULL);
	g_ptr_array_add(names, NULL);
	g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
	if (!*list)
		error_set(error, "no graphics card with KMS in /dev/dri; waiting for one");
	else if (output && !exists)
		error_set(error, "display.output: no output \"%s\"; this unit has %s", output,
			  list);
	else
		error_set(error, "no screen on %s; waiting for one", output ? output : list);
}

bool search_cards(struct search *search, const struct route_wish *wish, const struct card *held)
{
	*search = (struct search){.card = CARD_NONE};
	g_autoptr(GPtrArray) paths = node_list(CARD_PATTERN);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	for (unsigned i = 0; i < paths->len; i++) {
		if (held->fd >= 0 && strcmp(paths->pdata[i], held->path) == 0) {
			search->free_card = true;
			list_connectors(held, names);
			continue;
		}
		struct error error;
		enum card_answer answer = card_open(&search->card, paths->pdata[i], &error);
		if (answer == CARD_WITHOUT_KMS)
			continue;
		/* Without root, only opening a free card makes us its master, so close this one. */
		if (answer == CARD_REFUSED || !card_claim(&search->card, &error)) {
			search->error = error;
		} else {
			search->free_card = true;
			if (route_find(&search->route, &search->card, wish))
				return true;
			list_connectors(&search->card, names);
		}
		card_close(&search->card);
	}
	if (!search->error.text[0])
		explain(&search->error, wish->name, names);
	return false;
}
