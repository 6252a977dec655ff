/* A picture of any size, to pinch and drag down to its own pixels. */
#include <math.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "scenes/picture-care.h"
#include "scenes/registry.h"
#include "scenes/surround.h"
#include "scenes/zoom/helm.h"
#include "scenes/zoom/quilt.h"

enum { IMAGE, FIT, MAGNIFY, OVERVIEW, CONTROLS };

static const struct param params[] = {
	[IMAGE] = {"image", PARAM_FILE, NULL, "The picture, of any size.", PARAM_REQUIRED,
		   .label = "Picture"},
	[FIT] = {"fit", PARAM_CHOICE, "contain",
		 "Whether it opens filling the screen or whole; auto fills it if that hides at most a sixth.",
		 PARAM_INHERITED, .choices = PARAM_FIT_CHOICES},
	[MAGNIFY] = {"magnify", PARAM_NUMBER, "1",
		     "How many of the screen's pixels one of the picture's may grow to.",
		     PARAM_LIVE, 0.05, 16, .label = "Greatest enlargement"},
	[OVERVIEW] = {"overview", PARAM_FLAG, "yes",
		      "A small map of the whole picture, while it is zoomed.", PARAM_LIVE,
		      .label = "Overview map"},
	[CONTROLS] = {"controls", PARAM_FLAG, "yes", "Buttons that zoom in and out.", PARAM_LIVE,
		      .label = "Zoom buttons"},
	{0},
};

static const double TAP_ZOOM = 2.5, KEY_ZOOM = 1.5, NOTCH_ZOOM = 1.3;
static const double KEY_PAN = 0.2; /* of the view's shorter side */
/* A preparation that takes longer is not left to look like a hang. */
#define PROGRESS_AFTER (2 * SECOND)
#define RESTS_AFTER (120 * MILLISECOND)
enum { SMALL_GPU = 2048 }; /* its largest texture */

struct zoom {
	struct helm helm; /* first, for its canvas */
	struct view view;
	const struct layer_env *env;
	struct scan *scan;
	struct quilt *quilt; /* NULL until the scan is ready */
	struct camera camera;
	struct outlook outlook; /* to begin with */
	struct tap tap;
	struct error problem;

	struct placing drawn;
	int64_t rests, shows_progress; /* when */
	bool has_picture, sharp;
};

static void *zoom_create(const struct layer_env *env)
{
	struct zoom *zoom = form_create(sizeof *zoom, env);
	zoom->env = env;
	zoom->outlook = OUTLOOK_OPENING;
	zoom->shows_progress = NEVER;
	program_foresee(env->gfx, "tile-fade");
	return zoom;
}

static void zoom_destroy(void *self)
{
	struct zoom *zoom = self;
	quilt_destroy(zoom->quilt);
	g_clear_pointer(&zoom->scan, scan_close);
	canvas_destroy(zoom);
}

static struct outlook outlook_of(const struct zoom *zoom)
{
	return zoom->quilt ? camera_outlook(&zoom->camera) : zoom->outlook;
}

static void aim(struct zoom *zoom, struct outlook outlook)
{
	const struct value *values = zoom->env->settings->values;
	zoom->outlook = outlook;
	if (zoom->quilt)
		camera_configure(&zoom->camera, &zoom->view, scan_shape(zoom->scan).width,
				 scan_shape(zoom->scan).height, (enum fit)values[FIT].number,
				 values[MAGNIFY].number, outlook);
}

static void zoom_configure(void *self, const struct view *view)
{
	struct zoom *zoom = self;
	const struct value *values = zoom->env->settings->values;
	struct outlook outlook = outlook_of(zoom);
	const struct camera *camera = &zoom->camera;
	bool resized = !rect_equal(view_rect(view), view_rect(&zoom->view));
	const struct layer_env *env = zoom->env;
	if (!zoom->scan)
		zoom->scan = scan_open(
			env->media, &(struct scan_spec){values[IMAGE].path, env->folder,
							care_ground(env, view), view->background,
							env->worker, env->calls->wake, env->host});
	zoom->view = *view;
	zoom->helm.wants_map = values[OVERVIEW].number;
	zoom->helm.wants_buttons = values[CONTROLS].number;
	if (resized) {
		g_clear_pointer(&zoom->quilt, quilt_destroy);
		zoom->has_picture = false;
	}
	/* A change of tier must not stop it in mid-flight. */
	if (resized || camera->plain != view->reduce_motion ||
	    camera->magnify != values[MAGNIFY].number)
		aim(zoom, outlook);
}

/* In by a step; and from as close as it goes, back out. */
static void step_in(struct camera *camera, struct point about)
{
	if (camera_is_closest(camera))
		camera_zoom_out(camera, about);
	else
		camera_zoom(camera, TAP_ZOOM, about);
}

/* Until it is zoomed in, the arrows are left to change the scene. */
static bool press_key(struct zoom *zoom, uint32_t key)
{
	struct camera *camera = &zoom->camera;
	const struct view *view = &zoom->view;
	struct point middle = box_centre(view_box(view));
	double step = KEY_PAN * MIN(view->width, view->height);
	int across = (key == XKB_KEY_Right) - (key == XKB_KEY_Left);
	int down = (key == XKB_KEY_Down) - (key == XKB_KEY_Up);
	bool zoomed = camera_is_zoomed(camera);
	if (key_plus_minus(key))
		camera_zoom(camera, pow(KEY_ZOOM, key_plus_minus(key)), middle);
	else if (key == XKB_KEY_Return || key == XKB_KEY_KP_Enter)
		step_in(camera, middle);
	else if (zoomed && (across || down))
		camera_pan(camera, across * step, down * step);
	else if (zoomed && (key == XKB_KEY_Escape || key == XKB_KEY_0 || key == XKB_KEY_KP_0))
		camera_zoom_out(camera, middle);
	else
		return false;
	return true;
}

static bool zoom_event(void *self, const struct event *event)
{
	struct zoom *zoom = self;
	struct camera *camera = &zoom->camera;
	bool held = event->type != EVENT_KEY && camera->grip.down[event->pointer];
	if (!zoom->has_picture && !held)
		return false;
	if (event->type == EVENT_KEY)
		return press_key(zoom, event->key);
	if (event->type == EVENT_WHEEL) {
		camera_zoom(camera, pow(NOTCH_ZOOM, -event->notches), event->at);
		return true;
	}
	if (!held && event->type != EVENT_DOWN)
		return false;
	camera_touch(camera, event);
	bool doubled = tap_follow(&zoom->tap, event, TAP_REACH * zoom->view.unit) == TAP_DOUBLE;
	if (camera->grip.count > 1)
		zoom->tap = (struct tap){0};
	if (doubled)
		step_in(camera, event->at);
	return true;
}

static void await_picture(struct zoom *zoom, int64_t now, struct layer_status *status)
{
	float progress = scan_progress(zoom->scan);
	if (progress >= 0 && !zoom->env->offline && zoom->shows_progress == NEVER)
		zoom->shows_progress = now + PROGRESS_AFTER;
	if (now < zoom->shows_progress) {
		status->state = LAYER_LOADING;
		status->wake = MIN(status->wake, zoom->shows_progress);
		return;
	}
	status->artwork_seen = (struct box){-1e6f, -1e6f, 1, 1}; /* pins wait for their picture */
}

static void follow_camera(struct zoom *zoom, const struct tick *tick, struct layer_status *status)
{
	const struct view *view = &zoom->view;
	const struct placing *placing = &zoom->camera.placing;
	if (camera_step(&zoom->camera, tick->now))
		status->wake = tick->now;
	if (placing->scale != zoom->drawn.scale || placing->at[ACROSS] != zoom->drawn.at[ACROSS] ||
	    placing->at[DOWN] != zoom->drawn.at[DOWN]) {
		zoom->drawn = *placing;
		damage_add_all(&status->damage);
		if (zoom->has_picture &&
		    (view->tier != TIER_FULL || gfx_caps(zoom->env->gfx)->max_texture <= SMALL_GPU))
			zoom->rests = tick->now + RESTS_AFTER;
	}
	struct quilt_wish wish = {*placing, zoom->camera.focus, .hurried = tick->now < zoom->rests,
				  .abrupt = !zoom->has_picture || view->tier == TIER_PLAIN,
				  .unpaced = !zoom->has_picture &&
					     (tick->paused || zoom->env->offline)};
	if (wish.hurried)
		status->wake = MIN(status->wake, zoom->rests);
	zoom->sharp = quilt_update(zoom->quilt, &wish, tick->now, status) && !wish.hurried;
	status->waiting = scan_is_working(zoom->scan);
	if (zoom->sharp && !zoom->has_picture) {
		zoom->has_picture = true;
		zoom->shows_progress = NEVER;
		damage_add_all(&status->damage);
	}
}

static void zoom_update(void *self, const struct tick *tick, struct layer_status *status)
{
	static const char *const shaders[] = {"fill", "tile-fade", NULL};
	struct zoom *zoom = self;
	const struct view *view = &zoom->view;
	scan_update(zoom->scan);
	struct pyramid_shape shape = scan_shape(zoom->scan);
	const char *problem = scan_state(zoom->scan) == SCAN_FAILED ? scan_problem(zoom->scan)
			      : zoom->quilt                         ? quilt_problem(zoom->quilt)
								    : NULL;
	if (problem) {
		settings_blame(zoom->env->settings, IMAGE, &zoom->problem, "%s", problem);
		status->state = LAYER_FAILED;
		status->problem = zoom->problem.text;
		return;
	}
	if (!zoom->quilt && scan_state(zoom->scan) == SCAN_READY) {
		care_pass_on(zoom->env, IMAGE, scan_warnings(zoom->scan));
		zoom->quilt = quilt_create(zoom->env, zoom->scan, view,
					   helm_map_scale(view, shape.width, shape.height));
		aim(zoom, zoom->outlook);
	}
	if (zoom->quilt)
		follow_camera(zoom, tick, status);
	status->shaders = shaders;
	status->patchwork = true;
	if (!zoom->has_picture) {
		await_picture(zoom, tick->now, status);
		return;
	}
	status->artwork = camera_artwork(&zoom->camera);
	status->pans = camera_is_zoomed(&zoom->camera);
	status->see_through = shape.transparent;
	status->opaque = status->one_coat =
		!shape.transparent &&
		(!view->clear || rect_equal(quilt_area(zoom->quilt), view_rect(view)));
}

static void zoom_prepare(void *self, struct gfx *gfx G_GNUC_UNUSED)
{
	struct zoom *zoom = self;
	if (zoom->quilt)
		quilt_prepare(zoom->quilt);
}

static void zoom_draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	const struct zoom *zoom = self;
	const struct view *view = &zoom->view;
	if (!zoom->has_picture)
		return;
	if (!view->clear && !scan_shape(zoom->scan).transparent)
		surround_fill(gfx, view_box(view), box_of(quilt_area(zoom->quilt)),
			      view->background);
	quilt_draw(zoom->quilt, gfx);
}

static void zoom_describe(const void *self, json_t *status)
{
	const struct zoom *zoom = self;
	float progress = scan_progress(zoom->scan);
	json_t *facts = json_pack("{sb}", "sharp", zoom->sharp);
	if (progress >= 0)
		json_object_set_new(facts, "prepared_percent",
				    json_integer(lroundf(100 * progress)));
	if (zoom->has_picture) {
		struct pyramid_shape shape = scan_shape(zoom->scan);
		const struct placing *placing = &zoom->camera.placing;
		json_object_update_new(facts, json_pack("{si si sf sf sf sI}", "width", shape.width,
							"height", shape.height, "scale",
							placing->scale, "x", placing->at[ACROSS],
							"y", placing->at[DOWN], "texture_bytes",
							(json_int_t)quilt_bytes(zoom->quilt)));
	}
	json_object_set_new(status, "zoom", facts);
}

static GVariant *zoom_bookmark(const void *self)
{
	struct outlook outlook = outlook_of(self);
	return g_variant_new("(ddd)", outlook.centre[ACROSS], outlook.centre[DOWN], outlook.zoom);
}

static void zoom_resume(void *self, GVariant *bookmark)
{
	struct outlook outlook;
	if (!g_variant_is_of_type(bookmark, G_VARIANT_TYPE("(ddd)")))
		return;
	g_variant_get(bookmark, "(ddd)", &outlook.centre[ACROSS], &outlook.centre[DOWN],
		      &outlook.zoom);
	aim(self, outlook);
}

/* The helm is a layer of its own, above effects and pins. */

static bool offer_to_helm(void *self, const struct event *event)
{
	struct zoom *zoom = self;
	return helm_event(&zoom->helm, &zoom->camera, event);
}

static void update_helm(void *self, const struct tick *tick, struct layer_status *status)
{
	struct zoom *zoom = self;
	const struct canvas *canvas = &zoom->helm.form.canvas;
	float progress = scan_progress(zoom->scan);
	status->hidden = true;
	if (tick->scene->state != LAYER_READY)
		return;
	if (zoom->has_picture)
		helm_update(&zoom->helm, &zoom->camera, tick, status);
	else
		helm_show_progress(&zoom->helm, progress < 0 ? 1 : progress, status);
	status->hidden = canvas_empty(canvas);
	status->extent = canvas_extent(canvas);
}

static void draw_helm(const void *self, struct gfx *gfx, const struct texture *below)
{
	const struct zoom *zoom = self;
	if (zoom->has_picture && !rect_empty(zoom->helm.map)) {
		if (scan_shape(zoom->scan).transparent)
			gfx_fill(gfx, box_of(zoom->helm.map),
				 color_with_alpha(zoom->view.background, 1));
		quilt_draw_overview(zoom->quilt, gfx, zoom->helm.map);
	}
	canvas_draw(zoom, gfx, below);
}

static const struct layer_type helm_layer = {
	.name = "helm",
	.create = companion_join,
	.destroy = companion_leave,
	.configure = canvas_configure,
	.event = offer_to_helm,
	.update = update_helm,
	.prepare = canvas_prepare,
	.draw = draw_helm,
};

const struct layer_type zoom_scene = {
	.name = "zoom",
	.summary = "A picture of any size, to pinch and drag down to its own pixels.",
	.params = params,
	.background = "#101014",
	.demo = "0.5 down 0 0.505 0.59\n0.5 down 1 0.585 0.61\n"
		"2.0 move 0 0.405 0.565\n2.0 move 1 0.685 0.635\n2.2 up 0\n2.2 up 1\n"
		"3.2 down 0 0.62 0.66\n3.9 move 0 0.59 0.57\n3.9 up 0\n"
		"5.6 down 0 0.50 0.45\n5.7 up 0\n5.8 down 0 0.50 0.45\n5.9 up 0\n"
		"7.8 down 0 0.38 0.62\n8.6 move 0 0.52 0.52\n8.6 up 0\n"
		"10.2 down 0 0.22 0.30\n10.2 down 1 0.78 0.62\n"
		"12.0 move 0 0.48 0.45\n12.0 move 1 0.52 0.47\n12.2 up 0\n12.2 up 1\n",
	.self_contained = true,
	.explored = true,
	.companions = {&helm_layer},
	.create = zoom_create,
	.destroy = zoom_destroy,
	.configure = zoom_configure,
	.event = zoom_event,
	.update = zoom_update,
	.prepare = zoom_prepare,
	.draw = zoom_draw,
	.describe = zoom_describe,
	.bookmark = zoom_bookmark,
	.resume = zoom_resume,
};
