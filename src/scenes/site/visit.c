#include "scenes/site/visit.h"

#include <math.h>

#include "layer/common.h"
#include "scenes/site/keys.h"

static const struct color ON_ANY_GROUND = {0.5f, 0.5f, 0.5f, 0.75f};

struct visit *visit_create(struct page *page)
{
	struct visit *visit = g_new0(struct visit, 1);
	visit->page = page;
	return visit;
}

struct pane *visit_next_pane(struct visit *visit, struct pane *pane)
{
	if (pane == &visit->body)
		return NULL;
	int next = pane == &visit->header ? 0 : (int)(pane - visit->pins) + 1;
	return next < visit->pin_count ? &visit->pins[next] : &visit->body;
}

/* From the bottom up. */
static const struct pane *layer_of(const struct visit *visit, int index)
{
	int body = visit->mosaic ? visit->page->facsimile->state->body : 0;
	return index == body ? &visit->body : &visit->pins[index - (index > body)];
}

static bool blocks(const struct pane *pane, struct point at)
{
	at.y += (float)pane->scroll - pane->warp.window.y;
	return pane->leaf && box_holds(box_of(pane->leaf->solid), at);
}

struct pane *visit_pane_at(struct visit *visit, struct point at)
{
	if (visit->page->header_floats ? pane_link_at(&visit->header, at) != NO_REFERENCE
				       : box_holds(visit->header.warp.window, at))
		return &visit->header;
	for (int i = visit->pin_count; visit->pin_count > 0 && i >= 0; i--) {
		const struct pane *pane = layer_of(visit, i);
		if (blocks(pane, at) || pane_link_at(pane, at) != NO_REFERENCE)
			return (struct pane *)pane;
	}
	return &visit->body;
}

void visit_drop_focus(struct visit *visit)
{
	EACH_PANE (pane, visit)
		pane->focus = -1;
}

void visit_destroy(struct visit *visit, struct tiles *tiles)
{
	if (!visit)
		return;
	EACH_PANE (pane, visit)
		pane_finish(pane, tiles);
	mosaic_destroy(visit->mosaic);
	g_free(visit->pins);
	page_discard(visit->page);
	g_free(visit->anchor);
	g_free(visit);
}

double visit_place(const struct visit *visit)
{
	return visit->scroll.end > 0 ? scroll_goal(&visit->scroll) / visit->scroll.end : 0;
}

double visit_anchor_position(const struct visit *visit, const char *anchor)
{
	const struct layout *body = visit->body.layout;
	if (anchor && visit->page->facsimile)
		return facsimile_anchor(visit->page->facsimile, anchor);
	return anchor ? MAX(0, layout_anchor_top(body, anchor) - (double)body->em) : 0;
}

bool visit_arrange(struct visit *visit, const struct view *view, int covered)
{
	const struct page *page = visit->page;
	struct scroll *scroll = &visit->scroll;
	int width = page->press.width, height = page->press.height;
	/* However many lines it runs to, it leaves the page half the screen. */
	struct rect bar = {0, 0, width, page->header ? MIN(page->header->height, height / 2) : 0};
	struct rect window = {0, bar.height, width, height - bar.height};
	if (page->header_floats) {
		bar.y = height - covered - bar.height;
		window = (struct rect){0, 0, width, height};
	} else if (view->reach > 0 && bar.height > 0) {
		bar.y = MAX(1, height - covered - bar.height);
		window = (struct rect){0, 0, width, bar.y};
		covered = 0;
	}
	if (page->facsimile) {
		int spare = MAX(0, window.height - page->facsimile->window_height);
		window = (struct rect){0, window.y + spare / 2, width, window.height - spare};
		covered = MAX(0, covered - spare / 2);
	}
	bool rigid = page->card || page->body->fitted;
	double end = rigid ? 0 : MAX(0, page->body->height + covered - window.height);
	if (rect_equal(window, rect_around(visit->body.warp.window)) && end == scroll->end &&
	    rect_equal(rect_around(box_of(bar)), rect_around(visit->header.warp.window)))
		return false;

	bool at_end = scroll->end > 0 && scroll->position == scroll->end;
	visit->header.warp.window = box_of(bar);
	visit->body.warp.window = box_of(window);
	scroll->end = end;
	scroll->screen = window.height;
	if (at_end || scroll->position > end)
		scroll_place(scroll, end);
	else if (scroll->motion == SCROLL_SEEKING)
		scroll_to(scroll, scroll->goal);
	return true;
}

static void open_baked(struct visit *visit)
{
	const struct page *page = visit->page;
	const struct facsimile *facsimile = page->facsimile;
	visit->mosaic = mosaic_create(page->press.env, facsimile, source_baked_path(page->source));
	visit->pins = g_new(struct pane, facsimile->leaf_count - 1);
	for (int i = 0; i < facsimile->leaf_count; i++) {
		struct pane *pane = &visit->body;
		if (i != facsimile->state->body)
			pane_init(pane = &visit->pins[visit->pin_count++], page->press.env,
				  facsimile->leaves[i].layout);
		pane->leaf = &facsimile->leaves[i];
		pane->mosaic = visit->mosaic;
	}
}

bool visit_open(struct visit *visit, const struct view *view, int covered)
{
	const struct page *page = visit->page;
	if (visit->body.layout || page->stage != PAGE_DONE || !page->body)
		return visit->body.layout != NULL;

	if (page->header)
		pane_init(&visit->header, page->press.env, page->header);
	pane_init(&visit->body, page->press.env, page->body);
	if (page->facsimile)
		open_baked(visit);
	visit->header.focus = -1;
	visit->scroll = (struct scroll){.scale = view->scale, .stepped = NEVER};
	visit_arrange(visit, view, covered);
	double anchored = visit->anchor ? visit_anchor_position(visit, visit->anchor) : -1;
	scroll_place(&visit->scroll, anchored >= 0 ? anchored : visit->place * visit->scroll.end);
	return true;
}

static bool update_pins(struct visit *visit, const struct pane_tick *tick,
			struct layer_status *status)
{
	const struct pane *body = &visit->body;
	bool ready = mosaic_update(visit->mosaic, body->scroll, tick->shown, status);
	for (int i = 0; i < visit->pin_count; i++) {
		struct pane *pin = &visit->pins[i];
		const struct leaf *leaf = pin->leaf;
		bool shown = leaf_is_shown(leaf, body->scroll, 0);
		bool stands = body->scroll > leaf->held.from && body->scroll < leaf->held.to;
		pin->warp = stands ? (struct warp){body->warp.window} : body->warp;
		pin->scroll = shown ? leaf_scroll(leaf, body->scroll) : PANE_AWAY;
		pin->focus = shown ? pin->focus : -1;
		if (shown || pin->exhibits.held->len > 0)
			ready &= pane_update(pin, tick, status);
	}
	return ready;
}

bool visit_update(struct visit *visit, const struct pane_tick *tick, struct layer_status *status)
{
	struct pane *body = &visit->body;
	if (scroll_step(&visit->scroll, tick->now))
		status->wake = tick->now;

	bool lively = !tick->view->reduce_motion && !visit->page->card;
	body->lively = lively && !visit->mosaic;
	float stretch =
		lively ? (float)visit->page->press.env->settings->values[SITE_STRETCH].number : 0;
	struct warp warp = warp_make(body->warp.window, stretch * visit->scroll.pull);
	/* A baked page has no margins to narrow into, and its design has no indicator. */
	warp.pinch = visit->mosaic ? 0 : warp.pinch;
	bool indicating = !visit->mosaic || visit->scroll.moving;
	int scroll = (int)lround(visit->scroll.position);
	/* The header too, since a tiled GPU then has no old pixels to load. */
	if (tick->shown && (scroll != body->scroll || warp.longer != 0 || body->warp.longer != 0 ||
			    indicating != visit->indicating))
		damage_add_all(&status->damage);
	visit->indicating = indicating;
	body->scroll = scroll;
	body->warp = warp;

	bool has_header = pane_update(&visit->header, tick, status);
	bool has_pins = !visit->mosaic || update_pins(visit, tick, status);
	return pane_update(body, tick, status) && has_header && has_pins;
}

void visit_prepare(struct visit *visit, struct gfx *gfx)
{
	pane_prepare(&visit->header, gfx);
	pane_prepare(&visit->body, gfx);
	if (visit->mosaic)
		mosaic_prepare(visit->mosaic, visit->body.warp.longer != 0);
}

struct box visit_track(const struct visit *visit)
{
	const struct layout *body = visit->body.layout;
	struct box window = visit->body.warp.window;
	float width = fmaxf(3, roundf(0.2f * body->em)), inset = roundf(0.4f * body->em);
	float x = body->document->body->direction == DIRECTION_RTL ? inset
								   : window.width - inset - width;
	return (struct box){x, window.y + inset, width, window.height - 2 * inset};
}

static void draw_indicator(const struct visit *visit, struct quads *quads, struct color color)
{
	const struct scroll *scroll = &visit->scroll;
	struct box thumb = visit_track(visit);
	double position = visit->body.scroll, within = CLAMP(position, 0, scroll->end);
	/* It is squeezed as an end gives. */
	double seen = (scroll->screen - fabs(position - within)) / (scroll->screen + scroll->end);
	float length = fmaxf((float)seen * thumb.height, fminf(8 * thumb.width, thumb.height));

	thumb.y += (thumb.height - length) * (float)(within / scroll->end);
	thumb.height = length;
	quads_rounded(quads, thumb, thumb.width, 0, color);
}

/* Where these rows of a layer are on the screen. */
static struct rect rows_on_screen(const struct pane *pane, struct interval rows)
{
	struct box window = pane->warp.window;
	float edges[] = {(float)(rows.from - pane->scroll), (float)(rows.to - pane->scroll)};
	for (int i = 0; i < 2; i++)
		edges[i] =
			warp_point(&pane->warp,
				   (struct point){0, window.y + clampf(edges[i], 0, window.height)})
				.y;
	return rect_around((struct box){0, edges[0], window.width, edges[1] - edges[0]});
}

static struct rect window_of(const struct visit *visit, int index)
{
	const struct leaf *leaf = layer_of(visit, index)->leaf;
	if (rect_empty(leaf->through))
		return rows_on_screen(&visit->body, leaf->window);
	return rows_on_screen(
		layer_of(visit, index + 1),
		(struct interval){leaf->through.y, leaf->through.y + leaf->through.height});
}

struct canvas {
	struct gfx *gfx;
	const struct tiles *tiles;
	const struct palette *palette;
	struct rect page; /* where the page is on the screen */
};

/* A page that is fitted stands on its scene's background, as a picture that is shown whole does. */
static struct color surround_of(const struct visit *visit)
{
	const struct page *page = visit->page;
	const struct value *background = &page->press.env->groups[0].values[COMMON_BACKGROUND];
	return page->fit && background->given
		       ? color_with_alpha(background->color, 1)
		       : facsimile_paper(page->facsimile,
					 visit->body.scroll > visit->scroll.end / 2);
}

/* That layer, and as much of those beneath it as it does not hide. */
static void draw_beneath(const struct visit *visit, const struct canvas *canvas, int index,
			 struct rect seen)
{
	if (rect_empty(seen))
		return;
	if (index < 0) {
		gfx_fill(canvas->gfx, box_of(seen), surround_of(visit));
		return;
	}
	const struct pane *pane = layer_of(visit, index);
	struct rect own = rect_intersect(seen, window_of(visit, index));
	if (pane->leaf->opaque && pane->scroll != PANE_AWAY && !rect_empty(own) &&
	    rect_holds(canvas->page, own)) {
		int below = own.y + own.height;
		draw_beneath(visit, canvas, index - 1,
			     (struct rect){seen.x, seen.y, seen.width, own.y - seen.y});
		draw_beneath(
			visit, canvas, index - 1,
			(struct rect){seen.x, below, seen.width, seen.y + seen.height - below});
	} else {
		draw_beneath(visit, canvas, index - 1, seen);
	}
	paint_pane(pane, canvas->gfx, canvas->tiles, canvas->palette, own);
}

/* It sets every pixel. */
static void draw_baked(const struct visit *visit, struct canvas canvas, const struct view *view,
		       struct rect seen)
{
	const struct facsimile *facsimile = visit->page->facsimile;
	const struct pane *body = &visit->body;
	canvas.page = rect_intersect(rect_moved(rect_nearest(body->leaf->area), 0,
						(int)body->warp.window.y - body->scroll),
				     rect_around(body->warp.window));
	struct rect gaps = rect_equal(canvas.page, view_rect(view))
				   ? rows_on_screen(body, mosaic_gaps(visit->mosaic))
				   : view_rect(view);
	draw_beneath(visit, &canvas, facsimile->state->body - 1, rect_intersect(gaps, seen));
	if (visit->header.layout && !visit->page->header_floats)
		gfx_fill(canvas.gfx, visit->header.warp.window,
			 canvas.palette->of[SHADE_BACKGROUND]);
	for (int i = facsimile->state->body; i < facsimile->leaf_count; i++)
		paint_pane(layer_of(visit, i), canvas.gfx, canvas.tiles, canvas.palette,
			   rect_intersect(seen, window_of(visit, i)));
}

void visit_draw(const struct visit *visit, struct gfx *gfx, const struct view *view,
		const struct tiles *tiles, const struct palette *palette, struct rect seen)
{
	const struct color *shades = palette->of;
	struct box window = visit->body.warp.window;
	struct quads quads;

	if (visit->mosaic)
		draw_baked(visit, (struct canvas){gfx, tiles, palette}, view, seen);
	else
		paint_pane(&visit->body, gfx, tiles, palette, seen);
	paint_pane(&visit->header, gfx, tiles, palette, seen);
	struct box bar = visit->header.warp.window;
	if (bar.height > 0 && !visit->page->header_floats) {
		float line = fmaxf(1, roundf(view->scale));
		float y = bar.y > 0 ? bar.y : bar.height - line;
		gfx_fill(gfx, (struct box){0, y, window.width, line}, shades[SHADE_HAIRLINE]);
	}
	if (visit->scroll.end > 0 && visit->indicating) {
		quads_init(&quads, gfx, &(struct warp){window}, seen);
		draw_indicator(visit, &quads,
			       visit->mosaic ? ON_ANY_GROUND
					     : color_with_alpha(shades[SHADE_TEXT], 0.45f));
	}
}
