/* The service menu: hold a corner, give the PIN, then status, the report and the touch tools. */
#include <math.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "base/member.h"
#include "ui/overlays.h"
#include "ui/service/calibration.h"
#include "ui/service/facts.h"
#include "ui/service/keypad.h"
#include "ui/service/report-page.h"
#include "ui/service/touch-test.h"
#include "ui/widgets.h"

/* In design units. */
static const float CORNER = 120, MARGIN = 32, GAP = 14, MENU_WIDTH = 1200, MENU_HEIGHT = 900;
static const int64_t HOLD = 3 * SECOND;

enum page { PAGE_CLOSED, PAGE_PIN, PAGE_MENU, PAGE_TEST, PAGE_CALIBRATE, PAGE_REPORT };
enum { ID_TEST, ID_CALIBRATE, ID_RESET, ID_SAVE, ID_REPORT, ID_MORE, ID_LEAVE };

/* A page is left after `untouched`. However a faulty panel taps, all closes after `at_most`. */
static const struct {
	int64_t untouched, at_most;
} PATIENCE[] = {
	[PAGE_PIN] = {20 * SECOND, 90 * SECOND},
	[PAGE_MENU] = {60 * SECOND, 900 * SECOND},
	[PAGE_TEST] = {20 * SECOND, 900 * SECOND},
	[PAGE_CALIBRATE] = {15 * SECOND, 900 * SECOND},
	[PAGE_REPORT] = {180 * SECOND, 900 * SECOND},
};

struct service {
	struct form form;
	const struct service_calls *calls;
	void *data;
	enum page page;
	int64_t opened_at, last_used, next_refresh;
	struct {
		bool held;
		int64_t since;
	} corners[MAX_POINTERS];
	struct keypad keypad;
	struct touch_test test;
	struct calibration calibration;
	json_t *status;
	struct {
		json_t *whole; /* NULL until it has come, and if it fails */
		bool awaited;
		int first, next; /* its checks that begin this screenful and the next */
	} report;
	struct error outcome; /* of the last button, good or bad */
	bool failed;
};

static void *create(const struct layer_env *env)
{
	return form_create(sizeof(struct service), env);
}

static void drop_report(struct service *service)
{
	if (service->report.awaited)
		service->calls->cancel_report(service->data);
	json_decref(service->report.whole);
	memset(&service->report, 0, sizeof service->report);
}

static void destroy(void *self)
{
	struct service *service = self;

	drop_report(service);
	json_decref(service->status);
	canvas_destroy(service);
}

void service_connect(void *layer, const struct service_calls *calls, void *data)
{
	struct service *service = layer;

	service->calls = calls;
	service->data = data;
}

void service_set_report(void *layer, json_t *report)
{
	struct service *service = layer;
	const struct layer_env *env = service->form.canvas.env;

	service->report.whole = report;
	service->report.awaited = false;
	service->form.canvas.stale = true;
	env->calls->wake(env->host);
}

bool service_is_open(const void *layer)
{
	return ((const struct service *)layer)->page != PAGE_CLOSED;
}

/* NULL if there is none. */
static const char *pin(const struct service *service)
{
	const char *digits = service->calls ? service->calls->pin(service->data) : NULL;

	return digits && *digits ? digits : NULL;
}

static void turn_to(struct service *service, enum page page, int64_t now)
{
	if (service->page == PAGE_CLOSED)
		service->opened_at = now;
	service->page = page;
	service->last_used = service->next_refresh = now;
	service->test = (struct touch_test){0};
	service->calibration = (struct calibration){0};
	service->outcome.text[0] = '\0';
	keypad_clear(&service->keypad);
	drop_report(service);
	service->report.awaited =
		page == PAGE_REPORT && service->calls->order_report(service->data);
	form_turn(&service->form, page == PAGE_MENU     ? ID_TEST
				  : page == PAGE_REPORT ? ID_LEAVE
							: NO_TARGET);
}

static void report(struct service *service, bool done, const char *success)
{
	service->failed = !done;
	if (done)
		g_strlcpy(service->outcome.text, success, sizeof(service->outcome.text));
	service->form.canvas.stale = true;
}

static bool in_corner(const struct canvas *canvas, struct point at)
{
	return fminf(at.x, canvas->view.width - at.x) < CORNER * canvas->unit &&
	       fminf(at.y, canvas->view.height - at.y) < CORNER * canvas->unit;
}

bool service_opens_at(const void *layer, struct point at)
{
	const struct service *service = layer;
	const struct canvas *canvas = &service->form.canvas;

	return pin(service) && in_corner(canvas, (struct point){at.x * canvas->view.width,
								at.y * canvas->view.height});
}

static void watch_corners(struct service *service, const struct event *event)
{
	if (event->type == EVENT_KEY || event->type == EVENT_WHEEL)
		return;

	bool *held = &service->corners[event->pointer].held;

	if (event->type == EVENT_DOWN) {
		*held = pin(service) != NULL;
		service->corners[event->pointer].since = event->time;
	}
	*held &= (event->type == EVENT_DOWN || event->type == EVENT_MOVE) &&
		 in_corner(&service->form.canvas, event->at);
}

static int64_t hold_ends(const struct service *service)
{
	int64_t first = NEVER;

	for (int i = 0; i < MAX_POINTERS; i++)
		if (service->corners[i].held)
			first = MIN(first, service->corners[i].since + HOLD);
	return first;
}

static void leave(struct service *service, int64_t now)
{
	turn_to(service, service->page > PAGE_MENU ? PAGE_MENU : PAGE_CLOSED, now);
}

static void choose(struct service *service, int id, int64_t now)
{
	if (id == ID_TEST)
		turn_to(service, PAGE_TEST, now);
	else if (id == ID_CALIBRATE)
		turn_to(service, PAGE_CALIBRATE, now);
	else if (id == ID_REPORT)
		turn_to(service, PAGE_REPORT, now);
	else if (id == ID_MORE)
		service->report.first = service->report.next;
	else if (id == ID_RESET)
		report(service, service->calls->reset_calibration(service->data, &service->outcome),
		       "The calibration is reset.");
	else if (id == ID_SAVE)
		report(service, service->calls->save_panel(service->data, &service->outcome),
		       "The panel's values are saved for this unit.");
	else
		leave(service, now);
}

static void enter_pin(struct service *service, const struct event *event)
{
	/* Keys are typed, not walked to: a focus ring would show the PIN. */
	struct action action = event->type == EVENT_KEY ? (struct action){ACTION_NONE}
							: form_event(&service->form, event);
	enum keypad_result result =
		pin(service) ? keypad_event(&service->keypad, event, &action, pin(service))
			     : KEYPAD_LEFT;

	if (result == KEYPAD_TYPED) {
		service->last_used = service->next_refresh = event->time;
	} else if (result != KEYPAD_NOTHING) {
		turn_to(service, result == KEYPAD_ACCEPTED ? PAGE_MENU : PAGE_CLOSED, event->time);
	}
}

static void finish_calibration(struct service *service, int64_t now)
{
	struct calibration touches = service->calibration;
	float correction[6];

	turn_to(service, PAGE_MENU, now);
	report(service,
	       calibration_solve(&touches, correction, &service->outcome) &&
		       service->calls->calibrate(service->data, correction, &service->outcome),
	       "Touch is calibrated.");
}

static void use_page(struct service *service, const struct event *event)
{
	const struct view *view = &service->form.canvas.view;
	struct action action = form_event(&service->form, event);

	service->last_used = event->time;
	service->form.canvas.stale |= service->page > PAGE_MENU;
	if (event->type == EVENT_KEY && event->key == XKB_KEY_Escape)
		leave(service, event->time);
	else if (action.type == ACTION_CLICK)
		choose(service, action.target.id, event->time);
	else if (service->page == PAGE_TEST)
		touch_test_event(&service->test, view, event);
	else if (service->page == PAGE_CALIBRATE &&
		 calibration_event(&service->calibration, view, event))
		finish_calibration(service, event->time);
}

static bool event(void *self, const struct event *event)
{
	struct service *service = self;

	if (event->phantom)
		return false;
	if (service->page == PAGE_CLOSED) {
		watch_corners(service, event);
		return false;
	}
	if (service->page == PAGE_PIN)
		enter_pin(service, event);
	else
		use_page(service, event);
	return true;
}

static void add_button(struct form *form, int id, const char *text, struct box box)
{
	widget_button(form, id, widget_button_label(&form->canvas, text, box.width), box,
		      id == ID_LEAVE ? BUTTON_LIGHT : BUTTON_DARK);
}

/* Along the bottom of `area`. Returns the height taken. */
static float compose_buttons(struct form *form, struct box area)
{
	static const char *const names[] = {[ID_TEST] = "Touch test",
					    [ID_CALIBRATE] = "Calibrate touch",
					    [ID_RESET] = "Reset calibration",
					    [ID_SAVE] = "Save panel"};
	float unit = form->canvas.unit;
	int columns = area.width > 1130 * unit ? 4 : 2, rows = 4 / columns;
	float across = (area.width + GAP * unit) / columns, down = (FINGER + GAP) * unit;

	for (int id = 0; id < 4; id++) {
		int column = id % columns, from_bottom = rows - id / columns;

		add_button(form, id, names[id],
			   (struct box){area.x + column * across,
					area.y + area.height + GAP * unit - from_bottom * down,
					across - GAP * unit, FINGER * unit});
	}
	return rows * down;
}

static struct box page_area(const struct canvas *canvas)
{
	const struct view *view = &canvas->view;
	float unit = canvas->unit;
	float width = fminf(view->width - 2 * MARGIN * unit, MENU_WIDTH * unit);
	float height = fminf(view->height - 2 * MARGIN * unit, MENU_HEIGHT * unit);

	return (struct box){(view->width - width) / 2, (view->height - height) / 2, width, height};
}

/* A title, a button if it has a `text`, and the way out. Gives what is left of the area. */
static struct box compose_heading(struct form *form, struct box area, const char *title, int id,
				  const char *text, const char *way_out)
{
	float finger = FINGER * form->canvas.unit, gap = GAP * form->canvas.unit;
	struct box button = {area.x + area.width - 2 * finger, area.y, 2 * finger, finger};
	struct box before = {button.x - gap - button.width, area.y, button.width, finger};

	if (text)
		add_button(form, id, text, before);
	add_button(form, ID_LEAVE, way_out, button);
	canvas_text(&form->canvas, title, 40, SEMIBOLD,
		    (struct box){area.x, area.y, before.x - gap - area.x, finger}, ALIGN_LEFT,
		    UI_LIGHT);
	return (struct box){area.x, area.y + finger + gap, area.width, area.height - finger - gap};
}

static void compose_report(struct service *service)
{
	struct canvas *canvas = &service->form.canvas;
	struct box whole = page_area(canvas), area = whole;

	area.y += (FINGER + GAP) * canvas->unit;
	area.height = canvas->view.height - MARGIN * canvas->unit - area.y;
	service->report.next =
		report_page_compose(canvas, service->report.whole, service->report.first, area);
	compose_heading(&service->form, whole, "Report", ID_MORE,
			service->report.next    ? "More"
			: service->report.first ? "Top"
						: NULL,
			"Back");
	if (!service->report.whole)
		canvas_text(canvas,
			    service->report.awaited ? "Looking at the unit…"
						    : "The report could not be made.",
			    28, MEDIUM, area, ALIGN_CENTRE,
			    service->report.awaited ? UI_QUIET : UI_BAD);
}

static void compose_menu(struct service *service)
{
	struct form *form = &service->form;
	struct canvas *canvas = &form->canvas;
	const char *name = member_text_or_null(service->status, "name");
	struct box area = page_area(canvas);
	float unit = canvas->unit, finger = FINGER * unit, width = area.width;

	area.height -= compose_buttons(form, area) + finger;
	area = compose_heading(form, area, name ? name : "Service", ID_REPORT, "Report", "Close");
	canvas_put(canvas,
		   canvas_label(canvas, service->outcome.text,
				(struct label_style){23 * unit, MEDIUM, width, finger}),
		   (struct box){area.x, area.y + area.height, width, finger}, ALIGN_LEFT,
		   service->failed ? UI_BAD : UI_GOOD);
	facts_compose(canvas, service->status, area);
}

static void compose(struct service *service, int64_t now)
{
	struct form *form = &service->form;
	struct canvas *canvas = &form->canvas;
	struct point middle = box_centre(view_box(&canvas->view));
	float finger = FINGER * canvas->unit;

	/* A panel that needs calibrating may report touches beyond the edge. */
	form->cover = box_grow(view_box(&canvas->view), 1e6f);
	if (service->page == PAGE_PIN) {
		keypad_compose(&service->keypad, form, now);
		return;
	}
	canvas_plate(canvas, view_box(&canvas->view), 0, UI_DARK);
	if (service->page == PAGE_MENU) {
		compose_menu(service);
	} else if (service->page == PAGE_REPORT) {
		compose_report(service);
	} else if (service->page == PAGE_CALIBRATE) {
		calibration_compose(&service->calibration, canvas);
	} else {
		touch_test_compose(&service->test, canvas);
		add_button(
			form, ID_LEAVE, "Done",
			(struct box){middle.x - 1.25f * finger, middle.y, 2.5f * finger, finger});
	}
}

static int64_t closing_time(const struct service *service)
{
	return service->opened_at + PATIENCE[service->page].at_most;
}

static int64_t leaving_time(const struct service *service)
{
	return service->last_used + PATIENCE[service->page].untouched;
}

static void keep_time(struct service *service, int64_t now)
{
	if (now >= hold_ends(service)) {
		for (int i = 0; i < MAX_POINTERS; i++)
			service->corners[i].held = false;
		turn_to(service, PAGE_PIN, now);
		service->calls->opened(service->data);
	}
	if (service->page == PAGE_CLOSED)
		return;
	if (now >= closing_time(service))
		turn_to(service, PAGE_CLOSED, now);
	else if (now >= leaving_time(service))
		leave(service, now);
	if (now < service->next_refresh)
		return;
	service->next_refresh = now + SECOND;
	service->form.canvas.stale = true;
	if (service->page == PAGE_MENU) {
		json_decref(service->status);
		service->status = service->calls->status(service->data);
	}
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct service *service = self;

	keep_time(service, tick->now);
	if (service->form.canvas.stale) {
		form_begin(&service->form);
		if (service->page != PAGE_CLOSED)
			compose(service, tick->now);
		canvas_end(&service->form.canvas, status);
	}
	status->waiting |= service->report.awaited && service->form.canvas.env->offline;
	status->hidden = service->page == PAGE_CLOSED;
	status->opaque = service->page > PAGE_PIN && !service->form.canvas.behind;
	status->busy = !status->hidden;
	status->wake = status->hidden ? hold_ends(service)
				      : MIN(service->next_refresh,
					    MIN(closing_time(service), leaving_time(service)));
}

const struct layer_type service_layer = {
	.name = "service",
	.create = create,
	.destroy = destroy,
	.configure = canvas_configure,
	.event = event,
	.update = update,
	.prepare = canvas_prepare,
	.draw = canvas_draw,
};
