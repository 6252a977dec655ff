/* A picture, still or animated, or just the background. */
#include <glib.h>

#include "media/picture.h"
#include "scenes/clip-fit.h"
#include "scenes/cutout.h"
#include "scenes/picture-care.h"
#include "scenes/registry.h"
#include "scenes/surround.h"

enum { IMAGE, FIT, CROP, MASK, MASK_SIZE };

static const struct param params[] = {
	[IMAGE] = {"image", PARAM_FILE, NULL, "The picture; left out, just the background.",
		   .label = "Picture"},
	[FIT] = PARAM_FIT,
	[CROP] = {"crop", PARAM_BOX, "0, 0, 1, 1", "The part of the picture to show.",
		  .label = "Part to show"},
	[MASK] = {"mask", PARAM_CHOICE, "none", "A shape to cut the picture to.",
		  .choices = PARAM_CHOICES(CUTOUT_SHAPES), .label = "Cut to a shape"},
	[MASK_SIZE] = {"mask-size", PARAM_NUMBER, "0.9",
		       "The mask's shorter side, as a fraction of the picture's.", .min = 0.05,
		       .max = 1, .label = "Size of the shape"},
	{0},
};

struct scene {
	const struct layer_env *env;
	struct picture *picture;
	struct video *animation; /* or NULL. The picture is its first frame, and lays it out. */
	struct program *masking; /* NULL with no mask */
	struct texture cutout;
	bool shown, cut;
	struct view view;
	struct error problem;
};

static void *create(const struct layer_env *env)
{
	struct scene *scene = g_new0(struct scene, 1);
	scene->env = env;
	if (env->settings->values[MASK].number != CUTOUT_NONE)
		scene->masking = program_get(env->gfx, "cutout");
	return scene;
}

static void destroy(void *self)
{
	struct scene *scene = self;
	picture_release(scene->picture);
	video_close(scene->animation);
	texture_finish(&scene->cutout, scene->env->gfx);
	g_free(scene);
}

static void configure(void *self, const struct view *view)
{
	struct scene *scene = self;
	const struct value *values = scene->env->settings->values;
	bool resized = !rect_equal(view_rect(view), view_rect(&scene->view));
	enum picture_ground ground =
		scene->masking ? PICTURE_GROUND_UNKNOWN : care_ground(scene->env, view);
	/* A background that is chosen while the scene plays takes the place of one that we chose.
	 */
	bool overruled = scene->shown && picture_info(scene->picture).ground &&
			 ground != PICTURE_GROUND_FREE;
	scene->view = *view;
	if (!values[IMAGE].path || !(resized || overruled))
		return;
	enum fit fit = (enum fit)values[FIT].number;
	if (fit == FIT_AUTO && scene->masking)
		fit = FIT_CONTAIN;
	picture_release(scene->picture);
	g_clear_pointer(&scene->animation, video_close);
	scene->picture = picture_request(scene->env->media,
					 &(struct picture_spec){
						 .path = values[IMAGE].path,
						 .width = view->width,
						 .height = view->height,
						 .fit = (enum picture_fit)fit,
						 .blur = surround_is_blur(scene->env, fit),
						 .crop = values[CROP].box,
						 .background = view->background,
						 .ground = ground,
						 .folder = scene->env->folder,
						 .animates = !scene->masking,
					 });
	scene->shown = scene->cut = false;
}

static bool is_see_through(const struct scene *scene)
{
	return scene->masking || picture_info(scene->picture).transparent;
}

static bool has_own_background(const struct scene *scene)
{
	return scene->env->groups[0].values[COMMON_BACKGROUND].given &&
	       scene->view.background.a >= 1;
}

static struct box cropped_part(const struct scene *scene)
{
	return box_of(rect_nearest(
		box_part(picture_artwork(scene->picture), scene->env->settings->values[CROP].box)));
}

/* What is drawn of the texture. A background that is chosen while the scene plays hides its blur.
 */
static struct box drawn_part(const struct scene *scene)
{
	if (!picture_info(scene->picture).blurred || !has_own_background(scene))
		return picture_place(scene->picture);
	return cropped_part(scene);
}

static bool receive(struct scene *scene)
{
	const struct settings *settings = scene->env->settings;
	if (picture_state(scene->picture) == PICTURE_FAILED)
		return settings_blame(settings, IMAGE, &scene->problem, "%s",
				      picture_problem(scene->picture));
	care_warn(scene->env, IMAGE, scene->picture);
	struct box artwork = picture_artwork(scene->picture);
	if (picture_info(scene->picture).moves && !scene->masking)
		scene->animation = video_open(
			scene->env->media, scene->env->gfx, settings->values[IMAGE].path,
			&(struct video_options){.loop = true,
						.offline = scene->env->offline,
						.width = (int)fminf(ceilf(artwork.width), 1e5f),
						.height = (int)fminf(ceilf(artwork.height), 1e5f),
						.fit = FIT_CONTAIN});
	const struct texture *whole = picture_texture(scene->picture);
	struct texture_spec spec = {whole->width, whole->height, .smooth = whole->smooth,
				    .target = true};
	struct error error;
	return !scene->masking || texture_init(&scene->cutout, scene->env->gfx, &spec, &error) ||
	       settings_blame(settings, MASK, &scene->problem, "%s", error.text);
}

static void warn_of_animation(const struct scene *scene, const char *cause)
{
	const struct layer_env *env = scene->env;
	struct error warning;
	settings_blame(env->settings, IMAGE, &warning, "\"%s\" is shown without its animation: %s",
		       env->settings->values[IMAGE].text, cause);
	env->calls->warn(env->host, warning.text);
}

/* One that cannot be played leaves its first frame. */
static void animate(struct scene *scene, const struct tick *tick, struct layer_status *status)
{
	struct video_status video = video_update(scene->animation, tick->now, tick->shown);
	clip_warn(scene->env, IMAGE, scene->env->settings->values[IMAGE].text, scene->animation);
	if (video.state == VIDEO_FAILED) {
		warn_of_animation(scene, video.problem);
		g_clear_pointer(&scene->animation, video_close);
		damage_add_all(&status->damage);
		return;
	}
	status->wake = video.wake;
	status->waiting = video.waiting;
	if (video.state == VIDEO_LOADING) {
		status->state = LAYER_LOADING;
		return;
	}
	if (video.changed)
		damage_add(&status->damage, rect_around(cropped_part(scene)));
	status->opaque = status->one_coat = status->opaque && video.opaque && !status->shaders;
	status->shaders = video_shaders(scene->animation);
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct scene *scene = self;
	status->see_through = !scene->picture;
	if (!scene->picture)
		return;
	if (picture_state(scene->picture) == PICTURE_LOADING) {
		status->state = LAYER_LOADING;
		return;
	}
	if (!scene->shown && !receive(scene)) {
		status->state = LAYER_FAILED;
		status->problem = scene->problem.text;
		return;
	}
	if (!scene->shown)
		damage_add_all(&status->damage);
	scene->shown = true;
	static const char *const filling[] = {"fill", NULL};
	bool fills = rect_holds(rect_nearest(drawn_part(scene)), view_rect(&scene->view));
	status->artwork = picture_artwork(scene->picture);
	status->see_through = is_see_through(scene);
	status->opaque = status->one_coat =
		!status->see_through && (fills || has_own_background(scene));
	status->shaders = status->opaque && !fills ? filling : NULL;
	if (scene->animation)
		animate(scene, tick, status);
}

static void prepare(void *self, struct gfx *gfx)
{
	struct scene *scene = self;
	const struct value *values = scene->env->settings->values;
	if (scene->masking && scene->shown && !scene->cut)
		cutout_draw(&scene->cutout, gfx, scene->masking, picture_texture(scene->picture),
			    (enum cutout_shape)values[MASK].number, values[MASK_SIZE].number);
	scene->cut = scene->shown;
}

static void draw_animation(const struct scene *scene, struct gfx *gfx)
{
	struct picture_info first = picture_info(scene->picture);
	struct box place = picture_place(scene->picture), artwork = picture_artwork(scene->picture);
	struct box part =
		box_of(rect_intersect(rect_nearest(cropped_part(scene)), rect_nearest(place)));
	if (first.ground)
		gfx_fill(gfx, place, ground_color(first.ground));
	else if (first.blurred && !has_own_background(scene))
		surround_copy(gfx, place, part, picture_texture(scene->picture));
	clip_draw_part(scene->animation, gfx, part, box_within(artwork, part), 1);
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	const struct scene *scene = self;
	if (!scene->shown)
		return;
	if (scene->animation) {
		draw_animation(scene, gfx);
		return;
	}
	struct box part = drawn_part(scene), uv = box_within(picture_place(scene->picture), part);
	if (!is_see_through(scene) && has_own_background(scene))
		surround_fill(gfx, view_box(&scene->view), part, scene->view.background);
	gfx_copy(gfx, scene->masking ? &scene->cutout : picture_texture(scene->picture), part, uv,
		 is_see_through(scene) ? BLEND_OVER : BLEND_NONE);
}

const struct layer_type picture_scene = {
	.name = "picture",
	.summary = "A picture, still or animated.",
	.params = params,
	.extensions = PICTURE_EXTENSIONS,
	.file_key = "image",
	.self_contained = true,
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.update = update,
	.prepare = prepare,
	.draw = draw,
};
