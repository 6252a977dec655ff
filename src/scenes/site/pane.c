#include "scenes/site/pane.h"

#include <math.h>

/* In ems. */
static const float ENTRANCE_RISE = 1.4f, FLOAT_RANGE = 0.5f, FINGER_REACH = 0.55f;
static const int64_t ENTRANCE = 700 * MILLISECOND, STAGGER = 160 * MILLISECOND;
static const int64_t GLOW_TIME = 160 * MILLISECOND, LONG_AGO = INT64_MIN / 2;

void pane_init(struct pane *pane, const struct layer_env *env, const struct layout *layout)
{
	*pane = (struct pane){
		.layout = layout,
		.entered = g_new(int64_t, layout->groups->len),
		.hovered = NO_REFERENCE,
		.pressed = NO_REFERENCE,
		.focus = -1,
		.glows = {{NO_REFERENCE}, {NO_REFERENCE}},
		.drawn_pressed = NO_REFERENCE,
		.drawn_focus = -1,
		.glowed = NEVER,
	};
	for (unsigned i = 0; i < layout->groups->len; i++)
		pane->entered[i] = NEVER;
	exhibits_init(&pane->exhibits, env, layout);
}

void pane_finish(struct pane *pane, struct tiles *tiles)
{
	if (!pane->layout)
		return;
	tiles_forget(tiles, pane->layout);
	if (pane->emoji.id)
		texture_finish(&pane->emoji, pane->exhibits.env->gfx);
	exhibits_finish(&pane->exhibits);
	g_free(pane->entered);
	*pane = (struct pane){0};
}

static int slack(const struct pane *pane)
{
	return pane->lively ? (int)ceilf((ENTRANCE_RISE + FLOAT_RANGE) * pane->layout->em) : 0;
}

static struct rect pane_seen(const struct pane *pane)
{
	return (struct rect){0, pane->scroll, pane->layout->width, (int)pane->warp.window.height};
}

struct rect pane_reach(const struct pane *pane)
{
	return rect_grow(pane_seen(pane), slack(pane));
}

float pane_passage(const struct pane *pane, int top, int bottom)
{
	float window = pane->warp.window.height;
	float from_middle = (float)(top + bottom - 2 * pane->scroll) - window;
	return pane->lively ? clampf(from_middle / (window + (float)(bottom - top)), -1, 1) : 0;
}

struct pose pane_pose(const struct pane *pane, int group)
{
	struct pose pose = {(int)pane->warp.window.y - pane->scroll, 1};
	if (!pane->lively)
		return pose;
	if (pane->entered[group] == NEVER)
		return (struct pose){pose.offset, 0};

	const struct group *extent = LAYOUT_ITEM(pane->layout, group, group);
	float left = 1 - clampf((float)(pane->now - pane->entered[group]) / ENTRANCE, 0, 1);
	float shift = ENTRANCE_RISE * left * left * left;
	if (extent->floats)
		shift -= FLOAT_RANGE * pane_passage(pane, extent->top, extent->bottom);
	pose.offset += (int)lroundf(shift * pane->layout->em);
	pose.opacity -= left * left * left;
	return pose;
}

static void damage_area(const struct pane *pane, struct rect area, struct layer_status *status)
{
	area.y += (int)pane->warp.window.y - pane->scroll;
	damage_add(&status->damage, rect_intersect(area, rect_around(pane->warp.window)));
}

static void update_entrances(struct pane *pane, const struct pane_tick *tick, int64_t before,
			     struct layer_status *status)
{
	struct rect reach = pane_reach(pane), seen = pane_seen(pane), moving = {0};
	int last_row = layout_row_of(reach.y + reach.height);

	for (int row = layout_row_of(reach.y), count; row <= last_row; row++) {
		const int *indices = layout_row(pane->layout, row, &count);
		for (int i = 0; i < count; i++) {
			const struct piece *piece = LAYOUT_ITEM(pane->layout, piece, indices[i]);
			const struct group *group = LAYOUT_ITEM(pane->layout, group, piece->group);
			int64_t *entered = &pane->entered[piece->group];
			if (*entered == NEVER && group->top < seen.y + seen.height) {
				/* Side by side, they come in one after another. */
				bool from_below = pane->lively && tick->enter_at != NEVER &&
						  group->top >= seen.y;
				*entered = from_below ? tick->enter_at +
								STAGGER * piece->rect.x / seen.width
						      : LONG_AGO;
			}
			if (pane->lively && *entered != NEVER && *entered + ENTRANCE > before)
				moving = rect_union(moving, piece->rect);
		}
	}
	if (!rect_empty(moving)) {
		damage_area(pane, rect_grow(moving, slack(pane)), status);
		status->wake = pane->now;
	}
}

static void damage_link(const struct pane *pane, int link, struct layer_status *status)
{
	struct rect reach = pane_reach(pane);
	int last_row = link == NO_REFERENCE ? -1 : layout_row_of(reach.y + reach.height);
	for (int row = layout_row_of(reach.y), count; row <= last_row; row++) {
		const int *indices = layout_target_row(pane->layout, row, &count);
		for (int i = 0; i < count; i++) {
			const struct target *target = LAYOUT_ITEM(pane->layout, target, indices[i]);
			if (target->link == link)
				damage_area(pane,
					    rect_grow(target->rect,
						      slack(pane) + (int)pane->layout->em),
					    status);
		}
	}
}

static int link_of(const struct pane *pane, int target)
{
	return target < 0 ? NO_REFERENCE : LAYOUT_ITEM(pane->layout, target, target)->link;
}

static void update_glows(struct pane *pane, struct layer_status *status)
{
	int lit = pane->pressed != NO_REFERENCE ? pane->pressed : pane->hovered;
	struct glow *rising = &pane->glows[0], *falling = &pane->glows[1];
	if (lit != rising->link) {
		struct glow next = {lit, pane_glow(pane, lit)};
		if (rising->link != NO_REFERENCE || falling->link == lit) {
			damage_link(pane, falling->link, status);
			*falling = *rising;
		}
		*rising = next;
	}

	int64_t elapsed = pane->glowed == NEVER ? SECOND / 60 : pane->now - pane->glowed;
	pane->glowed = NEVER;
	for (int i = 0; i < 2; i++) {
		struct glow *glow = &pane->glows[i];
		float goal = glow == rising, step = (float)elapsed / GLOW_TIME;
		if (glow->link == NO_REFERENCE || glow->amount == goal)
			continue;
		glow->amount += clampf(goal - glow->amount, -step, step);
		damage_link(pane, glow->link, status);
		pane->glowed = status->wake = pane->now;
	}
}

static void update_marks(struct pane *pane, struct layer_status *status)
{
	if (pane->pressed != pane->drawn_pressed) {
		damage_link(pane, pane->drawn_pressed, status);
		damage_link(pane, pane->drawn_pressed = pane->pressed, status);
	}
	if (pane->focus != pane->drawn_focus) {
		damage_link(pane, link_of(pane, pane->drawn_focus), status);
		damage_link(pane, link_of(pane, pane->drawn_focus = pane->focus), status);
	}
}

static bool want_text(struct pane *pane, const struct pane_tick *tick, struct layer_status *status)
{
	struct rect reach = pane_reach(pane);
	int last_row = layout_row_of(reach.y + reach.height - 1);
	bool all = true;
	for (int row = layout_row_of(reach.y); row <= last_row; row++)
		all &= tiles_want(tick->tiles, pane->layout, row, true);
	if (tick->shown && !pane->had_all_text)
		damage_area(pane, reach, status);
	return pane->had_all_text = all;
}

bool pane_update(struct pane *pane, const struct pane_tick *tick, struct layer_status *status)
{
	if (!pane->layout || pane->warp.window.height <= 0)
		return true;
	int64_t before = pane->now;
	pane->now = tick->now;
	if (tick->shown) {
		update_entrances(pane, tick, before, status);
		update_glows(pane, status);
		update_marks(pane, status);
	}

	struct exhibits_view view = {
		.seen = pane_seen(pane),
		.screen_top = (int)pane->warp.window.y,
		.slack = slack(pane),
		.now = tick->now,
		.shown = tick->shown,
		.playing = tick->playing,
		/* Nobody chose the plain tier for stillness, and nobody may be there to tap. */
		.still = tick->view->reduce_motion && tick->view->tier != TIER_PLAIN,
		.smooth = tick->view->tier == TIER_FULL,
		.view = tick->view,
	};
	bool has_text = want_text(pane, tick, status);
	bool has_exhibits = exhibits_update(&pane->exhibits, &view, status);
	return has_text && has_exhibits;
}

void pane_prepare(struct pane *pane, struct gfx *gfx)
{
	if (!pane->layout || !pane->layout->emoji.rgba || pane->emoji.id)
		return;
	struct texture_spec spec = {EMOJI_SHEET_SIDE, pane->layout->emoji.height, TEXTURE_RGBA,
				    .smooth = true, .pixels = pane->layout->emoji.rgba};
	texture_init(&pane->emoji, gfx, &spec, &(struct error){0});
}

void pane_look_ahead(const struct pane *pane, struct tiles *tiles)
{
	struct rect reach = pane_reach(pane);
	int first = layout_row_of(reach.y), last = layout_row_of(reach.y + reach.height - 1);
	for (int away = 1; away <= reach.height / LAYOUT_ROW_HEIGHT + 1; away++) {
		tiles_want(tiles, pane->layout, last + away, false);
		if (first >= away)
			tiles_want(tiles, pane->layout, first - away, false);
	}
}

int pane_link_at(const struct pane *pane, struct point at)
{
	if (!pane->layout || !box_holds(pane->warp.window, at))
		return NO_REFERENCE;
	at = warp_undo(&pane->warp, at);
	at.y += (float)pane->scroll - pane->warp.window.y;
	const struct target *target =
		layout_target_at(pane->layout, at, FINGER_REACH * pane->layout->em);
	return target ? target->link : NO_REFERENCE;
}

float pane_glow(const struct pane *pane, int link)
{
	for (int i = 0; i < 2 && link != NO_REFERENCE; i++)
		if (pane->glows[i].link == link)
			return pane->glows[i].amount;
	return 0;
}
