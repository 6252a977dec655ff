/* Keys: scrolling, and a focus that runs through the header's links and then the page's. */
#include <xkbcommon/xkbcommon-keysyms.h>

#include "scenes/site/site.h"

/* In screens. */
static const double ARROW_STEP = 0.16, PAGE_STEP = 0.86, FOCUS_MARGIN = 0.16;

/* Stops are the targets of all the panes, numbered as one list. */
struct stop {
	struct pane *pane; /* NULL off either end */
	int target;
};

static int stops_in(const struct pane *pane)
{
	return pane->layout && pane->scroll != PANE_AWAY ? (int)pane->layout->targets->len : 0;
}

/* With NULL, all of them. */
static int stops_before(struct visit *visit, const struct pane *end)
{
	int count = 0;
	EACH_PANE (pane, visit) {
		if (pane == end)
			break;
		count += stops_in(pane);
	}
	return count;
}

static struct stop stop_at(struct visit *visit, int index)
{
	EACH_PANE (pane, visit) {
		if (index >= 0 && index < stops_in(pane))
			return (struct stop){pane, index};
		index -= stops_in(pane);
	}
	return (struct stop){0};
}

static const struct target *target_of(struct stop stop)
{
	return LAYOUT_ITEM(stop.pane->layout, target, stop.target);
}

static int focused_stop(struct visit *visit)
{
	EACH_PANE (pane, visit)
		if (pane->focus >= 0)
			return stops_before(visit, pane) + pane->focus;
	return -1;
}

/* Whether this is a later line of the link before it. */
static bool continues(struct stop stop)
{
	return stop.pane && stop.target > 0 && target_of(stop)[-1].link == target_of(stop)->link;
}

static bool in_sight(const struct visit *visit, struct stop stop)
{
	double top = scroll_goal(&visit->scroll);
	if (stop.pane->leaf)
		top = leaf_scroll(stop.pane->leaf, (int)top);
	struct rect rect = target_of(stop)->rect;
	return stop.pane == &visit->header ||
	       (rect.y + rect.height > top && rect.y < top + visit->scroll.screen);
}

/* Where a step starts from: the focus, or else where the visitor is reading. */
static int starting_stop(struct site *site, int step)
{
	struct visit *visit = site->shown;
	int index = focused_stop(visit), all = stops_before(visit, NULL);
	double top = scroll_goal(&visit->scroll);

	if (index >= 0 && in_sight(visit, stop_at(visit, index)))
		return index;
	if (index < 0 && (site->tabbed_out || top == 0))
		return step > 0 ? -1 : all;
	double edge = step > 0 ? top : top + visit->scroll.screen;
	for (index = stops_before(visit, &visit->body); index < all; index++)
		if (target_of(stop_at(visit, index))->rect.y >= edge)
			break;
	return step > 0 ? index - 1 : index;
}

static void bring_into_view(struct scroll *scroll, struct rect rect)
{
	double margin = MIN(FOCUS_MARGIN * scroll->screen, (scroll->screen - rect.height) / 2);
	double goal = MAX(scroll_goal(scroll), rect.y + rect.height + margin - scroll->screen);
	scroll_to(scroll, MIN(goal, rect.y - margin));
}

/* Returns false, with no focus, on running off an end. */
static bool move_focus(struct site *site, int step)
{
	struct visit *visit = site->shown;
	int index = starting_stop(site, step) + step;
	while (continues(stop_at(visit, index)))
		index += step;

	struct stop stop = stop_at(visit, index);
	visit_drop_focus(visit);
	site->tabbed_out = !stop.pane;
	if (!stop.pane)
		return false;
	stop.pane->focus = stop.target;
	if (stop.pane == &visit->body || !in_sight(visit, stop))
		bring_into_view(&visit->scroll, target_of(stop)->rect);
	return true;
}

static bool follow_focus(struct site *site, bool phantom)
{
	struct stop stop = stop_at(site->shown, focused_stop(site->shown));
	if (stop.pane)
		navigate_follow(site, stop.pane, target_of(stop)->link, phantom);
	return stop.pane != NULL;
}

static bool scroll_by(struct site *site, double screens)
{
	struct scroll *scroll = &site->shown->scroll;
	if (site->shown->body.layout->fitted)
		return false;
	scroll_to(scroll, scroll_goal(scroll) + screens * scroll->screen);
	site->tabbed_out = false;
	return true;
}

static bool step_sideways(struct site *site, bool rightwards)
{
	bool mirrored = site->shown->body.layout->document->body->direction == DIRECTION_RTL;
	return move_focus(site, rightwards != mirrored ? 1 : -1);
}

bool keyboard_event(struct site *site, const struct event *event)
{
	const struct scroll *scroll = &site->shown->scroll;
	if (site->card) {
		navigate_close_card(site);
		return true;
	}
	if (site->sheets == SHEETS_COVERING)
		return true;

	switch (event->key) {
	case XKB_KEY_Tab:
		return move_focus(site, event->shift ? -1 : 1);
	case XKB_KEY_Left:
	case XKB_KEY_Right:
		return step_sideways(site, event->key == XKB_KEY_Right);
	case XKB_KEY_Return:
	case XKB_KEY_KP_Enter:
		return follow_focus(site, event->phantom);
	case XKB_KEY_BackSpace:
	case XKB_KEY_Escape:
		return navigate_back(site);
	case XKB_KEY_Up:
		return scroll_by(site, -ARROW_STEP);
	case XKB_KEY_Down:
		return scroll_by(site, ARROW_STEP);
	case XKB_KEY_Page_Up:
		return scroll_by(site, -PAGE_STEP);
	case XKB_KEY_Page_Down:
		return scroll_by(site, PAGE_STEP);
	case XKB_KEY_space:
		return scroll_by(site, event->shift ? -PAGE_STEP : PAGE_STEP);
	case XKB_KEY_Home:
		return scroll_by(site, -1 - scroll->end / scroll->screen);
	case XKB_KEY_End:
		return scroll_by(site, 1 + scroll->end / scroll->screen);
	default:
		return false;
	}
}
