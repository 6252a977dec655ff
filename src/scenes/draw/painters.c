#include "scenes/draw/painters.h"

#include <xkbcommon/xkbcommon-keysyms.h>

#include "ui/tap.h"
#include "ui/widgets.h"

enum { KEY_STEP = 24, FINE_KEY_STEP = 6 }; /* design units */

/* What one event works on. */
struct table {
	struct painters *painters;
	struct sheet *sheet;
	const struct view *view;
};

/* The sheet is the view's size, unless the GPU cannot hold that or the view has just changed. */
static struct point on_sheet(struct table table, struct point at)
{
	struct sheet_shape shape = sheet_shape(table.sheet);
	return (struct point){at.x * shape.width / table.view->width,
			      at.y * shape.height / table.view->height};
}

static void land(struct table table, int pen, const struct event *event)
{
	struct painters *painters = table.painters;
	const struct tools *tools = &painters->tools;
	int color = event->phantom ? painters->demonstrated++ * 5 % tools->color_count
				   : tools->in_hand.color;
	struct pigment pigment = {0};
	if (!tools->in_hand.erasing)
		color_to_bytes(color_with_alpha(tools->colors[color], 1), pigment.rgba, 4);
	float radius = on_sheet(table, (struct point){tools_radius(tools) * table.view->unit}).x;
	brush_land(&painters->brushes[pen], table.sheet, pen, pigment, MAX(radius, 1),
		   on_sheet(table, event->at), event->time);
}

static void use(struct table table, enum tool tool)
{
	if (tool == TOOL_UNDO)
		sheet_undo(table.sheet);
	else
		tools_take(&table.painters->tools, tool);
}

static void follow_press(struct table table, const struct event *event)
{
	struct press *press = &table.painters->presses[event->pointer];
	struct box near = box_grow(tools_cell(&table.painters->tools, press->tool),
				   TAP_REACH / 3.0f * table.view->unit);
	bool stays = box_holds(near, event->at);
	press->held = stays && event->type == EVENT_MOVE;
	if (stays && event->type == EVENT_UP)
		use(table, press->tool);
	else if (!stays && event->type != EVENT_CANCEL)
		land(table, event->pointer, &press->landing);
}

static void point(struct table table, const struct event *event)
{
	struct painters *painters = table.painters;
	struct brush *brush = &painters->brushes[event->pointer];
	struct press *press = &painters->presses[event->pointer];
	if (event->type == EVENT_DOWN) {
		enum tool tool =
			event->phantom ? TOOL_NONE : tools_find(&painters->tools, event->at);
		*press = (struct press){tool != TOOL_NONE, tool, *event};
		if (!press->held)
			land(table, event->pointer, event);
		painters->has_cursor = false;
		brush_lift(&painters->brushes[KEYS_PEN], event->time);
		return;
	}
	if (press->held)
		follow_press(table, event);
	if (event->type != EVENT_CANCEL)
		brush_move(brush, on_sheet(table, event->at), event->time);
	if (event->type != EVENT_MOVE)
		brush_lift(brush, event->time);
}

static void step_size(struct tools *tools, int steps)
{
	tools_take(tools, TOOL_FINE + CLAMP(tools->in_hand.size + steps, 0, BRUSH_SIZES - 1));
}

static void show_cursor(struct table table)
{
	struct painters *painters = table.painters;
	struct box whole = view_box(table.view);
	if (painters->cursor.x <= 0 || !box_holds(whole, painters->cursor))
		painters->cursor = box_centre(whole);
	painters->has_cursor = true;
}

static void steer(struct table table, const struct event *event, int across, int down)
{
	struct point *cursor = &table.painters->cursor;
	float step = (event->shift ? FINE_KEY_STEP : KEY_STEP) * table.view->unit;
	show_cursor(table);
	cursor->x = clampf(cursor->x + across * step, 0.5f, table.view->width - 0.5f);
	cursor->y = clampf(cursor->y + down * step, 0.5f, table.view->height - 0.5f);
	brush_move(&table.painters->brushes[KEYS_PEN], on_sheet(table, *cursor), event->time);
}

/* Lifts the keys' brush, or takes the tool under it, or lowers it. */
static void click(struct table table, struct event event)
{
	struct painters *painters = table.painters;
	show_cursor(table);
	event.at = painters->cursor;
	enum tool tool = tools_find(&painters->tools, event.at);
	if (painters->brushes[KEYS_PEN].sheet)
		brush_lift(&painters->brushes[KEYS_PEN], event.time);
	else if (tool != TOOL_NONE)
		use(table, tool);
	else
		land(table, KEYS_PEN, &event);
}

static bool choose_by_key(struct table table, const struct event *event)
{
	struct tools *tools = &table.painters->tools;
	uint32_t key = event->key < 128 ? (uint32_t)g_ascii_tolower((char)event->key) : event->key;
	int count = tools->color_count;
	if (key >= XKB_KEY_KP_Multiply && key <= XKB_KEY_KP_9)
		key -= XKB_KEY_KP_Space; /* which leaves its ASCII */
	if (key >= '0' && key <= '9')
		tools_take(tools, (int)(key - '0' + 9) % 10);
	else if (key == 'c')
		tools_take(tools, (tools->in_hand.color + (event->shift ? count - 1 : 1)) % count);
	else if (key == '+' || key == '=' || key == '-')
		step_size(tools, key == '-' ? -1 : 1);
	else if (key == 'e')
		tools_take(tools, TOOL_ERASER);
	else if (key == 'u' || key == 'z' || key == XKB_KEY_Delete) {
		brush_lift(&table.painters->brushes[KEYS_PEN], event->time);
		use(table, TOOL_UNDO);
	} else
		return false;
	return true;
}

static bool press_key(struct table table, const struct event *event)
{
	uint32_t key = event->key;
	int across = (key == XKB_KEY_Right) - (key == XKB_KEY_Left);
	int down = (key == XKB_KEY_Down) - (key == XKB_KEY_Up);
	if (across || down)
		steer(table, event, across, down);
	else if (key == XKB_KEY_space || key == XKB_KEY_Return || key == XKB_KEY_KP_Enter)
		click(table, *event);
	else
		return choose_by_key(table, event);
	return true;
}

bool painters_event(struct painters *painters, struct sheet *sheet, const struct view *view,
		    const struct event *event)
{
	struct table table = {painters, sheet, view};
	painters->latest = event->time;
	if (event->type == EVENT_KEY)
		return press_key(table, event);
	if (event->type == EVENT_WHEEL)
		step_size(&painters->tools, (event->notches < 0) - (event->notches > 0));
	else if (event->type != EVENT_HOVER)
		point(table, event);
	return true;
}

bool painters_update(struct painters *painters, int64_t now)
{
	bool more = false;
	for (int pen = 0; pen < MOST_PENS; pen++)
		more |= brush_update(&painters->brushes[pen], now);
	return more;
}

void painters_lift_all(struct painters *painters)
{
	for (int pen = 0; pen < MOST_PENS; pen++)
		brush_lift(&painters->brushes[pen], painters->latest);
}

void painters_list(const struct painters *painters, struct canvas *canvas, bool can_undo)
{
	uint32_t pressed = 0;
	for (const struct press *press = painters->presses;
	     press < painters->presses + MAX_POINTERS; press++)
		pressed |= press->held ? 1u << press->tool : 0;
	tools_list(&painters->tools, canvas, pressed, can_undo);
	if (!painters->has_cursor)
		return;
	float radius = (tools_radius(&painters->tools) + 10) * canvas->unit;
	widget_ring(canvas, box_about(painters->cursor, radius), radius, 4 * canvas->unit);
}
