#include "scenes/video/controls.h"

#include <linux/input-event-codes.h>
#include <math.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "ui/room.h"
#include "ui/widgets.h"

#define LINGER (3 * SECOND)
#define FADE_IN (200 * MILLISECOND)
#define FADE_OUT (600 * MILLISECOND)
#define STEP (5 * SECOND)
#define HOUR (3600 * SECOND)

/* In design units. */
static const float MARGIN = 40, GAP = 18, HEIGHT = 96, LONGEST = 1400, SHORTEST_TRACK = 160;
static const float THUMB = 22, HELD_THUMB = 28, TRACK = 10, FIGURES = 30, DISC = 168;

enum { ID_BUTTON, ID_TRACK, ID_DISC };

struct layout {
	struct box bar, button, slider;
	struct box line; /* along which the thumb's centre travels; it may have no width */
	struct box elapsed, total; /* empty in a narrow place */
	struct box disc;           /* a large button on the picture; empty if there is no room */
};

struct controls {
	struct form form;
	struct layout layout;
	struct box covered, keep_clear;
	int64_t place, length;
	bool paused, finished, pictured;
	float grip; /* from the finger to the thumb that it holds */

	bool roused;
	int64_t hide_at, faded_at;
	float presence, disc_presence; /* 0 to 1 */
	bool fading;
};

struct controls *controls_create(const struct layer_env *env)
{
	struct controls *controls = form_create(sizeof *controls, env);
	controls->roused = true;
	controls->presence = 1;
	return controls;
}

void controls_destroy(struct controls *controls)
{
	canvas_destroy(controls);
}

void controls_configure(struct controls *controls, const struct view *view)
{
	canvas_configure(controls, view);
}

/* Input. */

static bool is_dragged(const struct controls *controls)
{
	for (int i = 0; i < MAX_POINTERS; i++)
		if (controls->form.holds[i].held && controls->form.holds[i].id == ID_TRACK)
			return true;
	return false;
}

bool controls_let_play(const struct controls *controls)
{
	return !controls->paused && !is_dragged(controls);
}

static float thumb_x(const struct controls *controls)
{
	struct box line = controls->layout.line;
	return line.x + line.width * (float)controls->place / (float)MAX(controls->length, 1);
}

static void go(struct controls *controls, struct video *video, int64_t place)
{
	if (CLAMP(place, 0, controls->length) == video_place(video))
		return;
	video_scrub(video, place);
	controls->finished = false;
}

static void play(struct controls *controls, struct video *video, bool on)
{
	if (on && (controls->finished || video_place(video) >= controls->length))
		go(controls, video, 0);
	controls->paused = !on;
}

static void toggle(struct controls *controls, struct video *video)
{
	play(controls, video, controls->paused || controls->finished);
}

static bool press_key(struct controls *controls, struct video *video, const struct event *event)
{
	switch (event->key) {
	case XKB_KEY_XF86AudioPlay: /* a keyboard's one key for both has this name too */
	case XKB_KEY_space:
	case XKB_KEY_Return:
	case XKB_KEY_KP_Enter:
		if (event->code == KEY_PLAY)
			play(controls, video, true);
		else
			toggle(controls, video);
		return true;
	case XKB_KEY_XF86AudioStop:
		go(controls, video, 0);
		/* fall through */
	case XKB_KEY_XF86AudioPause:
		play(controls, video, false);
		return true;
	case XKB_KEY_Left:
	case XKB_KEY_XF86AudioRewind:
		go(controls, video, video_place(video) - STEP);
		return true;
	case XKB_KEY_Right:
	case XKB_KEY_XF86AudioForward:
		go(controls, video, video_place(video) + STEP);
		return true;
	default:
		return false;
	}
}

/* A finger that lands on the thumb does not make it jump. */
static void slide(struct controls *controls, struct video *video, const struct event *event)
{
	struct box line = controls->layout.line;
	if (event->type == EVENT_DOWN) {
		float offset = thumb_x(controls) - event->at.x;
		controls->grip = fabsf(offset) <= THUMB * controls->form.canvas.unit ? offset : 0;
		if (controls->grip != 0)
			return;
	}
	double fraction = clampf((event->at.x + controls->grip - line.x) / line.width, 0, 1);
	go(controls, video, llround(fraction * (double)controls->length));
}

static bool point(struct controls *controls, struct video *video, struct event event)
{
	event.phantom = false; /* which a form would pass over */
	struct action action = form_event(&controls->form, &event);
	if (action.type == ACTION_CLICK)
		toggle(controls, video);
	else if (action.type == ACTION_SLIDE)
		slide(controls, video, &event);
	else if (event.type == EVENT_WHEEL)
		go(controls, video, video_place(video) + llround((double)event.notches * STEP));
	return action.type != ACTION_NONE || event.type == EVENT_WHEEL;
}

bool controls_event(struct controls *controls, struct video *video, const struct event *event)
{
	bool keyed = event->type == EVENT_KEY;
	bool taken = keyed ? press_key(controls, video, event) : point(controls, video, *event);
	controls->roused |= keyed ? taken : event->type != EVENT_CANCEL;
	controls->form.canvas.stale |= taken;
	return taken;
}

/* The layout. */

static struct box whole_pixels(struct box box)
{
	return box_of(rect_nearest(box));
}

/* The times give way in a narrow place, and then the track. */
static void divide_bar(struct layout *layout, float unit, int64_t length)
{
	struct box bar = layout->bar;
	float figures = FIGURES * unit * (length >= HOUR ? 4.8f : length >= HOUR / 6 ? 3.4f : 2.8f);
	float left = bar.x + bar.height, right = bar.x + bar.width - GAP * unit;
	float inset = HELD_THUMB * unit;
	layout->button = (struct box){bar.x, bar.y, bar.height, bar.height};
	if (right - left - 2 * (figures + inset) >= SHORTEST_TRACK * unit) {
		layout->elapsed = (struct box){left, bar.y, figures, bar.height};
		layout->total = (struct box){right - figures, bar.y, figures, bar.height};
		left += figures;
		right -= figures;
	}
	if (bar.width <= bar.height)
		return;
	layout->slider = (struct box){left, bar.y, right - left, bar.height};
	layout->line = whole_pixels(
		(struct box){left + inset, box_centre(bar).y, right - left - 2 * inset, 0});
}

static struct box bar_in(struct box room, float height, float unit)
{
	float width = fminf(room.width, LONGEST * unit);
	if (width < height + (GAP + SHORTEST_TRACK) * unit)
		width = height;
	return (struct box){room.x + (room.width - width) / 2, room.y + room.height - height, width,
			    height};
}

/* The bar lies above the caption and buttons, and gives way to the panel. */
static struct layout lay_out(const struct controls *controls)
{
	const struct canvas *canvas = &controls->form.canvas;
	const struct view *view = &canvas->view;
	float unit = canvas->unit, height = fminf(HEIGHT * unit, MIN(view->width, view->floor));
	float spare = fminf(view->floor - view->reach, view->width) - height;
	struct box room = room_of(view, clampf(spare / 8, 0, MARGIN * unit), true);
	struct box obstacles[] = {
		controls->covered, room_of_panel(canvas, controls->keep_clear), {0}};
	for (int i = 0; i < 2; i++)
		if (obstacles[i].width > 0)
			obstacles[i] = box_grow(obstacles[i], GAP * unit);
	struct layout layout = {bar_in(room, height, unit)};
	if (!room_find(&layout.bar, room, obstacles, 2) && obstacles[1].width > 0) {
		room.width = clampf(obstacles[1].x - room.x, height, room.width);
		layout.bar = bar_in(room, height, unit);
		room_find(&layout.bar, room, obstacles, 2);
	}
	layout.bar = whole_pixels(layout.bar);
	divide_bar(&layout, unit, controls->length);

	struct box disc = box_about(box_centre(view_box(view)), DISC * unit / 2);
	obstacles[2] = box_grow(layout.bar, GAP * unit);
	if (controls->pictured && fminf(room.width, room.height) > 2.5f * disc.height &&
	    room_find(&disc, room, obstacles, 3))
		layout.disc = whole_pixels(disc);
	return layout;
}

/* The look. */

static void fill_rounded(cairo_t *cairo, double radius)
{
	cairo_close_path(cairo);
	cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
	cairo_set_line_width(cairo, 2 * radius);
	cairo_fill_preserve(cairo);
	cairo_stroke(cairo);
}

static void play_figure(cairo_t *cairo)
{
	cairo_move_to(cairo, 0.33, 0.22);
	cairo_line_to(cairo, 0.81, 0.5);
	cairo_line_to(cairo, 0.33, 0.78);
	fill_rounded(cairo, 0.05);
}

static void pause_figure(cairo_t *cairo)
{
	cairo_rectangle(cairo, 0.28, 0.23, 0.1, 0.54);
	cairo_rectangle(cairo, 0.62, 0.23, 0.1, 0.54);
	fill_rounded(cairo, 0.04);
}

static void replay_figure(cairo_t *cairo)
{
	cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
	cairo_set_line_width(cairo, 0.11);
	cairo_arc(cairo, 0.5, 0.54, 0.31, -G_PI / 2, G_PI);
	cairo_stroke(cairo);
	cairo_move_to(cairo, 0.5, 0.08);
	cairo_line_to(cairo, 0.3, 0.23);
	cairo_line_to(cairo, 0.5, 0.38);
	fill_rounded(cairo, 0.025);
}

/* All three are asked for, so that the next is ready when it is pressed. */
static const struct label *icon(struct controls *controls, float size, bool resting)
{
	static void (*const figures[])(cairo_t *) = {pause_figure, play_figure, replay_figure};
	const struct label *labels[G_N_ELEMENTS(figures)];
	for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
		labels[i] = canvas_label(&controls->form.canvas, "",
					 (struct label_style){size, .figure = figures[i]});
	bool at_end =
		controls->finished || (controls->paused && controls->place >= controls->length);
	return labels[at_end ? 2 : resting];
}

static struct coat coat_of(const struct palette *palette, struct target_state state)
{
	struct coat coat = palette->accent;
	coat.fill = color_mix(coat.fill, coat.ink,
			      state.pressed   ? 0.25f
			      : state.hovered ? 0.1f
					      : 0);
	return coat;
}

static void compose_button(struct controls *controls)
{
	struct canvas *canvas = &controls->form.canvas;
	struct box box = controls->layout.button;
	struct coat coat =
		coat_of(&canvas->palette, form_add(&controls->form, ID_BUTTON, TARGET_BUTTON, box));
	box = box_grow(box, -roundf(box.height / 8));
	canvas_plate(canvas, box, box.height, coat.fill);
	canvas_put(canvas, icon(controls, 0.62f * box.height, controls->paused), box, ALIGN_CENTRE,
		   coat.ink);
}

static void compose_time(struct canvas *canvas, int64_t time, int64_t length, struct box box,
			 int counter, struct color color)
{
	char text[32];
	int seconds = (int)MIN(time / SECOND, INT_MAX);
	if (length >= HOUR)
		g_snprintf(text, sizeof text, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60,
			   seconds % 60);
	else
		g_snprintf(text, sizeof text, "%d:%02d", seconds / 60, seconds % 60);
	struct label_style style = {FIGURES * canvas->unit, MEDIUM, 2 * box.width,
				    .counter = counter};
	canvas_put(canvas, canvas_label(canvas, text, style), box, ALIGN_CENTRE, color);
}

static void compose_track(struct controls *controls)
{
	struct canvas *canvas = &controls->form.canvas;
	const struct layout *layout = &controls->layout;
	struct target_state state =
		form_add(&controls->form, ID_TRACK, TARGET_SLIDER, layout->slider);
	struct box track = box_grow(layout->line, roundf(TRACK * canvas->unit / 2));
	struct point thumb = {roundf(thumb_x(controls)), layout->line.y};
	float radius = roundf((state.pressed ? HELD_THUMB : THUMB) * canvas->unit);
	widget_bar(canvas, track, (thumb.x - track.x) / track.width);
	canvas_rimmed(canvas, box_about(thumb, radius), radius,
		      state.pressed || state.hovered ? canvas->palette.bright
						     : canvas->palette.text,
		      4 * canvas->unit, canvas->palette.text);
	if (layout->elapsed.width <= 0)
		return;
	compose_time(canvas, controls->place, controls->length, layout->elapsed, 1,
		     canvas->palette.text);
	compose_time(canvas, controls->length, controls->length, layout->total, 2,
		     canvas->palette.quiet);
}

static void compose_disc(struct controls *controls)
{
	struct canvas *canvas = &controls->form.canvas;
	struct box disc = controls->layout.disc;
	const struct label *label = icon(controls, 0.56f * disc.height, true);
	if (controls->disc_presence <= 0)
		return;
	struct target_state state = form_add(&controls->form, ID_DISC, TARGET_BUTTON, disc);
	canvas->opacity = ease(controls->disc_presence);
	widget_card(canvas, disc, disc.height, canvas->palette.opacity);
	canvas_put(canvas, label, disc, ALIGN_CENTRE,
		   state.pressed || state.hovered ? canvas->palette.bright : canvas->palette.text);
}

static void compose(struct controls *controls)
{
	struct canvas *canvas = &controls->form.canvas;
	const struct layout *layout = &controls->layout;
	canvas->opacity = ease(controls->presence);
	controls->form.cover = layout->bar;
	widget_card(canvas, layout->bar, layout->bar.height, canvas->palette.opacity);
	compose_button(controls);
	if (layout->line.width > 0)
		compose_track(controls);
	if (layout->disc.width > 0)
		compose_disc(controls);
}

/* Time. */

/* Returns whether it has yet to get there. */
static bool fade(float *presence, bool in, int64_t elapsed, int64_t going)
{
	*presence = clampf(*presence + (float)elapsed / (float)(in ? FADE_IN : -going), 0, 1);
	return *presence != (float)in;
}

static void come_and_go(struct controls *controls, const struct tick *tick,
			struct layer_status *status)
{
	bool stopped = controls->paused || controls->finished;
	bool kept = stopped || is_dragged(controls) || !tick->shown;
	if (controls->roused)
		controls->hide_at = tick->now + LINGER;
	controls->roused = kept;
	bool up = kept || tick->now < controls->hide_at;
	int64_t elapsed = controls->fading ? tick->now - controls->faded_at : 0;
	controls->form.canvas.stale |= controls->fading;
	controls->faded_at = tick->now;
	controls->fading = fade(&controls->presence, up, elapsed, FADE_OUT);
	controls->fading |=
		fade(&controls->disc_presence, stopped && !is_dragged(controls), elapsed, FADE_IN);
	if (controls->fading)
		status->wake = tick->now;
	else if (up && !kept)
		status->wake = MIN(status->wake, controls->hide_at);
}

/* At the next second; and with no frames to be woken by, at the thumb's next pixel. */
static int64_t next_change(const struct controls *controls)
{
	int64_t second = SECOND - controls->place % SECOND;
	int64_t pixel = controls->length / MAX((int64_t)controls->layout.line.width, 1);
	return controls->pictured ? second : MIN(second, MAX(pixel, SECOND / 30));
}

void controls_update(struct controls *controls, const struct video *video,
		     const struct video_status *state, const struct tick *tick,
		     struct layer_status *status)
{
	struct canvas *canvas = &controls->form.canvas;
	bool finished = state->state == VIDEO_FINISHED;
	int64_t place = finished ? state->length : MIN(video_place(video), state->length);
	bool moved = place != controls->place || finished != controls->finished;
	canvas->stale |= !box_equal(tick->covered, controls->covered) ||
			 !box_equal(tick->keep_clear, controls->keep_clear) ||
			 state->length != controls->length || (moved && controls->presence > 0);
	controls->covered = tick->covered;
	controls->keep_clear = tick->keep_clear;
	controls->place = place;
	controls->length = state->length;
	controls->finished = finished;
	controls->pictured = !state->sound_only;
	come_and_go(controls, tick, status);
	if (canvas->stale) {
		controls->layout = lay_out(controls);
		form_begin(&controls->form);
		if (controls->presence > 0)
			compose(controls);
		canvas_end(canvas, status);
	}
	status->hidden = canvas_empty(canvas);
	status->extent = canvas_extent(canvas);
	if (!status->hidden && tick->shown && controls_let_play(controls) && !finished)
		status->wake = MIN(status->wake, tick->now + next_change(controls));
}

void controls_prepare(struct controls *controls, struct gfx *gfx)
{
	canvas_prepare(controls, gfx);
}

void controls_draw(const struct controls *controls, struct gfx *gfx)
{
	canvas_draw(controls, gfx, NULL);
}

struct box controls_cover(const struct controls *controls)
{
	return canvas_empty(&controls->form.canvas) ? (struct box){0} : controls->layout.bar;
}

static void add_gesture(GString *text, const struct controls *controls, const char *what,
			struct point at)
{
	const struct view *view = &controls->form.canvas.view;
	char x[G_ASCII_DTOSTR_BUF_SIZE], y[sizeof x];
	g_string_append_printf(
		text, "%s 0 %s %s\n", what,
		g_ascii_formatd(x, sizeof x, "%.4f", clampf(at.x / view->width, 0, 1)),
		g_ascii_formatd(y, sizeof y, "%.4f", clampf(at.y / view->height, 0, 1)));
}

/* It calls them up, pauses, looks further on, and plays from there. */
char *controls_demonstrate(const struct controls *controls)
{
	const struct layout *layout = &controls->layout;
	struct point picture = box_centre(view_box(&controls->form.canvas.view));
	GString *text = g_string_new(NULL);
	add_gesture(text, controls, "0.6 down", (struct point){1.3f * picture.x, 0.7f * picture.y});
	g_string_append(text, "0.75 up 0\n");
	add_gesture(text, controls, "2.0 down", box_centre(layout->button));
	g_string_append(text, "2.2 up 0\n");
	if (layout->line.width > 0) {
		struct box line = layout->line;
		add_gesture(text, controls, "3.4 down",
			    (struct point){line.x + 0.2f * line.width, line.y});
		add_gesture(text, controls, "5.6 move",
			    (struct point){line.x + 0.6f * line.width, line.y});
		g_string_append(text, "5.9 up 0\n");
	}
	add_gesture(text, controls, "7.0 down", box_centre(layout->button));
	return g_string_free(g_string_append(text, "7.2 up 0\n"), false);
}

static json_t *describe_box(struct box box)
{
	struct rect rect = rect_nearest(box);
	return json_pack("[iiii]", (int)lroundf(box.x), (int)lroundf(box.y), rect.width,
			 rect.height);
}

json_t *controls_describe(const struct controls *controls)
{
	return json_pack("{sb sb sf sf so so}", "shown", controls->presence > 0, "paused",
			 controls->paused, "place", clock_seconds(controls->place), "length",
			 clock_seconds(controls->length), "bar", describe_box(controls->layout.bar),
			 "track", describe_box(controls->layout.line));
}
