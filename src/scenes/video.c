/* A clip or an animation, filling the screen. */
#include <glib.h>

#include "layer/layer.h"
#include "media/video.h"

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
	g_free(scene);
}

static int longest_side(const struct view *view)
{
	return MAX(view->width, view->height);
}

static void configure(void *self, const struct view *view)
{
	struct video_scene *scene = self;
	const struct layer_env *env = scene->env;
	const struct value *values = env->settings->values;
	/* Frames shrunk for a waking TV's first mode would be soft on its real one. */
	if (longest_side(view) > longest_side(&scene->view))
		g_clear_pointer(&scene->video, video_close);
	scene->view = *view;
	const struct video_options options = {
		.loop = values[KEY_LOOP].number,
		.offline = env->offline,
		.for_plane = true,
		.volume = values[KEY_VOLUME].number,
		.longest_side = longest_side(view),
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
	if (video.state == VIDEO_LOADING) {
		status->state = LAYER_LOADING;
		return;
	}
	struct box screen = view_box(&scene->view);
	/* In whole pixels, as a plane must be, so that it does not move when GL takes over. */
	struct rect place = rect_nearest(
		box_fit(video.width, video.height, screen, (enum fit)values[KEY_FIT].number));
	status->artwork = scene->place = box_of(place);
	status->scanout = (struct scanout){video.for_plane, place};
	memcpy(status->scanout.turn, video.turn, sizeof status->scanout.turn);
	if (video.changed)
		damage_add(&status->damage, place);
	status->opaque = video.opaque && rect_holds(place, view_rect(&scene->view));
	status->see_through = !video.opaque;
	status->shaders = video_shaders(scene->video);
	status->one_coat = status->opaque;
	if (!values[KEY_LOOP].number && video.state == VIDEO_FINISHED)
		status->state = LAYER_FINISHED;
	status->busy = !values[KEY_LOOP].number && video.state == VIDEO_READY;
}

static void draw(const void *self, struct gfx *gfx G_GNUC_UNUSED,
		 const struct texture *below G_GNUC_UNUSED)
{
	const struct video_scene *scene = self;
	video_draw(scene->video, scene->place);
}

static void describe(const void *self, json_t *status)
{
	const struct video_scene *scene = self;
	if (scene->video)
		json_object_set_new(status, "video", video_describe(scene->video));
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
	.describe = describe,
};
