/* A photo with a frame to drag over it. Confirming zooms into the frame, decoded afresh. */
#include <math.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "base/path.h"
#include "media/album.h"
#include "media/picture.h"
#include "scenes/crop/chrome.h"
#include "scenes/crop/hands.h"
#include "scenes/picture-care.h"
#include "scenes/registry.h"
#include "scenes/surround.h"
#include "ui/canvas.h"
#include "ui/room.h"

enum { IMAGE, ASPECT, CROP, DIM, COLOR, SAVE, QUOTA };

#define ZOOM_SECONDS 0.5f
#define FINGER_REACH 48 /* design units, as is the next */
#define BUTTON_RADIUS 40

static const struct param params[] = {
	[IMAGE] = {"image", PARAM_FILE, NULL, "The picture; the larger, the more a crop reveals.",
		   PARAM_REQUIRED, .label = "Picture"},
	[ASPECT] = {"aspect", PARAM_RATIO, "free",
		    "The frame's fixed width to height, such as 16:9.", PARAM_LIVE,
		    .label = "Shape of the frame"},
	[CROP] = {"crop", PARAM_BOX, "0.2, 0.2, 0.6, 0.6", "Where the frame starts.",
		  .label = "Starting frame"},
	[DIM] = {"dim", PARAM_NUMBER, "0.6", "How much darker the picture is outside the frame.",
		 PARAM_PANEL, 0, 1, .label = "Dim"},
	[COLOR] =
		{"color", PARAM_COLOR, "#ffffff",
		 "The colour of the frame and its handles; left out, the show's accent if it has one.",
		 PARAM_PANEL, .label = "Frame"},
	[SAVE] = {"save", PARAM_FLAG, "no",
		  "Save each confirmed crop at full resolution, in the state folder's crops.",
		  PARAM_LIVE, .label = "Save visitors’ crops"},
	[QUOTA] =
		{"quota", PARAM_INTEGER, NULL,
		 "Megabytes that this scene's saved crops may fill; its earliest are then deleted. Without it, none is.",
		 PARAM_LIVE, 1, 100000, .label = "Most megabytes to keep"},
	{0},
};

struct crop {
	struct canvas canvas; /* holds the button, and the view */
	const struct value *values;
	struct picture *whole, *detail;
	GQueue saving; /* of pictures */
	bool placed, detail_shown;
	struct error problem;

	struct box part; /* the frame, as fractions of the picture */
	struct hands hands;
	struct chrome chrome;
	struct rect drawn_frame;
	struct coat button;
	struct box covered, panel; /* what lies over the scene */

	bool confirmed;
	float zoom; /* from 0, framing, to 1 */
	int64_t last_update;
	bool zooming;
};

static struct box fractions_of(struct box outer, struct box inner)
{
	return (struct box){(inner.x - outer.x) / outer.width, (inner.y - outer.y) / outer.height,
			    inner.width / outer.width, inner.height / outer.height};
}

static struct rect snapped(struct box box)
{
	int x = lroundf(box.x), y = lroundf(box.y);
	return (struct rect){x, y, lroundf(box.x + box.width) - x, lroundf(box.y + box.height) - y};
}

static void *crop_create(const struct layer_env *env)
{
	struct crop *crop = canvas_create(sizeof *crop, env);
	crop->values = env->settings->values;
	crop->part = crop->values[CROP].box;
	crop->chrome.handles = program_get(env->gfx, "handles");
	return crop;
}

static void crop_destroy(void *self)
{
	struct crop *crop = self;
	picture_release(crop->whole);
	picture_release(crop->detail);
	while (crop->saving.head)
		picture_release(g_queue_pop_head(&crop->saving));
	canvas_destroy(crop);
}

/* Replaces `*picture` with this part of the original, as large as the view will take. */
static void request(struct crop *crop, struct picture **picture, struct box part)
{
	const struct view *view = &crop->canvas.view;
	struct picture *old = *picture;
	bool is_detail = picture == &crop->detail;
	enum ground ground = is_detail ? picture_info(crop->whole).ground : GROUND_OWN;
	*picture = picture_request(
		crop->canvas.env->media,
		&(struct picture_spec){crop->values[IMAGE].path, view->width, view->height,
				       PICTURE_CONTAIN, part, .flatten = true,
				       .background =
					       ground ? ground_color(ground) : view->background,
				       .fleeting = is_detail, .smooth = true,
				       .ground = is_detail ? PICTURE_GROUND_UNKNOWN
							   : care_ground(crop->canvas.env, view),
				       .folder = crop->canvas.env->folder});
	picture_release(old);
}

static void choose_colors(struct crop *crop)
{
	static const struct color black = {0, 0, 0, 1}, dark = {0.08f, 0.08f, 0.1f, 1},
				  white = {1, 1, 1, 1};
	const struct house_style *house = crop->canvas.env->house;
	struct color color = crop->values[COLOR].color;

	crop->chrome.color = color;
	crop->button = (struct coat){color, color_luma(color) > 0.4f ? dark : white};
	if (!crop->values[COLOR].given && (house->accent.a > 0 || house->text.a > 0)) {
		crop->button = crop->canvas.palette.button;
		/* Its thin lines lie between their shadows and the dimmed picture. */
		crop->chrome.color = palette_readable(crop->button.fill, black);
		settings_decide(crop->canvas.env->settings, COLOR,
				(struct value){.color = crop->chrome.color});
	}
}

static void crop_configure(void *self, const struct view *view)
{
	struct crop *crop = self;
	canvas_configure(crop, view);
	crop->chrome.unit = crop->canvas.unit;
	choose_colors(crop);
	crop->hands.reach = FINGER_REACH * crop->canvas.unit;
	crop->placed = crop->detail_shown = false;
	request(crop, &crop->whole, BOX_UNIT);
	if (crop->detail)
		request(crop, &crop->detail, crop->part);
}

static void place_frame(struct crop *crop)
{
	struct frame_rules *rules = &crop->hands.rules;
	*rules = (struct frame_rules){picture_place(crop->whole), chrome_least_side(&crop->chrome),
				      crop->values[ASPECT].number};
	hands_set_frame(&crop->hands, frame_settle(rules, box_part(rules->picture, crop->part)));
	crop->part = fractions_of(rules->picture, crop->hands.frame);
	crop->placed = true;
}

/* Shows with no title are told apart by the picture. */
static void save(struct crop *crop)
{
	const struct layer_env *env = crop->canvas.env;
	const struct value *image = &crop->values[IMAGE];
	g_autofree char *destination =
		album_path("crops", env->title, image->text, env->scene,
			   path_has_extension(image->path, "png gif svg svgz") ? "png" : "jpg");
	g_queue_push_tail(&crop->saving,
			  picture_save_crop(env->media, image->path, crop->part, destination,
					    (int64_t)crop->values[QUOTA].number << 20));
}

/* Zooms in, or back out. A tap too many in mid-zoom does not undo it. */
static void toggle(struct crop *crop, bool phantom)
{
	if (crop->zoom != crop->confirmed)
		return;
	crop->confirmed = !crop->confirmed;
	if (!crop->confirmed)
		return;
	request(crop, &crop->detail, crop->part);
	if (crop->values[SAVE].number && !phantom)
		save(crop);
}

/* At the foot of the frame, or beside one too small to hold it; in the zoom, at the top left. */
static struct point button_home(const struct crop *crop)
{
	struct box frame = crop->hands.frame;
	float gap = 1.6f * BUTTON_RADIUS * crop->canvas.unit, bottom = frame.y + frame.height;
	float x = frame.x + frame.width / 2;
	if (crop->confirmed)
		return (struct point){gap, gap};
	if (frame.height > 5 * gap && frame.width > 3 * gap)
		return (struct point){x, bottom - 1.3f * gap};
	return (struct point){x, bottom + 2 * gap < crop->canvas.view.height ? bottom + gap
				 : frame.y > 2 * gap                         ? frame.y - gap
									     : bottom - gap};
}

/* As near to its home as is uncovered, and within reach if there is room for it there. */
static struct point button_middle(const struct crop *crop)
{
	const struct view *view = &crop->canvas.view;
	const struct box obstacles[] = {crop->covered, crop->panel};
	struct box home = box_about(button_home(crop), 1.3f * BUTTON_RADIUS * view->unit),
		   box = home;
	if (!room_find(&box, room_of(view, 0, true), obstacles, 2)) {
		box = home;
		room_find(&box, room_of(view, 0, false), obstacles, 2);
	}
	return box_centre(box);
}

static bool crop_event(void *self, const struct event *event)
{
	struct crop *crop = self;
	uint32_t key = event->type == EVENT_KEY ? event->key : 0;
	bool toggles = key == XKB_KEY_Return || key == XKB_KEY_KP_Enter || key == XKB_KEY_space ||
		       (crop->confirmed && (key == XKB_KEY_Escape || key == XKB_KEY_BackSpace));
	bool locked = !crop->placed || crop->confirmed || crop->zoom > 0;
	enum hands_result result = hands_event(&crop->hands, event, locked);
	if (!crop->placed)
		return result != HANDS_UNUSED;
	crop->part = fractions_of(crop->hands.rules.picture, crop->hands.frame);
	if (result == HANDS_TAP || result == HANDS_DOUBLE_TAP)
		toggles = crop->confirmed ||
			  point_distance(event->at, button_middle(crop)) < crop->hands.reach ||
			  (result == HANDS_DOUBLE_TAP && box_holds(crop->hands.frame, event->at));
	if (toggles)
		toggle(crop, event->phantom);
	return toggles || result != HANDS_UNUSED;
}

static void list_button(struct crop *crop)
{
	static const struct point tick[] = {{-0.42f, 0.02f}, {-0.12f, 0.32f}, {0.42f, -0.28f}};
	static const struct point back[] = {{0.12f, -0.38f}, {-0.24f, 0}, {0.12f, 0.38f}};
	const struct point *sign = crop->confirmed ? back : tick;
	struct point middle = button_middle(crop);
	middle = (struct point){roundf(middle.x), roundf(middle.y)};
	float radius = roundf(BUTTON_RADIUS * crop->canvas.unit);
	struct color color = crop->button.fill, shade = crop->button.ink;
	canvas_rimmed(&crop->canvas, box_about(middle, radius), radius, color, crop->canvas.unit,
		      color_with_alpha(shade, 0.35f));
	for (const struct point *from = sign, *to = sign + 1; from < sign + 2; from++, to++)
		canvas_stroke(
			&crop->canvas,
			(struct point){middle.x + from->x * radius, middle.y + from->y * radius},
			(struct point){middle.x + to->x * radius, middle.y + to->y * radius},
			0.15f * radius, shade);
}

static void advance_zoom(struct crop *crop, int64_t now, struct layer_status *status)
{
	float step = crop->zooming ? clock_seconds(now - crop->last_update) / ZOOM_SECONDS : 0;
	crop->last_update = now;
	if (crop->zoom == crop->confirmed)
		return;
	if (crop->canvas.view.reduce_motion)
		step = 1;
	crop->zoom = clampf(crop->zoom + (crop->confirmed ? step : -step), 0, 1);
	crop->zooming = crop->zoom != crop->confirmed;
	damage_add_all(&status->damage);
	if (crop->zooming)
		status->wake = now;
}

/* Neither stops the scene by failing. Returns whether it is still on its way. */
static bool awaited(struct crop *crop, struct picture **picture, int key)
{
	if (*picture && picture_state(*picture) == PICTURE_FAILED) {
		const struct layer_env *env = crop->canvas.env;
		settings_blame(env->settings, key, &crop->problem, "%s", picture_problem(*picture));
		env->calls->warn(env->host, crop->problem.text);
		picture_release(g_steal_pointer(picture));
	}
	return *picture && picture_state(*picture) == PICTURE_LOADING;
}

static void follow_detail(struct crop *crop, struct layer_status *status)
{
	if (!crop->confirmed)
		picture_release(g_steal_pointer(&crop->detail));
	bool loading = awaited(crop, &crop->detail, IMAGE);
	for (struct picture *first;
	     (first = g_queue_peek_head(&crop->saving)) && !awaited(crop, &first, SAVE);) {
		picture_release(first);
		g_queue_pop_head(&crop->saving);
	}
	status->waiting = crop->saving.head || loading;
	bool shown = crop->detail && !loading && crop->zoom == 1;
	if (shown != crop->detail_shown)
		damage_add_all(&status->damage);
	crop->detail_shown = shown;
}

/* Where the frame has got to in the zoom. */
static struct box zoom_window(const struct crop *crop)
{
	struct box frame = box_of(crop->drawn_frame);
	struct box filling =
		box_fit(frame.width, frame.height, view_box(&crop->canvas.view), FIT_CONTAIN);
	return box_mix(frame, filling, ease(crop->zoom));
}

static struct box whole_picture(const struct crop *crop)
{
	struct box picture = crop->hands.rules.picture;
	if (crop->zoom == 0)
		return picture;
	return box_part(zoom_window(crop), fractions_of(box_of(crop->drawn_frame), picture));
}

static void crop_update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct crop *crop = self;
	if (picture_state(crop->whole) == PICTURE_FAILED) {
		settings_blame(crop->canvas.env->settings, IMAGE, &crop->problem, "%s",
			       picture_problem(crop->whole));
		status->problem = crop->problem.text;
	}
	if (picture_state(crop->whole) != PICTURE_READY) {
		status->state = status->problem ? LAYER_FAILED : LAYER_LOADING;
		return;
	}
	status->opaque = !crop->canvas.view.clear;
	if (!crop->placed) {
		care_warn(crop->canvas.env, IMAGE, crop->whole);
		place_frame(crop);
		damage_add_all(&status->damage);
	}
	advance_zoom(crop, tick->now, status);
	follow_detail(crop, status);

	struct rect frame = snapped(crop->hands.frame);
	if (!rect_equal(frame, crop->drawn_frame))
		chrome_damage(&crop->chrome, &status->damage, crop->drawn_frame, frame);
	crop->drawn_frame = frame;
	status->artwork = whole_picture(crop);
	if (crop->zoom > 0)
		status->artwork_seen = zoom_window(crop);
	crop->covered = tick->covered;
	crop->panel = room_of_panel(&crop->canvas, tick->keep_clear);
	canvas_begin(&crop->canvas);
	if (!crop->zooming && (crop->confirmed || !crop->hands.dragging))
		list_button(crop);
	canvas_end(&crop->canvas, status);
}

/* That part of the picture at this part of the view, on its background. */
static void draw_picture(const struct view *view, struct gfx *gfx, const struct picture *picture,
			 struct box place, struct box part)
{
	if (!view->clear)
		surround_fill(gfx, view_box(view), place, view->background);
	gfx_copy(gfx, picture_texture(picture), place, part, BLEND_NONE);
}

static void draw_framing(const struct crop *crop, struct gfx *gfx)
{
	const struct view *view = &crop->canvas.view;
	float zoom = ease(crop->zoom);
	struct box window = zoom_window(crop), picture = whole_picture(crop);
	struct box seen = box_of(rect_intersect(snapped(picture), view_rect(view)));
	draw_picture(view, gfx, crop->whole, seen, fractions_of(picture, seen));

	struct color veil = {0, 0, 0, crop->values[DIM].number};
	surround_fill(gfx, seen, box_of(snapped(window)), color_mix(veil, view->background, zoom));
	if (zoom < 1)
		chrome_draw(&crop->chrome, gfx, snapped(window), 1 - zoom);
}

static void crop_draw(const void *self, struct gfx *gfx, const struct texture *below)
{
	const struct crop *crop = self;
	if (!crop->placed)
		return;
	if (crop->detail_shown)
		draw_picture(&crop->canvas.view, gfx, crop->detail, picture_place(crop->detail),
			     BOX_UNIT);
	else
		draw_framing(crop, gfx);
	canvas_draw(crop, gfx, below);
}

static void crop_describe(const void *self, json_t *status)
{
	struct box part = ((const struct crop *)self)->part;
	json_object_set_new(
		status, "crop",
		json_sprintf("%.4f, %.4f, %.4f, %.4f", part.x, part.y, part.width, part.height));
}

const struct layer_type crop_scene = {
	.name = "crop",
	.summary = "A picture with a frame to drag, and then to zoom into.",
	.params = params,
	.background = "#101014",
	.demo = "0.5 down 0 0.44 0.44\n0.5 down 1 0.58 0.60\n"
		"1.7 move 0 0.48 0.485\n1.7 move 1 0.54 0.555\n1.9 up 0\n1.9 up 1\n"
		"2.5 down 0 0.50 0.50\n3.6 move 0 0.60 0.45\n3.8 up 0\n"
		"4.5 down 0 0.60 0.45\n4.6 up 0\n4.7 down 0 0.60 0.45\n4.8 up 0\n"
		"8.0 down 0 0.60 0.45\n8.1 up 0\n"
		"9.0 down 0 0.60 0.45\n9.9 move 0 0.50 0.50\n10.0 up 0\n"
		"10.5 down 0 0.48 0.485\n10.5 down 1 0.54 0.555\n"
		"11.5 move 0 0.44 0.44\n11.5 move 1 0.58 0.60\n11.7 up 0\n11.7 up 1\n",
	.self_contained = true,
	.lasting = true,
	.create = crop_create,
	.destroy = crop_destroy,
	.configure = crop_configure,
	.event = crop_event,
	.update = crop_update,
	.prepare = canvas_prepare,
	.draw = crop_draw,
	.describe = crop_describe,
};
