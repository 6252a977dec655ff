/* Going from page to page: the history, the sheets, and the card of an outside link. */
#include "scenes/site/keys.h"
#include "scenes/site/site.h"
#include "scenes/site/twin.h"
#include "ui/sheets.h"

enum { MAX_HISTORY = 64 };

/* Behind the sheets a page waits this long for slow pictures, and then shows without them. */
static const int64_t LONGEST_WAIT = 1500 * MILLISECOND;

void footprint_clear(void *footprint)
{
	g_free(((struct footprint *)footprint)->path);
	g_free(((struct footprint *)footprint)->ending);
}

static const char *home_path(const struct site *site)
{
	return site->env->settings->values[SITE_PAGE].path;
}

static struct visit *load(struct site *site, const char *path, const char *ending, bool with_back)
{
	struct visit *visit = visit_create(page_load(&site->press, path, ending, with_back));
	visit_destroy(site->coming, site->tiles);
	return site->coming = visit;
}

static void start_covering(struct site *site)
{
	site->sheets = SHEETS_COVERING;
	site->sheets_began = NEVER;
}

void navigate_again(struct site *site)
{
	navigate_close_card(site);
	if (site->coming) {
		struct visit asked = *site->coming;
		site->coming->anchor = NULL;
		struct visit *visit =
			load(site, asked.page->path, asked.page->ending, asked.page->with_back);
		visit->anchor = asked.anchor;
		visit->place = asked.place;
		visit->arrival = asked.arrival;
	} else if (site->shown) {
		load(site, site->shown->page->path, site->shown->page->ending,
		     site->history->len > 0)
			->arrival = ARRIVAL_AGAIN;
		site->coming->place = visit_place(site->shown);
	} else {
		load(site, home_path(site), "", false);
	}
}

/* As in a browser, it is simply there, and the page stays where it is unless an anchor moves it. */
static void change_state(struct site *site, int state, const char *ending, const char *anchor)
{
	const struct visit *shown = site->shown;
	const struct facsimile *facsimile = shown->page->facsimile;
	bool stays = anchor &&
		     BAKED_ITEM(facsimile->baked, state, state)->height == facsimile->state->height;
	bool is_home = state == 0 && g_str_equal(shown->page->path, home_path(site));
	load(site, shown->page->path, ending, !is_home)->anchor = g_strdup(anchor);
	site->coming->place = stays ? visit_place(shown) : 0;
}

static void go_forward(struct site *site, const char *path, const char *ending, const char *anchor)
{
	struct visit *shown = site->shown;
	const struct facsimile *facsimile = shown->page->facsimile;
	if (path && !g_str_equal(path, shown->page->path)) {
		load(site, path, ending, !g_str_equal(path, home_path(site)))->anchor =
			g_strdup(anchor);
		start_covering(site);
		return;
	}
	int state = facsimile ? baked_find_state(facsimile->baked, ending) : 0;
	if (facsimile && BAKED_ITEM(facsimile->baked, state, state) != facsimile->state) {
		change_state(site, state, ending, anchor);
		return;
	}
	double position = visit_anchor_position(shown, anchor);
	if (position >= 0)
		scroll_to(&shown->scroll, position);
	visit_drop_focus(shown);
}

bool navigate_back(struct site *site)
{
	if (site->history->len == 0)
		return false;
	const struct footprint *last =
		&g_array_index(site->history, struct footprint, site->history->len - 1);
	load(site, last->path, last->ending, site->history->len > 1)->arrival = ARRIVAL_BACK;
	site->coming->place = last->place;
	if (!g_str_equal(last->path, site->shown->page->path))
		start_covering(site);
	return true;
}

GVariant *navigate_bookmark(const void *self)
{
	const struct site *site = self;
	if (!site->shown)
		return NULL;
	GVariantBuilder pages;
	g_variant_builder_init(&pages, G_VARIANT_TYPE("a(aysd)"));
	for (unsigned i = 0; i < site->history->len; i++) {
		const struct footprint *left = &g_array_index(site->history, struct footprint, i);
		g_variant_builder_add(&pages, "(^aysd)", left->path, left->ending, left->place);
	}
	g_variant_builder_add(&pages, "(^aysd)", site->shown->page->path, site->shown->page->ending,
			      visit_place(site->shown));
	return g_variant_ref_sink(g_variant_new("(^aya(aysd))", home_path(site), &pages));
}

void navigate_resume(void *self, GVariant *bookmark)
{
	struct site *site = self;
	g_autoptr(GVariantIter) pages = NULL;
	const char *old_home, *path, *ending;
	struct footprint page = {g_strdup(home_path(site)), g_strdup("")};

	/* In another language, pages that have no twin are passed over. */
	g_variant_get(bookmark, "(^&aya(aysd))", &old_home, &pages);
	g_array_set_size(site->history, 0);
	for (double place; g_variant_iter_next(pages, "(^&ay&sd)", &path, &ending, &place);) {
		char *twin = twin_find(site->env->folder, old_home, home_path(site), path);
		if (!twin)
			continue;
		if (g_str_equal(twin, page.path) && (!*ending || g_str_equal(ending, page.ending)))
			footprint_clear(&page);
		else
			g_array_append_val(site->history, page);
		page = (struct footprint){twin, g_strdup(ending), place};
	}

	/* The home page may have been loaded ahead, and must not be seen first. */
	visit_destroy(g_steal_pointer(&site->shown), site->tiles);
	load(site, page.path, page.ending, site->history->len > 0)->arrival = ARRIVAL_AGAIN;
	site->coming->place = page.place;
	footprint_clear(&page);
}

void navigate_close_card(struct site *site)
{
	if (site->card_ready)
		damage_add_all(&site->damage);
	visit_destroy(g_steal_pointer(&site->card), site->tiles);
	site->card_ready = false;
}

void navigate_follow(struct site *site, struct pane *pane, int link, bool phantom)
{
	const struct reference *reference = document_reference(pane->layout->document, link);
	const struct layer_env *env = site->env;

	switch (reference->kind) {
	case REFERENCE_PAGE:
		go_forward(site, reference->path,
			   reference->written + strcspn(reference->written, "?#"),
			   reference->anchor);
		break;
	case REFERENCE_HOME:
		go_forward(site, home_path(site), "", NULL);
		break;
	case REFERENCE_BACK:
		if (!navigate_back(site) && !phantom)
			env->calls->go_to(env->host, "back");
		break;
	case REFERENCE_SCENE:
		if (!phantom)
			env->calls->go_to(env->host, reference->address);
		break;
	case REFERENCE_OUTSIDE: {
		g_autofree char *address = g_strconcat(reference->written[0] == '/' ? "https:" : "",
						       reference->written, NULL);
		site->card = visit_create(page_card(&site->press, address));
		break;
	}
	case REFERENCE_CLIP:
		exhibits_toggle(&pane->exhibits, link);
		break;
	default:
		break;
	}
}

static void record_arrival(struct site *site, const struct visit *visit)
{
	GArray *history = site->history;
	if (visit->arrival == ARRIVAL_BACK) {
		g_array_set_size(history, history->len - 1);
	} else if (!visit->page->with_back) {
		g_array_set_size(history, 0);
	} else if (visit->arrival == ARRIVAL_FORWARD) {
		struct footprint left = {g_strdup(site->shown->page->path),
					 g_strdup(site->shown->page->ending),
					 visit_place(site->shown)};
		g_array_append_val(history, left);
		/* The first is kept, so that going back always ends at home. */
		if (history->len > MAX_HISTORY)
			g_array_remove_index(history, 1);
	}
}

static void arrive(struct site *site)
{
	struct visit *visit = g_steal_pointer(&site->coming);
	record_arrival(site, visit);
	page_report(visit->page);
	visit_destroy(site->shown, site->tiles);
	site->shown = visit;
	site->fresh = true;
	site->tabbed_out = false;
	site->touch.state = TOUCH_NONE;
	damage_add_all(&site->damage);
}

static void give_up(struct site *site)
{
	const char *cause = page_failure(site->coming->page);
	if (site->shown)
		site->env->calls->warn(site->env->host, cause);
	else
		error_set(&site->failure, "%s", cause);
	visit_destroy(g_steal_pointer(&site->coming), site->tiles);
}

static void move_sheets(struct site *site, struct layer_status *status)
{
	if (site->sheets_began == NEVER)
		site->sheets_began = site->now - (int64_t)(site->cover * SHEETS_DURATION);
	float travel = clampf((float)(site->now - site->sheets_began) / SHEETS_DURATION, 0, 1);
	float cover = site->sheets == SHEETS_COVERING ? travel : 1 - travel;

	if (site->view.reduce_motion)
		cover = 0;
	if (cover != site->cover)
		damage_add(&status->damage, sheets_damage(&site->view, site->cover, cover));
	site->cover = cover;
	if (travel < 1 && !site->view.reduce_motion)
		status->wake = site->now;
	else if (site->sheets == SHEETS_WITHDRAWING)
		site->sheets = SHEETS_AWAY;
}

/* Returns whether there is nothing more to wait for. */
static bool prepare_coming(struct site *site, struct layer_status *status)
{
	struct visit *visit = site->coming;
	if (!page_advance(visit->page))
		return false;
	if (!visit_open(visit, &site->view, site->press.covered_height))
		return true;

	struct pane_tick tick = {&site->view, site->now, false, NEVER, site->tiles};
	if (visit_update(visit, &tick, status))
		return true;
	if (site->sheets != SHEETS_COVERING || site->env->offline)
		return false;
	int64_t deadline = site->sheets_began + SHEETS_DURATION + LONGEST_WAIT;
	if (site->now < deadline)
		status->wake = MIN(status->wake, deadline);
	return site->now >= deadline && visit->body.had_all_text;
}

void navigate_update(struct site *site, struct layer_status *status)
{
	if (site->sheets != SHEETS_AWAY)
		move_sheets(site, status);
	const struct visit *latest = site->coming ? site->coming : site->shown;
	const char *spoilt = latest && latest->mosaic ? mosaic_problem(latest->mosaic) : NULL;
	if (spoilt)
		g_hash_table_insert(site->press.spoilt, g_strdup(latest->page->path),
				    g_strdup(spoilt));
	if (spoilt || (latest && page_is_outgrown(latest->page, &site->press)))
		navigate_again(site);
	if (!site->coming)
		return;

	bool ready = prepare_coming(site, status);
	bool covering = site->sheets == SHEETS_COVERING;
	if (covering && site->cover < 1 && !site->view.reduce_motion)
		return;
	if (!ready) {
		status->waiting = true;
		return;
	}
	if (site->coming->body.layout)
		arrive(site);
	else
		give_up(site);
	if (covering) {
		site->sheets = SHEETS_WITHDRAWING;
		site->sheets_began = status->wake = site->now;
	}
}
