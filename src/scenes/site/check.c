#include "scenes/site/check.h"

#include "scenes/site/keys.h"

/* Enough for one helper to go from page to page. */
enum { PAGES_AT_ONCE = 16 };

struct crawl {
	const struct layer_env *env;
	const struct press *press;
	GQueue found;        /* the paths that are still to be loaded */
	GPtrArray *sources;  /* in the order in which they were found */
	GHashTable *by_path; /* of the pages' sources; NULL for one that is only found */
	unsigned finished;

	GQueue unfitted;      /* the paths that are still to be tried with `scroll = no` */
	unsigned state;       /* of the first of them, if it is baked */
	struct page *fitting; /* that one */
};

static void find(struct crawl *crawl, char *path)
{
	if (g_hash_table_contains(crawl->by_path, path))
		return;
	g_hash_table_insert(crawl->by_path, path, NULL);
	g_queue_push_tail(&crawl->found, path);
	if (!crawl->env->settings->values[SITE_SCROLL].number)
		g_queue_push_tail(&crawl->unfitted, path);
}

struct crawl *crawl_create(const struct press *press)
{
	const struct layer_env *env = press->env;
	const struct value *values = env->settings->values;
	struct crawl *crawl = g_new(struct crawl, 1);
	*crawl = (struct crawl){env, press, .sources = g_ptr_array_new(),
				.by_path = g_hash_table_new(g_str_hash, g_str_equal)};
	if (values[SITE_HEADER].path)
		g_ptr_array_add(
			crawl->sources,
			source_load(env, press->worker, values[SITE_HEADER].path, DOCUMENT_HEADER));
	find(crawl, (char *)values[SITE_PAGE].path);
	return crawl;
}

void crawl_destroy(struct crawl *crawl)
{
	if (!crawl)
		return;
	g_clear_pointer(&crawl->fitting, page_discard);
	g_queue_clear(&crawl->unfitted);
	for (unsigned i = 0; i < crawl->sources->len; i++)
		source_destroy(crawl->sources->pdata[i]);
	g_ptr_array_unref(crawl->sources);
	g_hash_table_unref(crawl->by_path);
	g_queue_clear(&crawl->found);
	g_free(crawl);
}

static void follow_links(struct crawl *crawl, struct document *document)
{
	/* Only its links and anchors are still wanted, and a site may be large. */
	document->body = document->header = NULL;
	g_ptr_array_set_size(document->blocks, 0);
	for (unsigned i = 0; i < document->references->len; i++) {
		const struct reference *link = document_reference(document, i);
		if (link->kind == REFERENCE_PAGE && link->path)
			find(crawl, link->path);
	}
}

static void report(const struct crawl *crawl, const struct source *source)
{
	const struct document *document = source_document(source);
	GPtrArray *problems = source_problems(source);
	for (unsigned i = 0; document && i < document->references->len; i++) {
		const struct reference *link = document_reference(document, i);
		if (link->kind != REFERENCE_PAGE || !link->path || !link->anchor)
			continue;
		const struct document *target =
			source_document(g_hash_table_lookup(crawl->by_path, link->path));
		if (target && document_find_anchor(target, link->anchor) < 0)
			source_blame(problems, document, link,
				     "broken link: no heading or id \"%s\" in %s", link->anchor,
				     target->name);
	}
	for (unsigned i = 0; i < problems->len; i++)
		crawl->env->calls->warn(crawl->env->host, problems->pdata[i]);
}

/* Lays each page out as a visit would, and a baked one in each of its states. The home page is
 * among them, since the scene may have shown it before its caption was known. */
static bool fit_pages(struct crawl *crawl)
{
	const char *home = crawl->env->settings->values[SITE_PAGE].path;
	for (const char *path; (path = g_queue_peek_head(&crawl->unfitted));) {
		const struct baked *baked = source_baked(g_hash_table_lookup(crawl->by_path, path));
		bool is_home = crawl->state == 0 && g_str_equal(path, home);
		const char *ending = baked ? BAKED_ITEM(baked, state, crawl->state)->ending : "";
		if (!crawl->fitting)
			crawl->fitting = page_load(crawl->press, path, ending, !is_home);
		if (!page_advance(crawl->fitting))
			return false;
		if (crawl->fitting->body)
			page_report_fit(crawl->fitting);
		g_clear_pointer(&crawl->fitting, page_discard);
		if (!baked || ++crawl->state == baked->states->len) {
			crawl->state = 0;
			g_queue_pop_head(&crawl->unfitted);
		}
	}
	return true;
}

bool crawl_advance(struct crawl *crawl)
{
	const struct press *press = crawl->press;
	GPtrArray *sources = crawl->sources;
	for (unsigned i = crawl->finished; i < sources->len; i++) {
		if (!source_advance(sources->pdata[i]) || i > crawl->finished)
			continue;
		if (source_document(sources->pdata[i]))
			follow_links(crawl, source_document(sources->pdata[i]));
		source_drop_pictures(sources->pdata[i]);
		crawl->finished++;
	}
	while (crawl->found.head && sources->len < crawl->finished + PAGES_AT_ONCE) {
		char *path = g_queue_pop_head(&crawl->found);
		struct source *source = source_load_for(
			crawl->env, press->worker, path,
			(struct bake_wish){press->width, press->height, true}, NULL);
		g_hash_table_insert(crawl->by_path, path, source);
		g_ptr_array_add(sources, source);
	}
	if (crawl->finished < sources->len || !fit_pages(crawl))
		return false;
	for (unsigned i = 0; i < sources->len; i++)
		report(crawl, sources->pdata[i]);
	return true;
}
