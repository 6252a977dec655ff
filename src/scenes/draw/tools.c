#include "scenes/draw/tools.h"

#include "base/spelling.h"
#include "base/text.h"
#include "ui/room.h"
#include "ui/widgets.h"

enum { OTHER_TOOLS = TOOL_COUNT - TOOL_FINE };
/* In cells. */
#define PADDING 0.12f
#define MARGIN 0.2f

static bool read_palette(const char *text, struct tools *tools, struct error *error)
{
	g_autofree char *plain = text_plain_spaces(text);
	g_auto(GStrv) words = g_strsplit_set(plain, ", \t", -1);
	tools->color_count = 0;
	for (char **word = words; *word; word++) {
		if (!**word)
			continue;
		if (tools->color_count == MOST_COLORS)
			return error_set(error, "palette has room for %d colours", MOST_COLORS);
		if (!spelling_color(*word, &tools->colors[tools->color_count++]))
			return error_set(error,
					 "palette must be colours such as #ffaa00, not \"%.80s\"",
					 *word);
	}
	return tools->color_count > 0 ||
	       error_set(error, "palette needs a colour, such as #ffaa00");
}

bool tools_check_palette(const char *text, struct error *error)
{
	return read_palette(text, &(struct tools){0}, error);
}

void tools_set_palette(struct tools *tools, const char *text)
{
	read_palette(text, tools, &(struct error){0});
	if (tools->in_hand.color >= tools->color_count)
		tools->in_hand.color = 0;
}

/* The colours come first, and the rest begin a new line. Undo stands apart, in the last cell. */
static int slot_of(const struct tools *tools, enum tool tool)
{
	int lanes = tools->lanes, first = (tools->color_count + lanes - 1) / lanes * lanes;
	if (tool == TOOL_UNDO)
		return first + (OTHER_TOOLS + lanes - 1) / lanes * lanes - 1;
	return tool < TOOL_FINE ? tool : first + tool - TOOL_FINE;
}

/* Against the left of the room if upright, and else along its bottom. */
static bool try_place(struct tools *tools, struct box room, const struct box obstacles[2])
{
	int lines = slot_of(tools, TOOL_UNDO) / tools->lanes + 1;
	float padding = 2 * roundf(PADDING * tools->cell);
	float length = lines * tools->cell + padding,
	      breadth = tools->lanes * tools->cell + padding;
	struct point middle = box_centre(room);
	struct box *box = &tools->box;
	*box = tools->upright ? (struct box){room.x, middle.y - length / 2, breadth, length}
			      : (struct box){middle.x - length / 2, room.y + room.height - breadth,
					     length, breadth};
	bool found = box->width <= room.width && box->height <= room.height &&
		     room_find(box, room, obstacles, 2);
	box->x = roundf(box->x);
	box->y = roundf(box->y);
	return found;
}

/* Slim, and best along the view's shorter side, where line art leaves the most room. */
static bool try_shapes(struct tools *tools, const struct view *view, bool reachable,
		       const struct box obstacles[2])
{
	enum { MOST_LANES = 3 };
	float margin = MARGIN * tools->cell;
	const struct box kept_off[] = {
		obstacles[0].width > 0 ? box_grow(obstacles[0], margin) : obstacles[0],
		obstacles[1].width > 0 ? box_grow(obstacles[1], margin) : obstacles[1]};
	for (int shape = 0; shape < 2 * MOST_LANES; shape++) {
		tools->upright = (view->width > view->height) == (shape < MOST_LANES);
		tools->lanes = shape % MOST_LANES + 1;
		if (try_place(tools, room_of(view, margin, reachable), kept_off) &&
		    4 * tools->box.width * tools->box.height <= (float)view->width * view->height)
			return true;
	}
	return false;
}

void tools_place(struct tools *tools, const struct view *view, const struct box obstacles[2])
{
	/* It would rather shrink a little than lie out of reach, and then than be covered. */
	static const struct box none[2];
	float finger = FINGER * view->unit;
	for (float share = 1; finger * share >= 4; share *= 0.9f) {
		tools->cell = roundf(finger * share);
		bool cramped = share < 0.7f, tiny = share < 0.4f;
		if (try_shapes(tools, view, true, obstacles))
			return;
		if (cramped && try_shapes(tools, view, false, tiny ? none : obstacles))
			return;
	}
	tools->box = (struct box){0};
}

struct point tools_margin(struct tools tools, const struct view *view)
{
	const float most = 0.25f;
	tools_place(&tools, view, (struct box[2]){0});
	float gaps = 2 * MARGIN * tools.cell;
	if (tools.upright)
		return (struct point){fminf((tools.box.width + gaps) / view->width, most), 0};
	/* A row of buttons may lift them. */
	float row = FINGER * view->unit + gaps;
	return (struct point){0, fminf((tools.box.height + gaps + row) / view->height, most)};
}

struct box tools_cell(const struct tools *tools, enum tool tool)
{
	int slot = slot_of(tools, tool), line = slot / tools->lanes, lane = slot % tools->lanes;
	struct box inside = box_grow(tools->box, -roundf(PADDING * tools->cell));
	return (struct box){inside.x + (tools->upright ? lane : line) * tools->cell,
			    inside.y + (tools->upright ? line : lane) * tools->cell, tools->cell,
			    tools->cell};
}

static bool is_offered(const struct tools *tools, enum tool tool)
{
	return tools->box.width > 0 && (tool < tools->color_count || tool >= TOOL_FINE);
}

enum tool tools_find(const struct tools *tools, struct point at)
{
	for (enum tool tool = 0; tool < TOOL_COUNT; tool++)
		if (is_offered(tools, tool) && box_holds(tools_cell(tools, tool), at))
			return tool;
	return TOOL_NONE;
}

void tools_take(struct tools *tools, enum tool tool)
{
	struct in_hand *in_hand = &tools->in_hand;
	if (tool == TOOL_ERASER)
		in_hand->erasing = !in_hand->erasing;
	else if (tool >= TOOL_FINE)
		in_hand->size = tool - TOOL_FINE;
	else if (tool < tools->color_count)
		*in_hand = (struct in_hand){tool, in_hand->size};
}

float tools_radius(const struct tools *tools)
{
	static const float brushes[BRUSH_SIZES] = {6, 16, 34}, erasers[BRUSH_SIZES] = {12, 26, 44};
	return (tools->in_hand.erasing ? erasers : brushes)[tools->in_hand.size];
}

/* Icons are lines through points, which are in hundredths of a cell from its centre. */
static void list_line(struct canvas *canvas, struct box cell, const struct point *points, int count,
		      struct color color)
{
	struct point middle = box_centre(cell);
	float step = cell.width / 100;
	for (const struct point *from = points, *to = from + 1; to < points + count; from++, to++)
		canvas_stroke(canvas,
			      (struct point){middle.x + from->x * step, middle.y + from->y * step},
			      (struct point){middle.x + to->x * step, middle.y + to->y * step},
			      5.5f * step, color);
}

static void list_eraser(struct canvas *canvas, struct box cell, struct color color)
{
	static const struct point outline[] = {{22, 21}, {-13, 21}, {-26, 8},
					       {5, -23}, {25, -3},  {1, 21}};
	static const struct point sleeve[] = {{-13, -5}, {7, 15}};
	list_line(canvas, cell, outline, G_N_ELEMENTS(outline), color);
	list_line(canvas, cell, sleeve, G_N_ELEMENTS(sleeve), color);
}

static void list_undo(struct canvas *canvas, struct box cell, struct color color)
{
	static const struct point shaft[] = {{-22, -10},     {7, -10},       {13.1f, -8.8f},
					     {18.3f, -5.3f}, {21.8f, -0.1f}, {23, 6},
					     {21.8f, 12.1f}, {18.3f, 17.3f}, {13.1f, 20.8f},
					     {7, 22},        {-8, 22}};
	static const struct point head[] = {{-10, -22}, {-22, -10}, {-10, 2}};
	list_line(canvas, cell, shaft, G_N_ELEMENTS(shaft), color);
	list_line(canvas, cell, head, G_N_ELEMENTS(head), color);
}

static struct box disc_in(struct box cell, float share)
{
	return box_grow(cell, -roundf(cell.width * (1 - share) / 2));
}

static void list_pot(const struct tools *tools, struct canvas *canvas, enum tool tool, bool pressed)
{
	const struct palette *palette = &canvas->palette;
	struct box cell = tools_cell(tools, tool);
	struct color color = tools->colors[tool];
	bool chosen = tool == tools->in_hand.color && !tools->in_hand.erasing;
	bool lost = color_contrast(color, palette->plate) < 2;
	/* Every tool has as many marks in any state, so that a change repaints no other. */
	canvas_rimmed(canvas, disc_in(cell, 0.96f), cell.width, UI_CLEAR, cell.width / 18,
		      chosen    ? palette->text
		      : pressed ? palette->quiet
				: UI_CLEAR);
	canvas_rimmed(canvas, disc_in(cell, 0.74f), cell.width, color, lost ? cell.width / 36 : 0,
		      palette->quiet);
}

static void list_tool(const struct tools *tools, struct canvas *canvas, enum tool tool,
		      bool pressed, bool can_undo)
{
	static const float dots[BRUSH_SIZES] = {0.14f, 0.3f, 0.52f};
	const struct palette *palette = &canvas->palette;
	struct box cell = tools_cell(tools, tool);
	bool chosen = tool == TOOL_ERASER ? tools->in_hand.erasing
					  : tool == TOOL_FINE + tools->in_hand.size;
	struct coat coat =
		chosen ? palette->accent
		       : (struct coat){pressed ? palette->track : palette->raised, palette->text};
	canvas_plate(canvas, disc_in(cell, 0.88f), cell.width / 4, coat.fill);
	if (tool == TOOL_ERASER)
		list_eraser(canvas, cell, coat.ink);
	else if (tool == TOOL_UNDO)
		list_undo(canvas, cell, color_mix(coat.fill, coat.ink, can_undo ? 1 : 0.3f));
	else
		canvas_plate(canvas, disc_in(cell, dots[tool - TOOL_FINE]), cell.width, coat.ink);
}

void tools_list(const struct tools *tools, struct canvas *canvas, uint32_t pressed, bool can_undo)
{
	widget_card(canvas, tools->box, 0.4f * tools->cell, 1);
	for (enum tool tool = 0; tool < TOOL_COUNT; tool++) {
		if (!is_offered(tools, tool))
			continue;
		if (tool < TOOL_FINE)
			list_pot(tools, canvas, tool, pressed >> tool & 1);
		else
			list_tool(tools, canvas, tool, pressed >> tool & 1, can_undo);
	}
}
