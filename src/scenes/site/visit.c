#include "scenes/site/visit.h"

#include <math.h>

#include "scenes/site/keys.h"

struct visit *visit_create(struct page *page)
{
	struct visit *visit = g_new0(struct visit, 1);
	visit->page = page;
	return visit;
}

void visit_destroy(struct visit *visit, struct tiles *tiles)
{
	if (!visit)
		return;
	pane_finish(&visit->header, tiles);
	pane_finish(&visit->body, tiles);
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
	if (view->reach > 0 && bar.height > 0) {
		bar.y = MAX(1, height - covered - bar.height);
		window = (struct rect){0, 0, width, bar.y};
		covered = 0;
	}
	bool rigid = page->card || page->body->fitted;
	double end = rigid ? 0 : MAX(0, page->body->height + covered - window.height);
	if (rect_equal(window, rect_around(visit->body.warp.window)) && end == scroll->end)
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

bool visit_open(struct visit *visit, const struct view *view, int covered)
{
	const struct page *page = visit->page;
	if (visit->body.layout || page->stage != PAGE_DONE || !page->body)
		return visit->body.layout != NULL;

	if (page->header)
		pane_init(&visit->header, page->press.env, page->header);
	pane_init(&visit->body, page->press.env, page->body);
	visit->scroll = (struct scroll){.scale = view->scale, .stepped = NEVER};
	visit_arrange(visit, view, covered);
	scroll_place(&visit->scroll, visit->anchor ? visit_anchor_position(visit, visit->anchor)
						   : visit->place * visit->scroll.end);
	return true;
}

bool visit_update(struct visit *visit, const struct pane_tick *tick, struct layer_status *status)
{
	struct pane *body = &visit->body;
	if (scroll_step(&visit->scroll, tick->now))
		status->wake = tick->now;

	body->lively = !tick->view->reduce_motion && !visit->page->card;
	float stretch =
		body->lively ? (float)visit->page->press.env->settings->values[SITE_STRETCH].number
			     : 0;
	struct warp warp = warp_make(body->warp.window, stretch * visit->scroll.pull);
	int scroll = (int)lround(visit->scroll.position);
	/* The header too, since a tiled GPU then has no old pixels to load. */
	if (tick->shown && (scroll != body->scroll || warp.longer != 0 || body->warp.longer != 0))
		damage_add_all(&status->damage);
	body->scroll = scroll;
	body->warp = warp;

	bool has_header = pane_update(&visit->header, tick, status);
	return pane_update(body, tick, status) && has_header;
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

void visit_draw(const struct visit *visit, struct gfx *gfx, const struct view *view,
		const struct tiles *tiles, const struct palette *palette, struct rect seen)
{
	const struct color *shades = palette->of;
	struct box window = visit->body.warp.window;
	struct quads quads;

	paint_pane(&visit->body, gfx, tiles, palette, seen);
	paint_pane(&visit->header, gfx, tiles, palette, seen);
	if (visit->header.warp.window.height > 0) {
		float line = fmaxf(1, roundf(view->scale));
		float y = window.y > 0 ? window.y - line : window.height;
		gfx_fill(gfx, (struct box){0, y, window.width, line}, shades[SHADE_HAIRLINE]);
	}
	if (visit->scroll.end > 0) {
		quads_init(&quads, gfx, &(struct warp){window}, seen);
		draw_indicator(visit, &quads, color_with_alpha(shades[SHADE_TEXT], 0.45f));
	}
}
