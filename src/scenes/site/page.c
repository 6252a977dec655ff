#include "scenes/site/page.h"

#include "scenes/site/keys.h"
#include "text/typeset.h"

/* For each file that is shown; `check` lists them all. */
enum { MOST_WARNINGS = 20 };
/* Of a baked page that is fitted: its type is then about as small as any other page's may be. */
static const float LEAST_READABLE = 0.6f;

/* Fonts are dear to load, and a baked page seldom needs them. */
static struct layout_spec make_spec(const struct page *page, bool with_fonts)
{
	return (struct layout_spec){
		.fonts = with_fonts ? fonts_context(page->press.fonts) : NULL,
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

/* Gives the spec for the rest. */
static struct layout_spec prepare_header(struct page *page, struct document *header)
{
	const struct press *press = &page->press;
	for (unsigned i = 0; i < header->references->len; i++) {
		struct reference *link = document_reference(header, i);
		link->current = !link->anchor && g_strcmp0(link->path, page->path) == 0;
	}
	page->font_missing = press->family && !fonts_has_family(press->fonts, press->family);
	return make_spec(page, true);
}

static struct document *menu_of(const struct page *page)
{
	return page->menu ? source_document(page->menu) : NULL;
}

static void lay_out(void *data)
{
	struct page *page = data;
	const struct press *press = &page->press;
	struct document *document = source_document(page->source),
			*header = menu_of(page) ?: document;
	struct layout_spec spec = prepare_header(page, header);
	page->sized_to_view = layout_would_fit(document, &spec);
	/* A board, a notice or a part of a screen is no site to be named after the show,
	 * and at the bottom a name alone heads nothing. */
	bool bare = (page->sized_to_view || press->env->in_zone || press->low_header) &&
		    !page->with_back && !header->header->first;
	page->header =
		layout_header(header, &spec, bare ? NULL : press->env->title, page->with_back);
	spec.header_height = page->header->height;
	page->body = layout_page(document, &spec);
}

static bool has_own_menu(const struct baked *baked)
{
	for (unsigned i = 0; i < baked->layers->len; i++)
		if (BAKED_ITEM(baked, layer, i)->held.to > 0 &&
		    BAKED_ITEM(baked, layer, i)->spot_count > 0)
			return true;
	return false;
}

static bool is_dead_end(const struct page *page, const struct document *document)
{
	for (unsigned i = 0; i < document->references->len; i++) {
		const struct reference *link = document_reference(document, i);
		if (link->kind == REFERENCE_PAGE
			    ? link->path && !g_str_equal(link->path, page->path)
			    : link->kind < REFERENCE_OUTSIDE)
			return false;
	}
	return true;
}

static struct layout *lay_out_way_back(struct document *document, const struct layout_spec *spec)
{
	struct composer composer;
	composer_init(&composer, document, spec);
	bool mirrored = document->body->direction == DIRECTION_RTL;
	int side = ems(&composer, 2.4f), margin = ems(&composer, 0.75f);
	int link = document_add_reference(document, REFERENCE_PAGE, "site:back");
	typeset_in_disc(
		&composer,
		document_add_text(document, NULL, STYLE_BUTTON, mirrored ? "→" : "←", link),
		(struct rect){mirrored ? spec->width - margin - side : margin, margin, side, side},
		link, SHADE_ACCENT, SHADE_ON_ACCENT);
	return composer_finish(&composer, side + 2 * margin);
}

static void place_baked(void *data)
{
	struct page *page = data;
	const struct baked *baked = source_baked(page->source);
	struct document *document = source_document(page->source);
	struct layout_spec spec = make_spec(page, false);
	int state = baked_find_state(baked, page->ending);
	if (menu_of(page)) {
		spec = prepare_header(page, menu_of(page));
		page->header = layout_header(menu_of(page), &spec, page->press.env->title,
					     page->with_back);
		spec.header_height = MIN(page->header->height, spec.height / 2);
	} else if (page->with_back && (state == 0 || *page->ending == '?') &&
		   is_dead_end(page, document)) {
		spec = prepare_header(page, document);
		page->header = lay_out_way_back(document, &spec);
		page->header_floats = true;
	}
	page->facsimile = facsimile_create(baked, state, document, &spec);
	page->body = facsimile_body(page->facsimile)->layout;
}

static void make_card(void *data)
{
	struct page *page = data;
	struct layout_spec spec = make_spec(page, true);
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

struct page *page_load(const struct press *press, const char *path, const char *ending,
		       bool with_back)
{
	struct page *page = g_new(struct page, 1);
	const char *menu = press->env->settings->values[SITE_HEADER].path;
	*page = (struct page){*press, g_strdup(path), g_strdup(ending), with_back,
			      .fit = !press->env->settings->values[SITE_SCROLL].number};
	/* With no screen yet, it only holds the path until the scene is configured. */
	if (press->width == 0)
		return page;
	page->source = source_load_for(press->env, press->worker, path,
				       (struct bake_wish){press->width, press->height},
				       g_hash_table_lookup(press->spoilt, path));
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
	const struct baked *baked = source_baked(page->source);
	if (!document || document->header->first || (baked && has_own_menu(baked)))
		g_clear_pointer(&page->menu, source_destroy);
	else if (!has_menu)
		return false;
	page->stage = document ? PAGE_LAYING_OUT : PAGE_DONE;
	if (document)
		worker_run(page->press.worker, baked ? place_baked : lay_out, after_layout, page);
	return !document;
}

static void dispose(void *data)
{
	struct page *page = data;
	if (!page->facsimile)
		layout_destroy(page->body);
	facsimile_destroy(page->facsimile);
	g_free(page->ending);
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

void page_report_fit(const struct page *page)
{
	const struct layer_env *env = page->press.env;
	struct layout_spec spec = {.unit = page->press.unit};
	const char *name = source_name(env->folder, page->path);
	struct error error;
	bool readable = page->facsimile ? page->facsimile->shrunk >= LEAST_READABLE
					: page->body->em >= layout_readable_em(&spec);
	if (!page->fit || (page->body->fitted && readable))
		return;
	if (page->body->fitted && page->facsimile)
		settings_blame(
			env->settings, SITE_SCROLL, &error,
			"%s fits only at %.0f%% of its size, too small to read; shorten it, or give it more room",
			name, 100 * page->facsimile->shrunk);
	else if (page->body->fitted)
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
	page_report_fit(page);
	if (page->font_missing) {
		struct error error;
		settings_blame(env->settings, SITE_FONT, &error, FONTS_NO_FAMILY,
			       page->press.family);
		env->calls->warn(env->host, error.text);
	}
}
