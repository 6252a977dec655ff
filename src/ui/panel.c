/* The control panel: a button in the top right corner that opens into pages of dials. Where
 * what is within reach is too shallow for a card, it is a strip, with one dial beside its buttons.
 */
#include <math.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "layer/common.h"
#include "ui/overlays.h"
#include "ui/picker.h"
#include "ui/room.h"

/* In design units. */
static const float WIDTH = 460, PADDING = 12, HEADING = 40, DOTS = 22;
static const int64_t OPENING = 160 * MILLISECOND;

enum { MAX_ROWS = 96 };
enum { ID_TOGGLE, ID_BACK, ID_PREVIOUS, ID_NEXT, ID_ROWS, ID_PICKER = ID_ROWS + MAX_ROWS };

struct row {
	struct dial dial;
	bool headed; /* by the name of its effect */
	int page;
};

struct pages {
	int current, count;
};

struct panel {
	struct form form;
	struct row rows[MAX_ROWS];
	int row_count, particular_rows;
	bool solid; /* the scene hides its background */
	bool strip;
	struct pages pages, picker_pages;
	int picker_page_of[PICKER_LINES];
	bool open;
	int64_t opened_at;
	float openness;
	float notches;
	const struct row *picking;
	struct picker picker;
};

static bool has_dial(const struct param *param)
{
	if (!(param->flags & PARAM_PANEL))
		return false;
	return param->type == PARAM_FLAG || param->type == PARAM_CHOICE ||
	       param->type == PARAM_COLOR || param->max > param->min;
}

static void add_rows(struct panel *panel, const struct settings *group)
{
	for (int i = 0; i < group->count && panel->row_count < MAX_ROWS; i++)
		if (has_dial(&group->params[i]))
			panel->rows[panel->row_count++].dial = (struct dial){group, i};
}

static void *create(const struct layer_env *env)
{
	struct panel *panel = form_create(sizeof(*panel), env);

	for (int i = 1; i < env->group_count; i++)
		add_rows(panel, &env->groups[i]);
	panel->particular_rows = panel->row_count;
	add_rows(panel, &env->groups[0]);
	return panel;
}

/* The background comes last, and not at all where the scene hides it and has more to offer. */
static const struct row *rows_end(const struct panel *panel)
{
	return panel->rows +
	       (panel->solid && panel->particular_rows ? panel->particular_rows : panel->row_count);
}

static int row_id(const struct panel *panel, const struct row *row)
{
	return ID_ROWS + (int)(row - panel->rows);
}

static float row_height(const struct row *row)
{
	return dial_height(row->dial) + (row->headed ? HEADING : 0);
}

static bool starts_group(const struct panel *panel, const struct row *row)
{
	return row == panel->rows || row[-1].dial.settings != row->dial.settings;
}

/* Of the rows of one effect, from `first` on. */
static float group_height(const struct panel *panel, const struct row *first)
{
	float height = HEADING;

	for (const struct row *row = first;
	     row < rows_end(panel) && row->dial.settings == first->dial.settings; row++)
		height += dial_height(row->dial);
	return height;
}

static struct box room_for_card(const struct canvas *canvas)
{
	return room_of(&canvas->view, roundf(PANEL_MARGIN * canvas->unit), true);
}

static void count_pages(struct pages *pages, int last)
{
	*pages = (struct pages){MIN(pages->current, last), last + 1};
}

/* `room` is in design units, here and in the next. */
static void paginate_picker(struct panel *panel, float room)
{
	float used = 0;
	int page = 0;

	for (int line = 0; line < PICKER_LINES; line++) {
		if (used > 0 && used + picker_line_height(line) > room) {
			page++;
			used = 0;
		}
		panel->picker_page_of[line] = page;
		used += picker_line_height(line);
	}
	count_pages(&panel->picker_pages, page);
}

static void paginate_rows(struct panel *panel, float room)
{
	float used = 0;
	int page = 0;

	for (struct row *row = panel->rows; row < rows_end(panel); row++) {
		bool starts = starts_group(panel, row);
		bool named = !panel->strip &&
			     (row->dial.settings->name ||
			      (starts && row > panel->rows && row[-1].dial.settings->name));
		float whole = group_height(panel, row);

		row->headed = starts && named;
		/* An effect that would fit on a page of its own is not split. */
		if (used > 0 && used + (starts && whole <= room ? whole : row_height(row)) > room) {
			page++;
			used = 0;
			row->headed = named;
		}
		row->page = page;
		used += row_height(row);
	}
	count_pages(&panel->pages, page);
}

static void paginate(struct panel *panel)
{
	const struct canvas *canvas = &panel->form.canvas;
	float room = room_for_card(canvas).height / canvas->unit - FINGER - PADDING - DOTS;

	panel->strip = room < HEADING + SLIDER_HEIGHT;
	room = panel->strip ? 0 : fminf(room, (FORM_MAX_TARGETS - ID_ROWS) * FINGER);
	paginate_rows(panel, room);
	paginate_picker(panel, room);
}

static struct pages *open_pages(struct panel *panel)
{
	return panel->picking ? &panel->picker_pages : &panel->pages;
}

static bool wanted(const struct panel *panel)
{
	return panel->row_count && panel->form.canvas.env->groups[0].values[COMMON_PANEL].number;
}

/* Only a zone is ever too narrow for so many design units. */
static void narrow(struct canvas *canvas, float width)
{
	canvas->unit = canvas->view.unit =
		fminf(canvas->unit, canvas->view.width / (width + 2 * PANEL_MARGIN));
}

static void configure(void *self, const struct view *view)
{
	struct panel *panel = self;

	canvas_configure(panel, view);
	narrow(&panel->form.canvas, WIDTH);
	paginate(panel);
	if (panel->strip)
		narrow(&panel->form.canvas, WIDTH + 3 * FINGER);
	panel->open &= wanted(panel);
}

static void compose_toggle(struct form *form)
{
	static const float knobs[] = {6, -7, 3};
	struct canvas *canvas = &form->canvas;
	struct box box = room_for_opener(&canvas->view);
	struct target_state state = form_add(form, ID_TOGGLE, TARGET_BUTTON, box);
	struct color ink =
		state.pressed || state.hovered ? canvas->palette.bright : canvas->palette.text;
	struct point centre = box_centre(box);
	float unit = canvas->unit;

	widget_card(canvas, box, box.width, canvas->palette.opacity);
	for (int i = 0; i < 3; i++) {
		struct point knob = {centre.x + knobs[i] * unit,
				     floorf(centre.y) + 0.5f + (i - 1) * roundf(11 * unit)};

		canvas_stroke(canvas, (struct point){centre.x - 15 * unit, knob.y},
			      (struct point){centre.x + 15 * unit, knob.y}, 2.5f * unit, ink);
		canvas_stroke(canvas, knob, knob, 9 * unit, ink);
	}
	widget_focus(canvas, box, box.width / 2, state);
}

static void compose_heading(struct canvas *canvas, const char *effect, struct box box)
{
	char name[32];

	g_strlcpy(name, effect ? effect : "scene", sizeof(name));
	for (char *letter = name; *letter; letter++)
		*letter = g_ascii_toupper(*letter);
	box.x += 18 * canvas->unit;
	box.y += 4 * canvas->unit;
	canvas_text(canvas, name, 18, SEMIBOLD, box, ALIGN_LEFT, canvas->palette.bright);
}

static void compose_rows(struct panel *panel, struct box box)
{
	struct canvas *canvas = &panel->form.canvas;
	float unit = canvas->unit;

	for (const struct row *row = panel->rows; row < rows_end(panel); row++) {
		if (row->page != panel->pages.current)
			continue;
		if (row->headed) {
			box.height = HEADING * unit;
			compose_heading(canvas, row->dial.settings->name, box);
			box.y += box.height;
		}
		box.height = dial_height(row->dial) * unit;
		dial_compose(&panel->form, row_id(panel, row), row->dial, box);
		box.y += box.height;
	}
}

static void compose_picker(struct panel *panel, struct box box)
{
	for (int line = 0; line < PICKER_LINES; line++) {
		if (panel->picker_page_of[line] != panel->picker_pages.current)
			continue;
		box.height = picker_line_height(line) * panel->form.canvas.unit;
		picker_compose(&panel->picker, &panel->form, ID_PICKER, panel->picking->dial, line,
			       box);
		box.y += box.height;
	}
}

static void compose_dots(struct canvas *canvas, struct pages pages, struct point middle,
			 float width)
{
	float pitch = fminf(20 * canvas->unit, width / pages.count);

	for (int i = 0; i < pages.count; i++) {
		struct point dot = {middle.x + (2 * i + 1 - pages.count) * pitch / 2, middle.y};

		canvas_stroke(canvas, dot, dot, 0.45f * pitch,
			      i == pages.current ? canvas->palette.text : canvas->palette.track);
	}
}

static float body_height(const struct panel *panel)
{
	float height = 0;

	for (int line = 0; panel->picking && line < PICKER_LINES; line++)
		if (panel->picker_page_of[line] == panel->picker_pages.current)
			height += picker_line_height(line);
	for (const struct row *row = panel->rows; !panel->picking && row < rows_end(panel); row++)
		if (row->page == panel->pages.current)
			height += row_height(row);
	return height;
}

/* Where the parts of the open panel lie. */
struct plan {
	struct box card, body, corner;
	struct point dots;
};

static struct plan plan_card(const struct panel *panel, bool paged)
{
	const struct canvas *canvas = &panel->form.canvas;
	struct box corner = room_for_opener(&canvas->view);
	float unit = canvas->unit, width = roundf(WIDTH * unit);
	struct box card = {corner.x + corner.width - width, corner.y, width,
			   (FINGER + body_height(panel) + paged * DOTS + PADDING) * unit};

	return (struct plan){
		card,
		{card.x + PADDING * unit, card.y + FINGER * unit, width - 2 * PADDING * unit},
		corner,
		{box_centre(card).x, card.y + card.height - (DOTS + PADDING) / 2 * unit}};
}

static struct plan plan_strip(const struct panel *panel)
{
	const struct canvas *canvas = &panel->form.canvas;
	struct box corner = room_for_opener(&canvas->view);
	float unit = canvas->unit, width = roundf((WIDTH - PADDING) * unit) + 3 * corner.width;
	struct box card = {corner.x + corner.width - width, corner.y, width,
			   (SLIDER_HEIGHT + PADDING) * unit};

	return (struct plan){card,
			     {card.x + PADDING * unit,
			      card.y + (card.height - body_height(panel) * unit) / 2,
			      (WIDTH - 2 * PADDING) * unit},
			     corner,
			     {corner.x - corner.width / 2, card.y + (FINGER + PADDING) * unit}};
}

static struct box left_of(struct box square, int squares)
{
	square.x -= squares * square.width;
	return square;
}

static void compose_open(struct panel *panel)
{
	struct form *form = &panel->form;
	struct canvas *canvas = &form->canvas;
	struct pages pages = *open_pages(panel);
	bool paged = pages.count > 1;
	struct plan plan = panel->strip ? plan_strip(panel) : plan_card(panel, paged);
	struct box card = plan.card, corner = plan.corner;
	struct box title = {card.x + (panel->picking ? FINGER : 30) * canvas->unit, card.y, 0,
			    corner.height};
	char name[64] = "Controls";

	form->cover = card;
	canvas->opacity = panel->openness;
	widget_card(canvas, card, 26 * canvas->unit, 1);
	if (panel->picking && panel->strip)
		widget_icon_button(form, ID_BACK, ICON_TICK, corner);
	else
		widget_icon_button(form, ID_TOGGLE, ICON_CLOSE, corner);
	if (panel->picking && !panel->strip) {
		dial_name(panel->picking->dial, name, sizeof(name));
		widget_icon_button(form, ID_BACK, ICON_LEFT,
				   (struct box){card.x, card.y, corner.width, corner.height});
	}
	(panel->picking ? compose_picker : compose_rows)(panel, plan.body);
	if (paged) {
		compose_dots(canvas, pages, plan.dots,
			     panel->strip ? 2.5f * corner.width : plan.body.width);
		widget_icon_button(form, ID_PREVIOUS, ICON_LEFT, left_of(corner, 2));
		widget_icon_button(form, ID_NEXT, ICON_RIGHT, left_of(corner, 1));
	}
	title.width = left_of(corner, paged ? 2 : 0).x - title.x;
	if (!panel->strip)
		canvas_text(canvas, name, 28, SEMIBOLD, title, ALIGN_LEFT, canvas->palette.text);
}

static void toggle(struct panel *panel, int64_t now)
{
	panel->open = !panel->open;
	panel->opened_at = now;
	panel->picking = NULL;
	form_turn(&panel->form, ID_TOGGLE);
}

static void turn_page(struct panel *panel, int step)
{
	struct pages *pages = open_pages(panel);

	pages->current = (pages->current + step + pages->count) % pages->count;
	form_turn(&panel->form, step < 0 ? ID_PREVIOUS : ID_NEXT);
}

static void leave_picker(struct panel *panel)
{
	form_turn(&panel->form, row_id(panel, panel->picking));
	panel->picking = NULL;
}

static void act(struct panel *panel, const struct action *action, int64_t now)
{
	int id = action->target.id;

	if (id == ID_TOGGLE) {
		toggle(panel, now);
	} else if (id == ID_BACK) {
		leave_picker(panel);
	} else if (id == ID_PREVIOUS || id == ID_NEXT) {
		turn_page(panel, id == ID_NEXT ? 1 : -1);
	} else if (id >= ID_PICKER) {
		picker_act(&panel->picker, &panel->form, ID_PICKER, panel->picking->dial, action);
	} else if (dial_param(panel->rows[id - ID_ROWS].dial)->type == PARAM_COLOR) {
		panel->picking = &panel->rows[id - ID_ROWS];
		panel->picker_pages.current = 0;
		form_turn(&panel->form, ID_BACK);
	} else {
		dial_act(&panel->form, panel->rows[id - ID_ROWS].dial, action);
	}
}

/* The keys of an open panel that has the focus, beyond those of any form. */
static bool shortcut(struct panel *panel, const struct event *event)
{
	if (event->key == XKB_KEY_Escape) {
		if (panel->picking)
			leave_picker(panel);
		else
			toggle(panel, event->time);
		return true;
	}
	if (event->key != XKB_KEY_Page_Up && event->key != XKB_KEY_Page_Down)
		return false;
	if (open_pages(panel)->count > 1)
		turn_page(panel, event->key == XKB_KEY_Page_Up ? -1 : 1);
	return true;
}

static void wheel(struct panel *panel, float notches)
{
	panel->notches += notches;
	if (fabsf(panel->notches) < 1)
		return;

	int step = panel->notches < 0 ? -1 : 1;
	struct pages pages = *open_pages(panel);

	panel->notches = 0;
	if (pages.current + step >= 0 && pages.current + step < pages.count)
		turn_page(panel, step);
}

static bool event(void *self, const struct event *event)
{
	struct panel *panel = self;

	if (event->type == EVENT_KEY && panel->open && panel->form.focus != NO_TARGET &&
	    shortcut(panel, event))
		return true;

	struct action action = form_event(&panel->form, event);

	if (action.type == ACTION_TAKEN && event->type == EVENT_WHEEL)
		wheel(panel, event->notches);
	else if (action.type > ACTION_TAKEN)
		act(panel, &action, event->time);
	return action.type != ACTION_NONE;
}

/* Open, it is all one stop, and moves the focus among its own controls. */
static bool stop(const void *self, int index, struct focus_stop *stop)
{
	const struct panel *panel = self;

	if (!panel->open)
		return form_stop(self, index, stop);
	*stop = (struct focus_stop){panel->form.cover, panel->form.focus != NO_TARGET,
				    .keeps_arrows = true};
	return index == 0;
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct panel *panel = self;
	struct canvas *canvas = &panel->form.canvas;
	float openness = panel->open;

	if (panel->solid != tick->over_scene) {
		panel->solid = tick->over_scene;
		configure(panel, &canvas->view);
	}
	if (panel->open && !canvas->view.reduce_motion)
		openness = mixf(0.3f, 1, ease((float)(tick->now - panel->opened_at) / OPENING));
	if (canvas->stale || openness != panel->openness) {
		panel->openness = openness;
		form_begin(&panel->form);
		if (panel->open)
			compose_open(panel);
		else if (wanted(panel))
			compose_toggle(&panel->form);
		canvas_end(canvas, status);
	}
	/* The other layers hear of a new size one frame later. */
	if ((panel->open && openness < 1) || tick->keep_clear.height != panel->form.cover.height)
		status->wake = tick->now;
	status->keep_clear = panel->form.cover;
	status->hidden = canvas_empty(canvas);
	status->extent = canvas_extent(canvas);
}

const struct layer_type panel_layer = {
	.name = "panel",
	.create = create,
	.destroy = canvas_destroy,
	.configure = configure,
	.event = event,
	.update = update,
	.prepare = canvas_prepare,
	.draw = canvas_draw,
	.stop = stop,
	.focus = form_focus,
};
