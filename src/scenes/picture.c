/* A still picture, or just the background. */
#include <glib.h>

#include "media/picture.h"
#include "scenes/cutout.h"
#include "scenes/registry.h"
#include "scenes/surround.h"

enum { IMAGE, FIT, CROP, MASK, MASK_SIZE };

static const struct param params[] = {
	[IMAGE] = {"image", PARAM_FILE, NULL, "The picture; left out, just the background."},
	[FIT] = PARAM_FIT,
	[CROP] = {"crop", PARAM_BOX, "0, 0, 1, 1", "The part of the picture to show."},
	[MASK] = {"mask", PARAM_CHOICE, "none", "A shape to cut the picture to.",
		  .choices = PARAM_CHOICES(CUTOUT_SHAPES)},
	[MASK_SIZE] = {"mask-size", PARAM_NUMBER, "0.9",
		       "The mask's shorter side, as a fraction of the picture's.", .min = 0.05,
		       .max = 1},
	{0},
};

struct scene {
	const struct layer_env *env;
	struct picture *picture;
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
	texture_finish(&scene->cutout, scene->env->gfx);
	g_free(scene);
}

static void configure(void *self, const struct view *view)
{
	struct scene *scene = self;
	const struct value *values = scene->env->settings->values;
	bool resized = !rect_equal(view_rect(view), view_rect(&scene->view));
	scene->view = *view;
	if (!values[IMAGE].path || !resized)
		return;
	enum fit fit = (enum fit)values[FIT].number;
	if (fit == FIT_AUTO && scene->masking)
		fit = FIT_CONTAIN;
	picture_release(scene->picture);
	scene->picture = picture_request(scene->env->media,
					 &(struct picture_spec){
						 .path = values[IMAGE].path,
						 .width = view->width,
						 .height = view->height,
						 .fit = (enum picture_fit)fit,
						 .blur = surround_is_blur(scene->env, fit),
						 .crop = values[CROP].box,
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

/* What is drawn of the texture. A background that is chosen while the scene plays hides its blur.
 */
static struct box drawn_part(const struct scene *scene)
{
	if (!picture_info(scene->picture).blurred || !has_own_background(scene))
		return picture_place(scene->picture);
	return box_of(rect_nearest(
		box_part(picture_artwork(scene->picture), scene->env->settings->values[CROP].box)));
}

static bool receive(struct scene *scene)
{
	const struct settings *settings = scene->env->settings;
	if (picture_state(scene->picture) == PICTURE_FAILED)
		return settings_blame(settings, IMAGE, &scene->problem, "%s",
				      picture_problem(scene->picture));
	const struct texture *whole = picture_texture(scene->picture);
	struct texture_spec spec = {whole->width, whole->height, .smooth = whole->smooth,
				    .target = true};
	struct error error;
	return !scene->masking || texture_init(&scene->cutout, scene->env->gfx, &spec, &error) ||
	       settings_blame(settings, MASK, &scene->problem, "%s", error.text);
}

static void update(void *self, const struct tick *tick G_GNUC_UNUSED, struct layer_status *status)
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

static void draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	const struct scene *scene = self;
	if (!scene->shown)
		return;
	struct box part = drawn_part(scene), uv = box_within(picture_place(scene->picture), part);
	if (!is_see_through(scene) && has_own_background(scene))
		surround_fill(gfx, view_box(&scene->view), part, scene->view.background);
	gfx_copy(gfx, scene->masking ? &scene->cutout : picture_texture(scene->picture), part, uv,
		 is_see_through(scene) ? BLEND_OVER : BLEND_NONE);
}

const struct layer_type picture_scene = {
	.name = "picture",
	.summary = "A still picture.",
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
