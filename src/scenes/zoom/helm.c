#include "scenes/zoom/helm.h"

#include <math.h>

#include "ui/room.h"
#include "ui/widgets.h"

enum { ZOOM_IN, ZOOM_OUT, MAP };
/* In design units. */
enum { MAP_SIDE = 260, LEAST_MAP_SIDE = 90, RIM = 3, GAP = 14, LEAST_WINDOW = 14, BAR_WIDTH = 420 };
static const double BUTTON_ZOOM = 2;
static const float MAP_SHARE = 0.3f, OPENING_SECONDS = 0.2f, MAP_FROM_ZOOM = 1.15f;

static float map_side(const struct view *view)
{
	return fminf(MAP_SIDE * view->unit, MAP_SHARE * (float)MIN(view->width, view->height));
}

double helm_map_scale(const struct view *view, int width, int height)
{
	return (double)map_side(view) / MAX(width, height);
}

bool helm_event(struct helm *helm, struct camera *camera, const struct event *event)
{
	if (event->type == EVENT_KEY) /* the scene has keys of its own for all of this */
		return false;
	struct action action = form_event(&helm->form, event);
	if (action.type == ACTION_CLICK)
		camera_zoom(camera, action.target.id == ZOOM_IN ? BUTTON_ZOOM : 1 / BUTTON_ZOOM,
			    box_centre(view_box(&helm->form.canvas.view)));
	if (action.type == ACTION_SLIDE && !rect_empty(helm->map)) {
		struct box on = box_within(box_of(helm->map), box_about(action.at, 0));
		camera_centre_on(camera, (struct point){on.x, on.y});
	}
	return action.type != ACTION_NONE;
}

static void list_button(struct form *form, int id, struct box box, bool spent)
{
	struct canvas *canvas = &form->canvas;
	widget_highlight(canvas, box_grow(box, -6 * canvas->unit), box.height,
			 form_add(form, id, TARGET_BUTTON, box));
	widget_icon(canvas, id == ZOOM_IN ? ICON_PLUS : ICON_MINUS, box_centre(box),
		    spent ? canvas->palette.track : canvas->palette.text);
}

static void list_buttons(struct form *form, const struct camera *camera, struct box pill)
{
	struct box top = {pill.x, pill.y, pill.width, pill.width}, bottom = top;
	bottom.y += pill.width;
	widget_card(&form->canvas, pill, pill.width, form->canvas.palette.opacity);
	list_button(form, ZOOM_IN, top, camera_is_closest(camera));
	list_button(form, ZOOM_OUT, bottom, camera_is_widest(camera));
}

/* Along one axis: the part of the map that is in view, but never too small to see. */
static void fit_window(float *start, float *length, float map_start, float map_length, float least)
{
	float from = fmaxf(*start, map_start), to = fminf(*start + *length, map_start + map_length);
	*length = fmaxf(to - from, fminf(least, map_length));
	*start = clampf((from + to - *length) / 2, map_start, map_start + map_length - *length);
}

static void list_map(struct helm *helm, const struct camera *camera)
{
	struct canvas *canvas = &helm->form.canvas;
	float unit = canvas->unit, rim = fmaxf(roundf(RIM * unit), 1);
	struct box map = box_of(helm->map);
	struct box window =
		box_part(map, box_within(camera_artwork(camera), view_box(&canvas->view)));
	fit_window(&window.x, &window.width, map.x, map.width, LEAST_WINDOW * unit);
	fit_window(&window.y, &window.height, map.y, map.height, LEAST_WINDOW * unit);
	canvas_rimmed(canvas, box_grow(map, 2 * rim), 3 * rim, UI_CLEAR, 2 * rim,
		      canvas->palette.plate);
	canvas_rimmed(canvas, box_grow(map, 2 * rim), 3 * rim, UI_CLEAR, unit,
		      canvas->palette.quiet);
	widget_ring(canvas, box_grow(window, rim), 3 * rim, rim);

	/* A panorama's map is thinner than a finger. */
	struct box target = map;
	target.width = fmaxf(map.width, FINGER * unit);
	target.height = fmaxf(map.height, FINGER * unit);
	target.x -= target.width - map.width;
	target.y -= target.height - map.height;
	form_add(&helm->form, MAP, TARGET_SLIDER, box_grow(target, 2 * rim));
}

static void open_map(struct helm *helm, bool wanted, int64_t now)
{
	float seconds = helm->opening ? (float)clock_seconds(now - helm->stepped) : 0;
	float step = helm->form.canvas.view.reduce_motion ? 1 : seconds / OPENING_SECONDS;
	helm->opened = clampf(helm->opened + (wanted ? step : -step), 0, 1);
	helm->opening = helm->opened != wanted;
	helm->stepped = now;
}

/* As near to the bottom right corner as is uncovered, and within reach if there is room there. */
static struct box find_corner(const struct canvas *canvas, const struct tick *tick, float width,
			      float height)
{
	const struct view *view = &canvas->view;
	const struct box obstacles[] = {tick->covered, room_of_panel(canvas, tick->keep_clear)};
	float margin = roundf(PANEL_MARGIN * view->unit);
	struct box home = {view->width - width - 2 * margin, view->floor - height - 2 * margin,
			   width + 2 * margin, height + 2 * margin},
		   box = home;
	if (!room_find(&box, room_of(view, 0, true), obstacles, 2)) {
		box = home;
		room_find(&box, room_of(view, 0, false), obstacles, 2);
	}
	return box_grow(box, -margin);
}

void helm_update(struct helm *helm, const struct camera *camera, const struct tick *tick,
		 struct layer_status *status)
{
	struct form *form = &helm->form;
	const struct view *view = &form->canvas.view;
	float finger = roundf(FINGER * view->unit), rim = 2 * roundf(RIM * view->unit);
	bool has_buttons = helm->wants_buttons && MIN(view->width, view->height) >= 4 * finger;
	bool has_map = helm->wants_map && map_side(view) >= LEAST_MAP_SIDE * view->unit;
	struct box map = box_fit((float)camera->picture[ACROSS], (float)camera->picture[DOWN],
				 (struct box){0, 0, map_side(view), map_side(view)}, FIT_CONTAIN);
	float column = has_buttons ? finger + roundf(GAP * view->unit) : 0;
	struct box corner =
		find_corner(&form->canvas, tick, has_map * (map.width + 2 * rim) + column,
			    fmaxf(has_map * (map.height + 2 * rim), has_buttons * 2 * finger));
	if (has_buttons || has_map)
		status->controls = box_grow(corner, GAP * view->unit);
	int right = (int)lroundf(corner.x + corner.width),
	    bottom = (int)lroundf(corner.y + corner.height);

	open_map(helm, has_map && camera->placing.scale > MAP_FROM_ZOOM * camera->widest,
		 tick->now);
	if (helm->opening)
		status->wake = tick->now;
	struct rect before = helm->map;
	int width = (int)ceilf(map.width * ease(helm->opened));
	int height = (int)ceilf(map.height * ease(helm->opened));
	helm->map = (struct rect){right - (int)(column + rim) - width, bottom - (int)rim - height,
				  width, height};
	if (!rect_equal(before, helm->map))
		damage_add(&status->damage, rect_union(before, helm->map));

	form_begin(form);
	if (has_buttons)
		list_buttons(form, camera,
			     (struct box){right - finger, bottom - 2 * finger, finger, 2 * finger});
	if (!rect_empty(helm->map))
		list_map(helm, camera);
	canvas_end(&form->canvas, status);
}

void helm_show_progress(struct helm *helm, float progress, struct layer_status *status)
{
	struct canvas *canvas = &helm->form.canvas;
	float unit = canvas->unit,
	      width = fminf(BAR_WIDTH * unit, 0.6f * (float)canvas->view.width);
	struct point middle = box_centre(view_box(&canvas->view));
	struct box bar = {middle.x - width / 2, middle.y - 5 * unit, width, 10 * unit};
	form_begin(&helm->form);
	widget_card(canvas, box_grow(bar, GAP * unit), width, 1);
	widget_bar(canvas, bar, progress);
	canvas_end(canvas, status);
}
