#include "scenes/site/page.h"

#include "scenes/site/keys.h"

/* For each file that is shown; `check` lists them all. */
enum { MOST_WARNINGS = 20 };

static struct layout_spec make_spec(const struct page *page)
{
	return (struct layout_spec){
		.fonts = fonts_context(page->press.fonts),
		.family = page->font_missing ? NULL : page->press.family,
		.width = page->press.width,
		.height = page->press.height,
		.text_size = page->press.text_size,
		.unit = page->press.unit,
		.language = page->press.language,
		.covered_height = page->press.covered_height,
		.fit = page->fit,
		.abandon = &page->abandoned,
	};
}

static void lay_out(void *data)
{
	struct page *page = data;
	const struct press *press = &page->press;
	struct document *document = source_document(page->source), *header = document;
	if (page->menu && source_document(page->menu))
		header = source_document(page->menu);

	for (unsigned i = 0; i < header->references->len; i++) {
		struct reference *link = document_reference(header, i);
		link->current = !link->anchor && g_strcmp0(link->path, page->path) == 0;
	}
	page->font_missing = press->family && !fonts_has_family(press->fonts, press->family);
	struct layout_spec spec = make_spec(page);
	page->sized_to_view = layout_would_fit(document, &spec);
	/* A board, a notice or a part of a screen is no site to be named after the show. */
	bool bare = (page->sized_to_view || press->env->in_zone) && !page->with_back &&
		    !header->header->first;
	page->header =
		layout_header(header, &spec, bare ? NULL : press->env->title, page->with_back);
	spec.header_height = page->header->height;
	page->body = layout_page(document, &spec);
}

static void make_card(void *data)
{
	struct page *page = data;
	struct layout_spec spec = make_spec(page);
	page->body = layout_card(page->card, &spec, page->path,
				 page->press.env->settings->values[SITE_QR_CAPTION].text);
}

static void after_layout(void *data)
{
	struct page *page = data;
	page->stage = PAGE_DONE;
	if (!page->abandoned)
		page->press.env->calls->wake(page->press.env->host);
}

struct page *page_load(const struct press *press, const char *path, bool with_back)
{
	struct page *page = g_new(struct page, 1);
	const char *menu = press->env->settings->values[SITE_HEADER].path;
	*page = (struct page){*press, g_strdup(path), with_back,
			      .fit = !press->env->settings->values[SITE_SCROLL].number};
	/* With no screen yet, it only holds the path until the scene is configured. */
	if (press->width == 0)
		return page;
	page->source = source_load(press->env, press->worker, path, DOCUMENT_PAGE);
	if (menu)
		page->menu = source_load(press->env, press->worker, menu, DOCUMENT_HEADER);
	return page;
}

struct page *page_card(const struct press *press, const char *address)
{
	struct page *page = g_new(struct page, 1);
	*page = (struct page){*press, g_strdup(address), .stage = PAGE_LAYING_OUT,
			      .card = document_create("")};
	worker_run(press->worker, make_card, after_layout, page);
	return page;
}

bool page_advance(struct page *page)
{
	if (page->stage != PAGE_LOADING || !page->source)
		return page->stage == PAGE_DONE;
	bool has_menu = !page->menu || source_advance(page->menu);
	if (!source_advance(page->source))
		return false;

	const struct document *document = source_document(page->source);
	if (!document || document->header->first)
		g_clear_pointer(&page->menu, source_destroy);
	else if (!has_menu)
		return false;
	page->stage = document ? PAGE_LAYING_OUT : PAGE_DONE;
	if (document)
		worker_run(page->press.worker, lay_out, after_layout, page);
	return !document;
}

static void dispose(void *data)
{
	struct page *page = data;
	layout_destroy(page->body);
	layout_destroy(page->header);
	document_destroy(page->card);
	g_free(page->path);
}

bool page_is_outgrown(const struct page *page, const struct press *press)
{
	return page->stage == PAGE_DONE && page->sized_to_view &&
	       page->press.covered_height != press->covered_height;
}

void page_discard(struct page *page)
{
	page->abandoned = true;
	source_destroy(page->source);
	source_destroy(page->menu);
	worker_run(page->press.worker, dispose, g_free, page);
}

const char *page_failure(const struct page *page)
{
	return source_problems(page->source)->pdata[0];
}

static void warn(const struct layer_env *env, const struct source *source)
{
	for (unsigned i = 0; source && i < MIN(source_problems(source)->len, MOST_WARNINGS); i++)
		env->calls->warn(env->host, source_problems(source)->pdata[i]);
}

static void warn_of_fit(const struct page *page)
{
	const struct layer_env *env = page->press.env;
	struct layout_spec spec = {.unit = page->press.unit};
	const char *name = source_name(env->folder, page->path);
	struct error error;
	if (!page->fit || (page->body->fitted && page->body->em >= layout_readable_em(&spec)))
		return;
	if (page->body->fitted)
		settings_blame(
			env->settings, SITE_SCROLL, &error,
			"%s fits only in type of %.0f pixels, too small to read; shorten it, or give it more room",
			name, page->body->em);
	else
		settings_blame(
			env->settings, SITE_SCROLL, &error,
			"%s does not fit even in small type, so it scrolls; shorten it, or give it more room",
			name);
	env->calls->warn(env->host, error.text);
}

void page_report(const struct page *page)
{
	const struct layer_env *env = page->press.env;
	warn(env, page->source);
	warn(env, page->menu);
	warn_of_fit(page);
	if (page->font_missing) {
		struct error error;
		settings_blame(env->settings, SITE_FONT, &error, FONTS_NO_FAMILY,
			       page->press.family);
		env->calls->warn(env->host, error.text);
	}
}
