/* The draw scene: a table at which many can paint at once, under line art that stays on top. */
#include "scenes/draw/easel.h"
#include "scenes/draw/keepsake.h"
#include "scenes/draw/painters.h"
#include "scenes/picture-care.h"
#include "ui/room.h"

enum { IMAGE, FIT, PALETTE, SAVE, QUOTA };

static const struct param params[] = {
	[IMAGE] = {"image", PARAM_FILE, NULL,
		   "Line art that stays on top of the paint: transparent, or on white.", PARAM_LIVE,
		   .label = "Line art"},
	[FIT] = PARAM_FIT,
	[PALETTE] =
		{"palette", PARAM_TEXT,
		 "#e23d3d, #f58a2a, #f9d03b, #8cc63f, #24935a, #4cc3e0, #2a62c9, #8250c4, #f283b4, #8a5a38, #26242b, #ffffff",
		 "Up to 24 colours; the first is in hand.", PARAM_LIVE,
		 .check = tools_check_palette, .label = "Colours"},
	[SAVE] = {"save", PARAM_FLAG, "no",
		  "Save each drawing when it is cleared away, in the state folder's drawings.",
		  .label = "Save visitors’ drawings"},
	[QUOTA] =
		{"quota", PARAM_INTEGER, NULL,
		 "Megabytes that this scene's saved drawings may fill; its earliest are then deleted. Without it, none is.",
		 PARAM_LIVE, 1, 100000, .label = "Most megabytes to keep"},
	{0},
};

enum author { NOBODY, STAND_IN /* the phantom, or a benchmark */, VISITOR };

struct draw {
	struct canvas canvas; /* holds the tools' marks, and the view */
	const struct value *values;
	struct error problem;

	/* After a resize the old sheet and art stay up, stretched, until the new art is ready. */
	struct sheet *sheet;
	struct picture *art, *coming;
	bool unsettled; /* they may not suit the view and the keys */
	bool spoilt;    /* the easel is not this sheet's */
	struct easel easel;
	/* Left for the tools. It changes only with the size, or the art would slip from its paint.
	 */
	struct point margin;
	struct rect margin_for;

	struct painters painters;
	enum author author;
	struct box obstacles[2];
	bool placed, could_undo;
};

static void *create(const struct layer_env *env)
{
	struct draw *draw = canvas_create(sizeof *draw, env);
	draw->values = env->settings->values;
	draw->painters.tools.in_hand = FIRST_IN_HAND;
	program_get(env->gfx, "plate");
	return draw;
}

static void save(struct draw *draw)
{
	const struct layer_env *env = draw->canvas.env;
	struct error excuse;
	settings_blame(env->settings, SAVE, &excuse, "cannot save a drawing");
	painters_lift_all(&draw->painters);
	keepsake_save((struct keepsake){g_steal_pointer(&draw->sheet), g_steal_pointer(&draw->art),
					draw->canvas.view.background},
		      media_saver(env->media),
		      (struct saving){"drawings", env->title, draw->values[IMAGE].text ?: "blank",
				      env->scene, (int64_t)draw->values[QUOTA].number << 20,
				      excuse.text});
}

/* Every way in which a drawing can end comes here, and only once. */
static void destroy(void *self)
{
	struct draw *draw = self;
	if (draw->author == VISITOR && draw->values[SAVE].number)
		save(draw);
	sheet_destroy(draw->sheet);
	picture_release(draw->art);
	picture_release(draw->coming);
	easel_finish(&draw->easel, draw->canvas.env->gfx);
	canvas_destroy(draw);
}

/* The view's, as far as the GPU allows. */
static struct rect sheet_size(const struct draw *draw)
{
	const struct view *view = &draw->canvas.view;
	int longest = MAX(view->width, view->height);
	int side = MIN(longest, gfx_caps(draw->canvas.env->gfx)->max_texture);
	return (struct rect){0, 0, MAX(view->width * side / longest, 1),
			     MAX(view->height * side / longest, 1)};
}

static void configure(void *self, const struct view *view)
{
	struct draw *draw = self;
	canvas_configure(draw, view);
	tools_set_palette(&draw->painters.tools, draw->values[PALETTE].text);
	struct rect size = sheet_size(draw);
	/* Without paper, the art may have been drawn to match the picture behind it. */
	if (!rect_equal(draw->margin_for, size) && !view->clear)
		draw->margin = tools_margin(draw->painters.tools, view);
	draw->margin_for = size;
	struct picture_spec spec = {draw->values[IMAGE].path,
				    size.width,
				    size.height,
				    (enum picture_fit)draw->values[FIT].number,
				    .pad = true,
				    .margin_x = (int)(draw->margin.x * size.width),
				    .margin_y = (int)(draw->margin.y * size.height),
				    .line_art = true,
				    .folder = draw->canvas.env->folder,
				    .survey_block = SQUARE,
				    .keep_pixels = draw->values[SAVE].number != 0};
	struct picture *old = draw->coming;
	draw->coming = spec.path ? picture_request(draw->canvas.env->media, &spec) : NULL;
	picture_release(old);
	draw->unsettled = true;
	draw->placed = false;
}

static struct rect bounds_of(const struct sheet *sheet)
{
	return (struct rect){0, 0, sheet_shape(sheet).width, sheet_shape(sheet).height};
}

/* Returns the old one. */
static struct sheet *change_sheet(struct draw *draw, struct rect size)
{
	struct sheet *old = draw->sheet;
	painters_lift_all(&draw->painters);
	draw->sheet = sheet_create(size.width, size.height);
	draw->spoilt = true;
	return old;
}

/* Paint keeps its place in the line art; with none, it is stretched. */
static void fit_sheet(struct draw *draw)
{
	struct rect size = sheet_size(draw);
	if (draw->sheet && rect_equal(bounds_of(draw->sheet), size))
		return;
	struct sheet *old = change_sheet(draw, size);
	if (old && draw->art && draw->coming)
		sheet_trace(draw->sheet, old, picture_artwork(draw->art),
			    picture_artwork(draw->coming));
	else if (old)
		sheet_trace(draw->sheet, old, box_of(bounds_of(old)), box_of(size));
	sheet_destroy(old);
}

/* Art that fails keeps the scene from starting, but never takes a drawing away. */
static void take_art(struct draw *draw, struct layer_status *status)
{
	const struct layer_env *env = draw->canvas.env;
	if (draw->coming && picture_state(draw->coming) == PICTURE_FAILED) {
		struct error problem;
		settings_blame(env->settings, IMAGE, &problem, "%s", picture_problem(draw->coming));
		picture_release(g_steal_pointer(&draw->coming));
		if (draw->sheet)
			env->calls->warn(env->host, problem.text);
		else
			draw->problem = problem;
	}
	status->waiting = draw->coming && picture_state(draw->coming) == PICTURE_LOADING;
	if (!draw->unsettled || status->waiting || draw->problem.text[0])
		return;
	fit_sheet(draw);
	picture_release(draw->art);
	draw->art = g_steal_pointer(&draw->coming);
	draw->unsettled = false;
	if (draw->art)
		care_warn(env, IMAGE, draw->art);
	if (draw->art && !draw->spoilt)
		easel_survey_art(&draw->easel, draw->art);
	damage_add_all(&status->damage);
}

static void set_up_easel(struct draw *draw, struct layer_status *status)
{
	const struct layer_env *env = draw->canvas.env;
	struct error error;
	if (!easel_init(&draw->easel, env->gfx, sheet_shape(draw->sheet), &error))
		settings_blame(env->settings, IMAGE, &draw->problem, "%s", error.text);
	if (draw->art)
		easel_survey_art(&draw->easel, draw->art);
	draw->spoilt = false;
	damage_add_all(&status->damage);
}

static bool event(void *self, const struct event *event)
{
	struct draw *draw = self;
	struct painters *painters = &draw->painters;
	bool begins = event->type == EVENT_DOWN || event->type == EVENT_KEY;
	enum author author = event->phantom || event->timing ? STAND_IN : VISITOR;
	/* A stand-in never adds to a visitor's marks, and a visitor never inherits a stand-in's. */
	if (!draw->sheet || (begins && author == STAND_IN && draw->author == VISITOR))
		return false;
	if (begins && author == VISITOR && draw->author == STAND_IN) {
		sheet_destroy(change_sheet(draw, bounds_of(draw->sheet)));
		draw->author = NOBODY;
	}
	draw->canvas.stale |= event->type == EVENT_MOVE ? painters->presses[event->pointer].held
							: event->type != EVENT_HOVER;
	bool taken = painters_event(painters, draw->sheet, &draw->canvas.view, event);
	if (begins && taken)
		draw->author = author;
	return taken;
}

static struct box in_view(const struct draw *draw, struct box on_sheet)
{
	return box_part(view_box(&draw->canvas.view),
			box_within(box_of(bounds_of(draw->sheet)), on_sheet));
}

static void update_paint(struct draw *draw, int64_t now, struct layer_status *status)
{
	bool painting = painters_update(&draw->painters, now), mending = sheet_mend(draw->sheet);
	if (painting || mending)
		status->wake = now;
	struct sheet_changes changes = sheet_changes(draw->sheet);
	bool stretched = !rect_equal(bounds_of(draw->sheet), view_rect(&draw->canvas.view));
	for (int i = 0; i < changes.count; i++) {
		struct rect place = sheet_place(draw->sheet, changes.squares[i]);
		damage_add(&status->damage,
			   stretched ? rect_around(in_view(draw, box_of(place))) : place);
	}
}

static void update_tools(struct draw *draw, const struct tick *tick, struct layer_status *status)
{
	struct canvas *canvas = &draw->canvas;
	struct box panel = room_of_panel(canvas, tick->keep_clear);
	if (!draw->placed || !box_equal(draw->obstacles[0], tick->covered) ||
	    !box_equal(draw->obstacles[1], panel)) {
		draw->obstacles[0] = tick->covered;
		draw->obstacles[1] = panel;
		tools_place(&draw->painters.tools, &canvas->view, draw->obstacles);
		draw->placed = canvas->stale = true;
	}
	bool can_undo = sheet_undoable(draw->sheet) > 0;
	if (!canvas->stale && can_undo == draw->could_undo)
		return;
	draw->could_undo = can_undo;
	canvas_begin(canvas);
	painters_list(&draw->painters, canvas, can_undo);
	canvas_end(canvas, status);
}

/* The easel has two textures, and the art one, with its pixels too if they are to be saved. */
static size_t bytes_held(const struct draw *draw)
{
	size_t pictures = 2 + (!draw->art ? 0 : draw->values[SAVE].number ? 2 : 1);
	return sheet_bytes(draw->sheet) + pictures * 4 * (size_t)rect_area(bounds_of(draw->sheet));
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct draw *draw = self;
	take_art(draw, status);
	if (draw->spoilt)
		set_up_easel(draw, status);
	if (draw->problem.text[0] || !draw->sheet) {
		status->state = draw->problem.text[0] ? LAYER_FAILED : LAYER_LOADING;
		status->problem = draw->problem.text;
		return;
	}
	status->opaque = !draw->canvas.view.clear;
	if (draw->art)
		status->artwork = in_view(draw, picture_artwork(draw->art));
	update_paint(draw, tick->now, status);
	update_tools(draw, tick, status);
	status->holds = bytes_held(draw);
}

static void prepare(void *self, struct gfx *gfx)
{
	struct draw *draw = self;
	if (draw->sheet && !draw->problem.text[0])
		easel_take_changes(&draw->easel, gfx, draw->sheet);
}

static void draw_table(const void *self, struct gfx *gfx, const struct texture *below)
{
	const struct draw *draw = self;
	const struct view *view = &draw->canvas.view;
	if (!view->clear)
		gfx_fill(gfx, view_box(view), view->background);
	easel_draw(&draw->easel, gfx, draw->art, view_box(view));
	canvas_draw(draw, gfx, below);
}

static void describe(const void *self, json_t *status)
{
	static const char *const sizes[BRUSH_SIZES] = {"fine", "medium", "broad"};
	const struct draw *draw = self;
	const struct tools *tools = &draw->painters.tools;
	uint8_t rgb[3];
	color_to_bytes(tools->colors[tools->in_hand.color], rgb, 3);
	struct rect box = rect_nearest(tools->box);
	json_object_set_new(status, "draw",
			    json_pack("{so ss sb si s[iiii]}", "color",
				      json_sprintf("#%02x%02x%02x", rgb[0], rgb[1], rgb[2]), "size",
				      sizes[tools->in_hand.size], "erasing", tools->in_hand.erasing,
				      "undoable", draw->sheet ? sheet_undoable(draw->sheet) : 0,
				      "tools", box.x, box.y, box.width, box.height));
}

static const char demo[] =
	"0.40 down 0 0.300 0.660\n0.48 move 0 0.321 0.594\n0.56 move 0 0.342 0.530\n"
	"0.64 move 0 0.363 0.469\n0.72 move 0 0.384 0.413\n0.80 move 0 0.405 0.363\n"
	"0.88 move 0 0.426 0.320\n0.96 move 0 0.447 0.286\n1.04 move 0 0.468 0.261\n"
	"1.12 move 0 0.489 0.245\n1.20 move 0 0.510 0.240\n1.28 move 0 0.531 0.245\n"
	"1.36 move 0 0.552 0.261\n1.44 move 0 0.573 0.286\n1.52 move 0 0.594 0.320\n"
	"1.60 move 0 0.615 0.363\n1.68 move 0 0.636 0.413\n1.76 move 0 0.657 0.469\n"
	"1.84 move 0 0.678 0.530\n1.92 move 0 0.699 0.594\n2.00 move 0 0.720 0.660\n"
	"2.00 up 0\n2.80 down 0 0.345 0.660\n2.87 move 0 0.361 0.608\n"
	"2.94 move 0 0.378 0.558\n3.01 move 0 0.394 0.510\n3.08 move 0 0.411 0.466\n"
	"3.15 move 0 0.427 0.427\n3.22 move 0 0.444 0.393\n3.29 move 0 0.460 0.366\n"
	"3.36 move 0 0.477 0.346\n3.43 move 0 0.493 0.334\n3.50 move 0 0.510 0.330\n"
	"3.57 move 0 0.526 0.334\n3.64 move 0 0.543 0.346\n3.71 move 0 0.559 0.366\n"
	"3.78 move 0 0.576 0.393\n3.85 move 0 0.593 0.427\n3.92 move 0 0.609 0.466\n"
	"3.99 move 0 0.625 0.510\n4.06 move 0 0.642 0.558\n4.13 move 0 0.658 0.608\n"
	"4.20 move 0 0.675 0.660\n4.20 up 0\n5.00 down 0 0.45 0.58\n"
	"5.20 up 0\n5.70 down 0 0.51 0.52\n5.90 up 0\n"
	"6.40 down 0 0.57 0.58\n6.60 up 0\n";

const struct layer_type draw_scene = {
	.name = "draw",
	.summary = "A table at which many can paint at once, under line art.",
	.params = params,
	.background = "#fdfbf5",
	.demo = demo,
	.self_contained = true,
	.lasting = true,
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.event = event,
	.update = update,
	.prepare = prepare,
	.draw = draw_table,
	.describe = describe,
};
