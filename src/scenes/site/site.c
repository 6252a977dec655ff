/* A whole website, drawn as textured planes. */
#include "scenes/site/site.h"

#include <math.h>

#include "media/media.h"
#include "scenes/site/keys.h"
#include "scenes/site/reach.h"
#include "ui/sheets.h"

static const float CARD_SHADOW = 0.6f;

static void *create(const struct layer_env *env)
{
	struct site *site = g_new0(struct site, 1);
	site->env = env;
	site->press = (struct press){
		env, worker_create(media_loop(env->media)), fonts_create(env->folder),
		.spoilt = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
	site->history = g_array_new(FALSE, FALSE, sizeof(struct footprint));
	g_array_set_clear_func(site->history, footprint_clear);
	return site;
}

static void destroy(void *self)
{
	struct site *site = self;
	visit_destroy(site->card, site->tiles);
	visit_destroy(site->coming, site->tiles);
	visit_destroy(site->shown, site->tiles);
	tiles_destroy(site->tiles);
	crawl_destroy(site->crawl);
	worker_destroy(site->press.worker);
	fonts_destroy(site->press.fonts);
	g_hash_table_unref(site->press.spoilt);
	g_array_unref(site->history);
	g_free(site);
}

static void configure(void *self, const struct view *view)
{
	struct site *site = self;
	const struct layer_env *env = site->env;
	const struct value *values = env->settings->values;
	struct press press = {env,
			      site->press.worker,
			      site->press.fonts,
			      view->width,
			      view->height,
			      (float)values[SITE_TEXT_SIZE].number,
			      g_intern_string(site_family(env->settings)),
			      g_intern_string(env->house->language),
			      view->unit,
			      site->press.covered_height,
			      site->press.spoilt,
			      view->reach > 0};
	bool resized = press.width != site->press.width || press.height != site->press.height;
	bool restyled = press.text_size != site->press.text_size ||
			press.family != site->press.family ||
			press.language != site->press.language || press.unit != site->press.unit ||
			press.low_header != site->press.low_header;

	site->view = *view;
	site->press = press;
	site->palette = palette_make(env, view->background);
	settings_decide(env->settings, SITE_TEXT,
			(struct value){.color = site->palette.of[SHADE_TEXT]});
	if (resized || restyled)
		navigate_again(site);
	if (resized) {
		tiles_destroy(site->tiles);
		site->tiles = tiles_create(env, press.worker, view, &site->failure);
		paint_load(env->gfx);
		sheets_load(env->gfx);
	}
}

static bool event(void *self, const struct event *event)
{
	struct site *site = self;
	if (!site->shown)
		return false;
	EACH_PANE (pane, site->shown)
		if (!event->phantom && pane->layout && pane != &site->shown->header)
			exhibits_attend(&pane->exhibits);
	return event->type == EVENT_KEY ? keyboard_event(site, event) : pointer_event(site, event);
}

static void update_shown(struct site *site, bool screen_on, struct layer_status *status)
{
	struct pane_tick tick = {&site->view, site->now,   true,
				 site->now,   site->tiles, .playing = screen_on && site->cover < 1};
	/* A page comes in as the sheets uncover it; without them it is simply there. */
	if (site->fresh)
		tick.enter_at = site->cover > 0 ? site->now + SHEETS_DURATION / 3 : NEVER;
	if (visit_arrange(site->shown, &site->view, site->press.covered_height))
		damage_add_all(&status->damage);
	pointer_hover(site);
	status->waiting |= !visit_update(site->shown, &tick, status);
	if (site->fresh && !page_is_outgrown(site->shown->page, &site->press))
		reach_report(site->shown, &site->view);
	site->fresh = false;
}

static void update_card(struct site *site, struct layer_status *status)
{
	struct pane_tick tick = {&site->view, site->now, site->card_ready, NEVER, site->tiles};
	if (!visit_open(site->card, &site->view, 0) || !visit_update(site->card, &tick, status)) {
		status->waiting = true;
	} else if (!site->card_ready) {
		site->card_ready = true;
		damage_add_all(&status->damage);
	}
}

/* A caption at the top of the view, or over most of it, is not the page's to make way for. */
static int covered_height(const struct view *view, struct box covered)
{
	int height = view->height - (int)covered.y;
	return covered.width > 0 && height > 0 && height <= view->height / 2 ? height : 0;
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct site *site = self;
	site->now = tick->now;
	site->press.covered_height = covered_height(&site->view, tick->covered);
	if (site->tiles) {
		if (tiles_begin(site->tiles))
			status->wake = tick->now;
		navigate_update(site, status);
	}
	if (site->failure.text[0]) {
		*status = (struct layer_status){LAYER_FAILED, site->failure.text, .wake = NEVER};
		return;
	}
	static const char *const SHADERS[] = {"page-tile", "fill", "label", "fade", NULL};
	bool baked = (site->shown && site->shown->mosaic) || (site->coming && site->coming->mosaic);
	status->see_through = !site->shown || !site->shown->mosaic;
	status->opaque = !status->see_through && site->cover == 0;
	status->shaders = SHADERS + (baked ? 0 : 2);
	if (!site->shown) {
		status->state = LAYER_LOADING;
		return;
	}

	update_shown(site, tick->shown, status);
	if (site->card)
		update_card(site, status);
	else if (!site->coming)
		pane_look_ahead(&site->shown->body, site->tiles);
	damage_join(&status->damage, &site->damage, 0);
	site->damage.count = 0;
}

static void prepare(void *self, struct gfx *gfx)
{
	struct site *site = self;
	if (site->tiles)
		tiles_prepare(site->tiles, site->shown && site->shown->body.warp.longer != 0);
	struct visit *visits[] = {site->shown, site->coming, site->card};
	for (size_t i = 0; i < G_N_ELEMENTS(visits); i++)
		if (visits[i])
			visit_prepare(visits[i], gfx);
}

static void draw(const void *self, struct gfx *gfx, G_GNUC_UNUSED const struct texture *below)
{
	const struct site *site = self;
	if (!site->shown || !site->tiles)
		return;
	visit_draw(site->shown, gfx, &site->view, site->tiles, &site->palette,
		   sheets_uncovered(&site->view, site->cover));
	if (site->card_ready) {
		gfx_fill(gfx, view_box(&site->view), (struct color){0, 0, 0, CARD_SHADOW});
		visit_draw(site->card, gfx, &site->view, site->tiles, &site->palette,
			   view_rect(&site->view));
	}
	struct sheet_colors colors = sheets_shades(site->palette.of[SHADE_ACCENT]);
	sheets_draw(gfx, &site->view, site->cover, &colors);
}

static const char *focused_address(const struct pane *pane)
{
	if (pane->focus < 0)
		return NULL;
	int link = LAYOUT_ITEM(pane->layout, target, pane->focus)->link;
	return document_reference(pane->layout->document, link)->written;
}

static json_t *describe_bake(const struct facsimile *facsimile)
{
	if (!facsimile)
		return json_null();
	return json_pack("{s[ii] sf ss}", "size", facsimile->baked->width, facsimile->baked->height,
			 "scale", (double)facsimile->scale, "state", facsimile->state->ending);
}

static void describe(const void *self, json_t *status)
{
	const struct site *site = self;
	struct visit *visit = site->shown;
	if (!visit || !site->tiles)
		return;

	json_t *clips = json_array();
	size_t pictures = visit->mosaic ? mosaic_bytes(visit->mosaic) : 0;
	const char *focus = NULL;
	EACH_PANE (pane, visit) {
		pictures += pane->layout ? exhibits_describe(&pane->exhibits, clips) : 0;
		focus = focus ?: focused_address(pane);
	}
	g_autofree char *page =
		g_utf8_make_valid(source_name(site->env->folder, visit->page->path), -1);
	json_object_update_new(
		status,
		json_pack("{ss si s{si sf sb sb ss? ss? si sI sI so}}", "page", page, "scroll",
			  visit->body.scroll, "site", "scroll_end", (int)visit->scroll.end,
			  "type_size", (double)visit->body.layout->em, "fitted",
			  visit->body.layout->fitted, "settled",
			  !visit->scroll.moving && !site->coming && site->sheets == SHEETS_AWAY,
			  "focus", focus, "qr", site->card_ready ? site->card->page->path : NULL,
			  "history", (int)site->history->len, "text_texture_bytes",
			  (json_int_t)tiles_bytes(site->tiles), "picture_texture_bytes",
			  (json_int_t)pictures, "clips", clips));
	json_object_set_new(json_object_get(status, "site"), "baked",
			    describe_bake(visit->page->facsimile));
}

static bool check(void *self)
{
	struct site *site = self;
	if (!site->crawl) {
		palette_check(site->env, site->view.background);
		site->crawl = crawl_create(&site->press);
	}
	return crawl_advance(site->crawl);
}

const struct layer_type site_scene = {
	.name = "site",
	.summary = "Pages of Markdown or HTML to scroll and browse, and boards from CSV.",
	.params = site_params,
	.background = "#f4f1ea",
	/* A spreadsheet that lies among photos is seldom meant for the public. */
	.extensions = PROSE_EXTENSIONS,
	.file_key = "page",
	.demo = "0.4 down 0 0.62 0.80\n1.0 move 0 0.60 0.38\n1.0 up 0\n"
		"3.0 down 0 0.62 0.80\n3.6 move 0 0.60 0.38\n3.6 up 0\n"
		"6.0 down 0 0.58 0.26\n6.22 move 0 0.62 0.86\n6.22 up 0\n",
	.worded = true,
	.adapts = true,
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.event = event,
	.update = update,
	.prepare = prepare,
	.draw = draw,
	.describe = describe,
	.bookmark = navigate_bookmark,
	.resume = navigate_resume,
	.check = check,
};
