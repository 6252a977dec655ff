/* Fingers and the mouse. A touch is a press until it has travelled, and a drag for ever after. */
#include "scenes/site/site.h"

/* In pixels at 1080p, and screens. */
static const float TRACK_REACH = 16, NOTCH = 0.13f;
/* Longer than a slow double click. */
static const int64_t ECHO_TIME = 700 * MILLISECOND;

static struct pane *pane_at(struct site *site, struct point at)
{
	return site->card ? &site->card->body : visit_pane_at(site->shown, at);
}

static void unpress(struct site *site)
{
	EACH_PANE (pane, site->shown)
		pane->pressed = NO_REFERENCE;
	if (site->card)
		site->card->body.pressed = NO_REFERENCE;
}

void pointer_hover(struct site *site)
{
	EACH_PANE (pane, site->shown)
		pane->hovered = NO_REFERENCE;
	if (site->card)
		site->card->body.hovered = NO_REFERENCE;
	if (site->mouse_present && site->touch.state <= TOUCH_PRESSING) {
		struct pane *pane = pane_at(site, site->mouse);
		pane->hovered = pane_link_at(pane, site->mouse);
	}
}

static void scrub(struct site *site, float y)
{
	struct box track = visit_track(site->shown);
	struct scroll *scroll = &site->shown->scroll;
	double page = scroll->end + scroll->screen;
	scroll_to(scroll, page * (y - track.y) / track.height - scroll->screen / 2);
}

static enum tap_result follow_tap(struct site *site, const struct event *event)
{
	return tap_follow(&site->touch.tap, event, TAP_REACH * site->view.unit);
}

/* The rest of a double or triple tap must not act on what its first part brought up. */
static bool echoes(const struct site *site, const struct event *event)
{
	const struct event *turned = &site->touch.turned;
	return turned->type == EVENT_UP && event->time - turned->time < ECHO_TIME &&
	       point_distance(event->at, turned->at) < TAP_REACH * site->view.unit;
}

/* A page that cannot scroll wants only the fingers on its links. */
static bool wants(struct site *site, const struct event *event)
{
	return site->card || !site->shown->body.layout->fitted ||
	       (event->type == EVENT_DOWN &&
		pane_link_at(pane_at(site, event->at), event->at) != NO_REFERENCE);
}

/* The latest finger takes over, so that a hand resting on the glass blocks nothing. */
static void land(struct site *site, const struct event *event)
{
	struct visit *visit = site->shown;
	struct box track = box_grow(visit_track(visit), TRACK_REACH * site->view.scale);
	/* A touch that catches a moving page only stops it. */
	bool catches = scroll_is_fast(&visit->scroll) && pane_at(site, event->at) == &visit->body;

	site->touch.state = catches ? TOUCH_DRAGGING : TOUCH_PRESSING;
	site->touch.pointer = event->pointer;
	follow_tap(site, event);
	visit_drop_focus(visit);
	unpress(site);
	if (site->card) {
		site->touch.state = TOUCH_PRESSING;
		site->card->body.pressed = pane_link_at(&site->card->body, event->at);
	} else if (event->pointer == POINTER_MOUSE && visit->scroll.end > 0 &&
		   box_holds(track, event->at)) {
		site->touch.state = TOUCH_SCRUBBING;
		scrub(site, event->at.y);
	} else {
		struct pane *pane = pane_at(site, event->at);
		pane->pressed = catches ? NO_REFERENCE : pane_link_at(pane, event->at);
		if (!visit->body.layout->fitted)
			scroll_grab(&visit->scroll, event->at.y, event->time);
	}
	site->touch.echo = echoes(site, event);
}

static void move(struct site *site, const struct event *event)
{
	struct touch *touch = &site->touch;
	enum tap_result tapped = follow_tap(site, event);
	if (touch->state == TOUCH_PRESSING && !touch->tap.pressing && tapped == TAP_NONE) {
		touch->state = TOUCH_DRAGGING;
		unpress(site);
	}
	if (touch->state == TOUCH_SCRUBBING)
		scrub(site, event->at.y);
	else if (touch->state == TOUCH_DRAGGING && !site->card && event->type == EVENT_MOVE &&
		 !site->shown->body.layout->fitted)
		scroll_drag(&site->shown->scroll, event->at.y, event->time);
}

static bool is_on_card(const struct site *site, struct point at)
{
	return !site->card_ready ||
	       box_holds(box_of(LAYOUT_ITEM(site->card->body.layout, piece, 0)->rect), at);
}

static void lift(struct site *site, const struct event *event)
{
	bool ended_well = event->type == EVENT_UP;
	if (ended_well)
		move(site, event);
	struct pane *pane = pane_at(site, site->touch.tap.landed);
	int link =
		site->touch.state == TOUCH_PRESSING && pane->layout ? pane->pressed : NO_REFERENCE;

	scroll_release(&site->shown->scroll, event->time,
		       ended_well && site->touch.state == TOUCH_DRAGGING);
	site->touch.state = TOUCH_NONE;
	unpress(site);
	if (!ended_well || site->touch.echo)
		return;
	if (site->card && (link != NO_REFERENCE || !is_on_card(site, event->at))) {
		navigate_close_card(site);
		site->touch.turned = *event;
	} else if (!site->card && link != NO_REFERENCE && site->sheets != SHEETS_COVERING) {
		navigate_follow(site, pane, link, event->phantom);
		if (site->card)
			site->touch.turned = *event;
	}
}

bool pointer_event(struct site *site, const struct event *event)
{
	struct scroll *scroll = &site->shown->scroll;
	bool followed = site->touch.state != TOUCH_NONE && event->pointer == site->touch.pointer;

	if (event->pointer == POINTER_MOUSE) {
		site->mouse_present = event->type != EVENT_CANCEL;
		site->mouse = event->at;
	} else if (event->type == EVENT_DOWN) {
		site->mouse_present = false;
	}

	if (!followed && !wants(site, event))
		return false;
	if (event->type == EVENT_DOWN)
		land(site, event);
	else if (event->type == EVENT_WHEEL && !site->card)
		scroll_to(scroll, scroll_goal(scroll) + event->notches * NOTCH * scroll->screen);
	else if (event->type == EVENT_MOVE && followed)
		move(site, event);
	else if ((event->type == EVENT_UP || event->type == EVENT_CANCEL) && followed)
		lift(site, event);
	return event->type != EVENT_HOVER;
}
