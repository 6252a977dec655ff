/* A clip or an animation. */
#include <glib.h>

#include "layer/layer.h"
#include "media/picture.h"
#include "media/video.h"
#include "scenes/clip-fit.h"
#include "scenes/surround.h"

enum { KEY_VIDEO, KEY_FIT, KEY_LOOP, KEY_VOLUME };

static const struct param params[] = {
	[KEY_VIDEO] = {"video", PARAM_FILE, NULL, "The clip, or an animated GIF or WebP.",
		       PARAM_REQUIRED},
	[KEY_FIT] = PARAM_FIT,
	[KEY_LOOP] = {"loop", PARAM_FLAG, "yes",
		      "Start again at the end; with no, the playlist moves on."},
	[KEY_VOLUME] = {"volume", PARAM_NUMBER, "1", "How loud the sound is; 0 leaves it out.",
			PARAM_LIVE, 0, 1},
	{0},
};

struct video_scene {
	const struct layer_env *env;
	struct video *video;
	struct view view;
	struct box place;
	struct clip_fit fit;
	bool finished;
	int64_t from; /* where the next opening begins */
	struct error problem;
};

static void *create(const struct layer_env *env)
{
	struct video_scene *scene = g_new0(struct video_scene, 1);
	scene->env = env;
	return scene;
}

static void destroy(void *self)
{
	struct video_scene *scene = self;
	video_close(scene->video);
	clip_fit_finish(&scene->fit);
	g_free(scene);
}

static void configure(void *self, const struct view *view)
{
	struct video_scene *scene = self;
	const struct layer_env *env = scene->env;
	const struct value *values = env->settings->values;
	/* Frames shrunk for a waking TV's first mode would be soft on its real one. */
	if (scene->video && !rect_holds(view_rect(&scene->view), view_rect(view))) {
		scene->from = video_place(scene->video);
		g_clear_pointer(&scene->video, video_close);
	}
	if (!rect_equal(view_rect(&scene->view), view_rect(view)))
		clip_fit_finish(&scene->fit);
	scene->view = *view;
	const struct video_options options = {
		.loop = values[KEY_LOOP].number,
		.offline = env->offline,
		.for_plane = true,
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

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct video_scene *scene = self;
	const struct value *values = scene->env->settings->values;
	struct video_status video = video_update(scene->video, tick->now, tick->shown);
	status->wake = video.wake;
	status->waiting = video.waiting;
	if (video.state == VIDEO_FAILED) {
		settings_blame(scene->env->settings, KEY_VIDEO, &scene->problem,
			       "cannot play \"%s\": %s", values[KEY_VIDEO].text, video.problem);
		status->state = LAYER_FAILED;
		status->problem = scene->problem.text;
		return;
	}
	scene->finished = video.state == VIDEO_FINISHED;
	if (!values[KEY_LOOP].number && scene->finished)
		status->state = LAYER_FINISHED;
	status->busy = !values[KEY_LOOP].number && video.state == VIDEO_READY;
	if (video.sound_only)
		return;
	enum fit fit =
		video.state == VIDEO_LOADING
			? FIT_AUTO
			: clip_fit_settle(&scene->fit, scene->env, values[KEY_VIDEO].path,
					  &scene->view, (enum fit)values[KEY_FIT].number, &video);
	if (fit == FIT_AUTO) {
		status->state = LAYER_LOADING;
		return;
	}
	struct box screen = view_box(&scene->view);
	/* In whole pixels, as a plane must be, so that it does not move when GL takes over. */
	struct rect place = rect_nearest(box_fit(video.width, video.height, screen, fit));
	status->artwork = scene->place = box_of(place);
	status->scanout = (struct scanout){video.for_plane, place};
	memcpy(status->scanout.turn, video.turn, sizeof status->scanout.turn);
	if (video.changed)
		damage_add(&status->damage, place);
	status->opaque =
		video.opaque && (scene->fit.on_blur || rect_holds(place, view_rect(&scene->view)));
	status->see_through = !video.opaque;
	status->shaders = video_shaders(scene->video);
	status->one_coat = status->opaque;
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
	draw_around(scene, gfx);
	video_draw(scene->video, scene->place);
}

static void describe(const void *self, json_t *status)
{
	const struct video_scene *scene = self;
	if (scene->video)
		json_object_set_new(status, "video", video_describe(scene->video));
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

const struct layer_type video_scene = {
	.name = "video",
	.summary = "A clip with its sound, or an animation, in a gapless loop.",
	.params = params,
	.background = "#000000",
	.extensions = VIDEO_EXTENSIONS,
	.file_key = "video",
	.self_contained = true,
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.update = update,
	.draw = draw,
	.draw_around = draw_around,
	.describe = describe,
	.bookmark = bookmark,
	.resume = resume,
};
