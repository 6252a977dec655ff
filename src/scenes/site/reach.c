#include "scenes/site/reach.h"

/* This runs in a frame, so the list is on the stack. Links that it has no room for count as high.
 */
enum { MOST_HIGH = 512 };

/* The first link to each address that lies too high. */
struct high_links {
	struct high_link {
		unsigned hash;
		bool also_low;
		const struct document *document;
		const struct reference *link;
	} list[MOST_HIGH];
	int count, unlisted;
};

static struct high_link *find(struct high_links *high, const struct reference *link, unsigned hash)
{
	for (struct high_link *each = high->list; each < high->list + high->count; each++)
		if (each->hash == hash && g_str_equal(each->link->written, link->written))
			return each;
	return NULL;
}

/* Lists the pane's high links; or with `low`, excuses those whose address it has within reach. */
static void sort_links(const struct pane *pane, int reach, bool low, struct high_links *high)
{
	const struct layout *layout = pane->layout;
	for (unsigned i = 0; i < layout->targets->len; i++) {
		const struct target *target = LAYOUT_ITEM(layout, target, i);
		const struct reference *link = document_reference(layout->document, target->link);
		int foot = (int)pane->warp.window.y - pane->scroll + target->rect.y +
			   target->rect.height;
		if ((foot > reach) != low || (!low && link->kind > REFERENCE_OUTSIDE))
			continue;
		unsigned hash = g_str_hash(link->written);
		struct high_link *listed = find(high, link, hash);
		if (listed)
			listed->also_low = low;
		else if (!low && high->count < MOST_HIGH)
			high->list[high->count++] =
				(struct high_link){hash, false, layout->document, link};
		else if (!low)
			high->unlisted++;
	}
}

void reach_report(struct visit *visit, const struct view *view)
{
	if (view->reach <= 0 || visit->body.scroll != 0)
		return;
	struct high_links high = {0};
	for (int low = 0; low < 2; low++)
		EACH_PANE (pane, visit)
			if (pane->layout && pane->scroll != PANE_AWAY)
				sort_links(pane, view->reach, low, &high);

	const struct high_link *first = NULL;
	int more = high.unlisted - 1;
	for (const struct high_link *each = high.list; each < high.list + high.count; each++) {
		if (!each->also_low) {
			first = first ?: each;
			more++;
		}
	}
	if (!first)
		return;
	struct error others = {""}, problem;
	if (more)
		error_set(&others, ", as %s %d more", more == 1 ? "is" : "are", more);
	error_set(&problem,
		  "the link to \"%.80s\" is out of reach%s: move it further down the page",
		  first->link->written, others.text);
	source_locate(&problem, first->document, first->link);
	const struct layer_env *env = visit->page->press.env;
	env->calls->warn(env->host, problem.text);
}
