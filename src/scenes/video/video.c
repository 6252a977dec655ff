/* A clip, an animation or a sound file. */
#include <glib.h>

#include "layer/layer.h"
#include "media/picture.h"
#include "media/video.h"
#include "scenes/clip-fit.h"
#include "scenes/surround.h"
#include "scenes/video/controls.h"
#include "scenes/video/sleeve.h"
#include "scenes/video/subtitles.h"

enum { KEY_VIDEO, KEY_FIT, KEY_LOOP, KEY_VOLUME, KEY_CONTROLS, KEY_THEN, KEY_IMAGE, KEY_SUBTITLES };

static const struct param params[] = {
	[KEY_VIDEO] = {"video", PARAM_FILE, NULL, "The clip, an animation, or a sound file.",
		       PARAM_REQUIRED, .label = "Film or sound"},
	[KEY_FIT] = PARAM_FIT,
	[KEY_LOOP] =
		{"loop", PARAM_FLAG, "yes",
		 "Start again at the end; with no, the playlist moves on. Left out, it is no with controls or then."},
	[KEY_VOLUME] = {"volume", PARAM_NUMBER, "1", "How loud the sound is; 0 leaves it out.",
			PARAM_LIVE, 0, 1},
	[KEY_CONTROLS] = {"controls", PARAM_FLAG, "no",
			  "Let visitors pause, seek and play it again.",
			  .label = "Play and pause buttons"},
	[KEY_THEN] = {"then", PARAM_TEXT, NULL, "Where to go at the end: any target of a button.",
		      PARAM_TARGET, .label = "At the end, go to"},
	[KEY_IMAGE] =
		{"image", PARAM_FILE, NULL,
		 "A picture for the sound to play over; left out, a sound file's cover or title.",
		 .label = "Picture for a sound"},
	[KEY_SUBTITLES] =
		{"subtitles", PARAM_FILE, NULL,
		 "An SRT or WebVTT file; left out, the clip's own track in the show's language.",
		 PARAM_LIVE | PARAM_WORDS, .choices = PARAM_CHOICES("none")},
	{0},
};

struct video_scene {
	const struct layer_env *env;
	struct video *video;
	struct video_status latest;
	struct controls *controls; /* or NULL */
	struct sleeve *sleeve;     /* in place of frames, once it is known to be sound alone */
	struct screening screening;
	struct view view;
	struct box place;
	struct clip_fit fit;
	bool finished;
	bool has_led; /* to `then`, at this ending */
	int64_t from; /* where it opens */
	struct error problem;
};

static bool loops(const struct value *values)
{
	return values[KEY_LOOP].number && !values[KEY_THEN].text &&
	       (values[KEY_LOOP].given || !values[KEY_CONTROLS].number);
}

static void *create(const struct layer_env *env)
{
	struct video_scene *scene = g_new0(struct video_scene, 1);
	const struct value *values = env->settings->values;
	scene->env = env;
	if (values[KEY_CONTROLS].number)
		scene->controls = controls_create(env);
	return scene;
}

static void destroy(void *self)
{
	struct video_scene *scene = self;
	video_close(scene->video);
	g_clear_pointer(&scene->controls, controls_destroy);
	g_clear_pointer(&scene->sleeve, sleeve_destroy);
	clip_fit_finish(&scene->fit);
	g_free(scene);
}

static void configure(void *self, const struct view *view)
{
	struct video_scene *scene = self;
	const struct layer_env *env = scene->env;
	const struct value *values = env->settings->values;
	/* Frames shrunk for a waking TV's first mode would be soft on its real one. */
	if (scene->video && !rect_holds(view_rect(&scene->view), view_rect(view)))
		video_enlarge(scene->video, view->width, view->height);
	if (!rect_equal(view_rect(&scene->view), view_rect(view)))
		clip_fit_finish(&scene->fit);
	scene->view = *view;
	if (scene->sleeve)
		sleeve_configure(scene->sleeve, view);
	if (values[KEY_THEN].text && values[KEY_LOOP].given && values[KEY_LOOP].number) {
		struct error error;
		settings_blame(env->settings, KEY_LOOP, &error,
			       "it does not loop, because it has a \"then\"");
		env->calls->warn(env->host, error.text);
	}
	const struct video_options options = {
		.loop = loops(values),
		.offline = env->offline,
		.for_plane = true,
		.sound_only = values[KEY_IMAGE].path != NULL,
		.seekable = scene->controls != NULL,
		.subtitled = true,
		.volume = values[KEY_VOLUME].number,
		.width = view->width,
		.height = view->height,
		.fit = (enum fit)values[KEY_FIT].number,
		.from = scene->from,
	};
	if (scene->video)
		video_set_volume(scene->video, options.volume);
	else
		scene->video = video_open(env->media, env->gfx, values[KEY_VIDEO].path, &options);
}

static bool offer_to_controls(void *self, const struct event *event)
{
	struct video_scene *scene = self;
	return scene->controls && controls_event(scene->controls, scene->video, event);
}

/* The phantom passes over every widget, and these are what it has to show. */
static bool event(void *self, const struct event *event)
{
	return event->phantom && offer_to_controls(self, event);
}

static void place_frames(struct video_scene *scene, const struct video_status *video,
			 struct layer_status *status)
{
	const struct value *values = scene->env->settings->values;
	enum fit fit =
		video->state == VIDEO_LOADING
			? FIT_AUTO
			: clip_fit_settle(&scene->fit, scene->env, values[KEY_VIDEO].path,
					  &scene->view, (enum fit)values[KEY_FIT].number, video);
	if (fit == FIT_AUTO) {
		status->state = LAYER_LOADING;
		return;
	}
	struct box screen = view_box(&scene->view);
	/* In whole pixels, as a plane must be, so that it does not move when GL takes over. */
	struct rect place = rect_nearest(box_fit(video->width, video->height, screen, fit));
	status->artwork = scene->place = box_of(place);
	status->scanout = (struct scanout){video->for_plane, place};
	memcpy(status->scanout.turn, video->turn, sizeof status->scanout.turn);
	if (video->changed)
		damage_add(&status->damage, place);
	status->opaque =
		video->opaque && (scene->fit.on_blur || rect_holds(place, view_rect(&scene->view)));
	status->see_through = !video->opaque;
	status->shaders = video_shaders(scene->video);
	status->one_coat = status->opaque;
}

static void place_sleeve(struct video_scene *scene, const struct video_status *video,
			 struct layer_status *status)
{
	if (!scene->sleeve) {
		scene->sleeve = sleeve_create(
			scene->env, (struct sleeve_keys){KEY_VIDEO, KEY_IMAGE, KEY_FIT}, video);
		sleeve_configure(scene->sleeve, &scene->view);
	}
	sleeve_update(scene->sleeve, status);
}

/* A film with controls waits at its end to be played again, unless it leads somewhere. */
static void follow_ending(struct video_scene *scene, const struct video_status *video, bool playing,
			  struct layer_status *status)
{
	const struct layer_env *env = scene->env;
	const char *then = env->settings->values[KEY_THEN].text;
	bool finished = video->state == VIDEO_FINISHED, ends = !loops(env->settings->values);
	if (then && finished && playing && !scene->has_led)
		env->calls->go_to(env->host, then);
	scene->has_led = finished && (playing || scene->has_led);
	scene->finished = finished;
	if (ends && finished && (then ? scene->has_led : !scene->controls))
		status->state = LAYER_FINISHED;
	status->busy = ends && !finished && (playing || !scene->controls);
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct video_scene *scene = self;
	const struct value *values = scene->env->settings->values;
	bool playing = tick->shown && (!scene->controls || controls_let_play(scene->controls));
	struct video_status video = video_update(scene->video, tick->now, playing);
	scene->latest = video;
	clip_warn(scene->env, KEY_VIDEO, values[KEY_VIDEO].text, scene->video);
	status->wake = video.wake;
	status->waiting = video.waiting;
	if (video.state == VIDEO_FAILED) {
		settings_blame(scene->env->settings, KEY_VIDEO, &scene->problem,
			       "cannot play \"%s\": %s", values[KEY_VIDEO].text, video.problem);
		status->state = LAYER_FAILED;
		status->problem = scene->problem.text;
		return;
	}
	scene->screening = (struct screening){video_place(scene->video), video.length,
					      video.running, video.has_subtitles};
	(video.sound_only ? place_sleeve : place_frames)(scene, &video, status);
	if (status->state != LAYER_LOADING)
		follow_ending(scene, &video, playing, status);
}

struct screening video_scene_screening(const void *scene)
{
	return ((const struct video_scene *)scene)->screening;
}

static void prepare(void *self, struct gfx *gfx)
{
	struct video_scene *scene = self;
	if (scene->sleeve)
		sleeve_prepare(scene->sleeve, gfx);
}

static void draw_around(const void *self, struct gfx *gfx)
{
	const struct video_scene *scene = self;
	if (scene->fit.on_blur)
		surround_copy(gfx, view_box(&scene->view), scene->place,
			      picture_texture(scene->fit.blur));
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	const struct video_scene *scene = self;
	if (scene->sleeve)
		sleeve_draw(scene->sleeve, gfx);
	if (scene->fit.ground)
		gfx_fill(gfx, view_box(&scene->view), ground_color(scene->fit.ground));
	draw_around(scene, gfx);
	video_draw(scene->video, scene->place);
}

static char *demonstrate(const void *self)
{
	const struct video_scene *scene = self;
	return scene->controls ? controls_demonstrate(scene->controls) : NULL;
}

static void describe(const void *self, json_t *status)
{
	const struct video_scene *scene = self;
	if (scene->video)
		json_object_set_new(status, "video", video_describe(scene->video));
	if (scene->controls)
		json_object_set_new(status, "controls", controls_describe(scene->controls));
}

static GVariant *bookmark(const void *self)
{
	const struct video_scene *scene = self;
	if (scene->finished)
		return NULL;
	return g_variant_ref_sink(
		g_variant_new_int64(scene->video ? video_place(scene->video) : scene->from));
}

static void resume(void *self, GVariant *place)
{
	struct video_scene *scene = self;
	scene->from = g_variant_get_int64(place);
	if (scene->video)
		video_seek(scene->video, scene->from);
}

/* The controls are a layer of their own, so that effects leave them sharp. Its state is the
 * scene's. */

static void configure_controls(void *self, const struct view *view)
{
	struct video_scene *scene = self;
	if (scene->controls)
		controls_configure(scene->controls, view);
}

static void update_controls(void *self, const struct tick *tick, struct layer_status *status)
{
	struct video_scene *scene = self;
	status->hidden = true;
	if (!scene->controls || scene->latest.state == VIDEO_LOADING)
		return;
	controls_update(scene->controls, scene->video, &scene->latest, tick, status);
	scene->screening.controls = controls_cover(scene->controls);
}

static void prepare_controls(void *self, struct gfx *gfx)
{
	struct video_scene *scene = self;
	if (scene->controls)
		controls_prepare(scene->controls, gfx);
}

static void draw_controls(const void *self, struct gfx *gfx,
			  const struct texture *below G_GNUC_UNUSED)
{
	controls_draw(((const struct video_scene *)self)->controls, gfx);
}

static const struct layer_type controls_layer = {
	.name = "controls",
	.create = companion_join,
	.destroy = companion_leave,
	.configure = configure_controls,
	.event = offer_to_controls,
	.update = update_controls,
	.prepare = prepare_controls,
	.draw = draw_controls,
};

const struct layer_type video_scene = {
	.name = "video",
	.summary = "A film, an animation or a sound file: in a gapless loop, or with controls.",
	.params = params,
	.background = "#000000",
	.extensions = VIDEO_EXTENSIONS " " SOUND_EXTENSIONS,
	.file_key = "video",
	.self_contained = true,
	.companions = {&controls_layer, &subtitles_layer},
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.event = event,
	.update = update,
	.prepare = prepare,
	.draw = draw,
	.draw_around = draw_around,
	.demonstrate = demonstrate,
	.describe = describe,
	.bookmark = bookmark,
	.resume = resume,
};
