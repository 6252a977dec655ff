#include "scenes/site/reach.h"

#include "base/problems.h"

struct high_link {
	const struct document *document;
	const struct reference *link;
};

static void sort_links(const struct pane *pane, int reach, GArray *high, GHashTable *settled)
{
	const struct layout *layout = pane->layout;
	for (unsigned i = 0; i < layout->targets->len; i++) {
		const struct target *target = LAYOUT_ITEM(layout, target, i);
		const struct reference *link = document_reference(layout->document, target->link);
		int foot = (int)pane->warp.window.y - pane->scroll + target->rect.y +
			   target->rect.height;
		if (foot > reach)
			g_hash_table_add(settled, link->written);
		else if (link->kind <= REFERENCE_OUTSIDE)
			g_array_append_val(high, ((struct high_link){layout->document, link}));
	}
}

void reach_report(struct visit *visit, const struct view *view)
{
	if (view->reach <= 0 || visit->body.scroll != 0)
		return;
	g_autoptr(GArray) high = g_array_new(false, false, sizeof(struct high_link));
	/* Addresses that are within reach somewhere, or counted already. */
	g_autoptr(GHashTable) settled = g_hash_table_new(g_str_hash, g_str_equal);
	EACH_PANE (pane, visit)
		if (pane->layout && pane->scroll != PANE_AWAY)
			sort_links(pane, view->reach, high, settled);

	const struct high_link *first = NULL;
	int more = -1;
	for (unsigned i = 0; i < high->len; i++) {
		const struct high_link *each = &g_array_index(high, struct high_link, i);
		if (g_hash_table_add(settled, each->link->written)) {
			first = first ?: each;
			more++;
		}
	}
	if (!first)
		return;
	g_autoptr(GPtrArray) problems = problems_create();
	g_autofree char *others =
		more ? g_strdup_printf(", as %s %d more", more == 1 ? "is" : "are", more) : NULL;
	source_blame(problems, first->document, first->link,
		     "the link to \"%.80s\" is out of reach%s: move it further down the page",
		     first->link->written, others ?: "");
	const struct layer_env *env = visit->page->press.env;
	env->calls->warn(env->host, problems->pdata[0]);
}
