/* The control panel: a button in the top right corner that opens into pages of dials. */
#include <math.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "layer/common.h"
#include "ui/overlays.h"
#include "ui/picker.h"

/* In design units. */
static const float MARGIN = 20, WIDTH = 460, PADDING = 12, HEADING = 40, DOTS = 22;
static const int64_t OPENING = 160 * MILLISECOND;

enum { MAX_ROWS = 96 };
enum { ID_TOGGLE, ID_BACK, ID_PREVIOUS, ID_NEXT, ID_ROWS, ID_PICKER = ID_ROWS + MAX_ROWS };

struct row {
	struct dial dial;
	bool headed; /* by the name of its effect */
	int page;
};

struct panel {
	struct form form;
	struct row rows[MAX_ROWS];
	int row_count, particular_rows;
	bool solid; /* the scene hides its background */
	int page, page_count;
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

static void paginate(struct panel *panel)
{
	const struct canvas *canvas = &panel->form.canvas;
	float room = canvas->view.height / canvas->unit - 2 * MARGIN - FINGER - PADDING - DOTS;
	float used = 0;
	int page = 0;

	room = fminf(room, (FORM_MAX_TARGETS - ID_ROWS) * FINGER);
	for (struct row *row = panel->rows; row < rows_end(panel); row++) {
		bool starts = starts_group(panel, row);
		bool named = row->dial.settings->name ||
			     (starts && row > panel->rows && row[-1].dial.settings->name);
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
	panel->page_count = page + 1;
	panel->page = MIN(panel->page, page);
}

static bool wanted(const struct panel *panel)
{
	return panel->row_count && panel->form.canvas.env->groups[0].values[COMMON_PANEL].number;
}

static void configure(void *self, const struct view *view)
{
	struct panel *panel = self;

	canvas_configure(panel, view);
	paginate(panel);
	panel->open &= wanted(panel);
}

/* The nth finger-sized square from the right of the top line. */
static struct box corner_square(const struct canvas *canvas, int nth)
{
	float side = roundf(FINGER * canvas->unit), margin = roundf(MARGIN * canvas->unit);

	return (struct box){canvas->view.width - margin - (nth + 1) * side, margin, side, side};
}

static void compose_toggle(struct form *form)
{
	static const float knobs[] = {6, -7, 3};
	struct canvas *canvas = &form->canvas;
	struct box box = corner_square(canvas, 0);
	struct target_state state = form_add(form, ID_TOGGLE, TARGET_BUTTON, box);
	struct color ink = state.pressed || state.hovered ? UI_ACCENT : UI_LIGHT;
	struct point centre = box_centre(box);
	float unit = canvas->unit;

	widget_card(canvas, box, box.width, 0.84f);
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
	canvas_text(canvas, name, 18, SEMIBOLD, box, ALIGN_LEFT, UI_ACCENT);
}

static void compose_rows(struct panel *panel, struct box box)
{
	struct canvas *canvas = &panel->form.canvas;
	float unit = canvas->unit;

	for (const struct row *row = panel->rows; row < rows_end(panel); row++) {
		if (row->page != panel->page)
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
	for (int i = 0; panel->page_count > 1 && i < panel->page_count; i++) {
		struct point dot = {box_centre(box).x + (2 * i + 1 - panel->page_count) * 10 * unit,
				    box.y + (DOTS + PADDING) / 2 * unit};

		canvas_stroke(canvas, dot, dot, 9 * unit, i == panel->page ? UI_LIGHT : UI_TRACK);
	}
}

static float body_height(const struct panel *panel)
{
	float height = panel->page_count > 1 ? DOTS : 0;

	if (panel->picking)
		return PICKER_HEIGHT;
	for (const struct row *row = panel->rows; row < rows_end(panel); row++)
		if (row->page == panel->page)
			height += row_height(row);
	return height;
}

static void compose_open(struct panel *panel)
{
	struct form *form = &panel->form;
	struct canvas *canvas = &form->canvas;
	float unit = canvas->unit, width = roundf(WIDTH * unit);
	struct box close = corner_square(canvas, 0);
	struct box card = {close.x + close.width - width, close.y, width,
			   (FINGER + body_height(panel) + PADDING) * unit};
	struct box body = {card.x + PADDING * unit, card.y + FINGER * unit,
			   width - 2 * PADDING * unit};
	struct box title = {card.x + (panel->picking ? FINGER : 30) * unit, card.y,
			    width - 2 * FINGER * unit, close.height};
	char name[64] = "Controls";

	form->cover = card;
	canvas->opacity = panel->openness;
	widget_card(canvas, card, 26 * unit, 1);
	widget_icon_button(form, ID_TOGGLE, ICON_CLOSE, close);
	if (panel->picking) {
		dial_name(panel->picking->dial, name, sizeof(name));
		widget_icon_button(form, ID_BACK, ICON_LEFT,
				   (struct box){card.x, card.y, close.width, close.height});
		picker_compose(&panel->picker, form, ID_PICKER, panel->picking->dial, body);
	} else {
		compose_rows(panel, body);
	}
	if (!panel->picking && panel->page_count > 1) {
		widget_icon_button(form, ID_PREVIOUS, ICON_LEFT, corner_square(canvas, 2));
		widget_icon_button(form, ID_NEXT, ICON_RIGHT, corner_square(canvas, 1));
	}
	canvas_text(canvas, name, 28, SEMIBOLD, title, ALIGN_LEFT, UI_LIGHT);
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
	panel->page = (panel->page + step + panel->page_count) % panel->page_count;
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
		form_turn(&panel->form, ID_BACK);
	} else {
		dial_act(&panel->form, panel->rows[id - ID_ROWS].dial, action);
	}
}

static bool has_pages(const struct panel *panel)
{
	return panel->page_count > 1 && !panel->picking;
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
	if (has_pages(panel))
		turn_page(panel, event->key == XKB_KEY_Page_Up ? -1 : 1);
	return true;
}

static void wheel(struct panel *panel, float notches)
{
	panel->notches += notches;
	if (fabsf(panel->notches) < 1)
		return;

	int step = panel->notches < 0 ? -1 : 1;

	panel->notches = 0;
	if (has_pages(panel) && panel->page + step >= 0 && panel->page + step < panel->page_count)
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
};
