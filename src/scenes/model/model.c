/* A model in its own colours. It is drawn off-screen, where there is a depth buffer, into as many
 * texels as the GPU can afford. Those are spread over just the part of the view that it takes up:
 * so a small GPU loses little sharpness, and a large one has four to a pixel, for smooth edges. */
#include "scenes/model/coats.h"
#include "scenes/model/floor.h"
#include "scenes/registry.h"
#include "scenes/stand/stand.h"
#include "scenes/surround.h"

enum { LIGHT = STAND_KEYS, SHADOW };
enum { FINEST = 2 }; /* texels to a pixel, each way */
enum { MARGIN = 4 }; /* pixels of bare background at the target's edge, which a lens may stretch */
/* The texels of the target, and of all the textures. */
enum { LIGHT_TARGET = 480000, BOARD_TARGET = 1100000, FULL_TARGET = 5000000 };
enum { LIGHT_TEXTURES = 2 * 2048 * 2048, FULL_TEXTURES = 2 * 4096 * 4096 };
enum { BOARD_TEXTURE = 4096 }; /* a GPU that takes no larger is a board's */

static const struct param params[] = {
	[STAND_MODEL] = {"model", PARAM_FILE, NULL, "An OBJ, STL, PLY, glTF or GLB file.",
			 PARAM_REQUIRED},
	[STAND_UP] = PARAM_STAND_UP,
	[STAND_SPIN] = PARAM_STAND_SPIN,
	[LIGHT] =
		{"light", PARAM_CHOICE, "auto",
		 "Whether it is lit; no suits a scan with its light in its colours, and auto follows each material.",
		 .choices = PARAM_CHOICES("auto", "yes", "no"), .label = "Lighting"},
	[SHADOW] = {"shadow", PARAM_FLAG, "yes", "It stands in a soft shadow."},
	{0},
};

struct scene {
	struct stand stand;
	struct coats coats;
	struct floor floor;
	struct texture target;
	struct box space; /* what of the view the target stands for */
	bool warm, stale;
};

static void *create(const struct layer_env *env)
{
	struct scene *scene = g_new0(struct scene, 1);
	stand_init(&scene->stand, env);
	return scene;
}

static void destroy(void *self)
{
	struct scene *scene = self;
	struct gfx *gfx = scene->stand.env->gfx;
	coats_finish(&scene->coats, gfx);
	floor_finish(&scene->floor, gfx);
	texture_finish(&scene->target, gfx);
	stand_finish(&scene->stand);
	g_free(scene);
}

/* Shaped like the model as it turns, though not so narrow as to be coarse when it is zoomed. */
static void make_target(struct scene *scene)
{
	const struct view *view = &scene->stand.view;
	int longest = gfx_caps(scene->stand.env->gfx)->max_texture;
	float texels = view->tier != TIER_FULL    ? LIGHT_TARGET
		       : longest <= BOARD_TEXTURE ? BOARD_TARGET
						  : FULL_TARGET;
	texels *= view->detail * view->detail;
	float aspect = clampf(scene->stand.reach.x / scene->stand.reach.y, 0.7f, 1.8f);
	float width = fminf(sqrtf(texels * aspect), MIN(FINEST * view->width, longest));
	float height = fminf(texels / width, MIN(FINEST * view->height, longest));
	struct texture_spec spec = {(int)width / FINEST * FINEST, (int)height / FINEST * FINEST,
				    .smooth = true, .depth = true};
	stand_size_target(&scene->stand, &scene->target, spec);
}

/* For a new model, view or way up. */
static void furnish(struct scene *scene)
{
	struct stand *stand = &scene->stand;
	struct error error;
	struct point room = {stand->view.width / (2 * stand->focal_length),
			     stand->view.height / (2 * stand->focal_length)};
	make_target(scene);
	if (stand->env->settings->values[SHADOW].number &&
	    !floor_init(&scene->floor, stand->env->gfx, model_look(stand->model),
			stand_z_is_up(stand), room, &error))
		stand_fail(stand, error.text);
}

static void configure(void *self, const struct view *view)
{
	struct scene *scene = self;
	if (stand_configure(&scene->stand, view))
		stand_load(&scene->stand,
			   (struct model_colors){view->tier == TIER_FULL ? FULL_TEXTURES
									 : LIGHT_TEXTURES});
	if (scene->stand.model)
		furnish(scene);
}

static bool event(void *self, const struct event *event)
{
	return turntable_event(&((struct scene *)self)->stand.table, event);
}

static void receive(struct scene *scene)
{
	struct stand *stand = &scene->stand;
	enum lighting lighting = (enum lighting)stand->env->settings->values[LIGHT].number;
	struct error error;
	if (!coats_init(&scene->coats, stand->env->gfx, stand->model, lighting, &error))
		stand_fail(stand, error.text);
	furnish(scene);
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	static const char *const filling[] = {"fill", NULL};
	struct scene *scene = self;
	struct stand *stand = &scene->stand;
	if (stand_receive(stand))
		receive(scene);
	if (!stand_is_ready(stand, status))
		return;
	/* Another tier's model has the same materials, so this is needed only once. */
	if (!scene->warm && !(scene->warm = coats_warm(&scene->coats, stand->env->gfx))) {
		status->state = LAYER_LOADING;
		return;
	}
	status->see_through = stand->view.clear;
	status->opaque = status->one_coat = !stand->view.clear;
	status->shaders = status->opaque ? filling : NULL;
	if (!stand_turn(stand, tick, status))
		return;
	struct rect bounds = rect_union(rect_around(shape_bounds(&stand->shape)),
					floor_lay(&scene->floor, &stand->pose));
	stand_damage(stand, rect_grow(bounds, MARGIN), status);
	scene->space =
		(struct box){stand->bounds.x, stand->bounds.y,
			     fmaxf(stand->bounds.width, (float)scene->target.width / FINEST),
			     fmaxf(stand->bounds.height, (float)scene->target.height / FINEST)};
	scene->stale = true;
}

static struct color ground_of(const struct view *view)
{
	return color_with_alpha(view->background, !view->clear);
}

static void prepare(void *self, struct gfx *gfx)
{
	struct scene *scene = self;
	const struct stand *stand = &scene->stand;
	if (!scene->stale || stand->failed)
		return;
	scene->stale = false;
	gfx_target(gfx, &scene->target, scene->space);
	gfx_clear(gfx, ground_of(&stand->view));
	floor_draw(&scene->floor, gfx);
	coats_draw(&scene->coats, gfx, &stand->mesh, &stand->pose);
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	const struct scene *scene = self;
	const struct view *view = &scene->stand.view;
	if (!scene->warm || scene->stand.failed)
		return;
	struct box place = box_of(
		rect_intersect(rect_grow(scene->stand.bounds, lens_reach(gfx)), view_rect(view)));
	if (!view->clear)
		surround_fill(gfx, view_box(view), place, ground_of(view));
	gfx_copy(gfx, &scene->target, place, box_within(scene->space, place),
		 view->clear ? BLEND_OVER : BLEND_NONE);
}

static void describe(const void *self, json_t *status)
{
	const struct scene *scene = self;
	const struct model *model = scene->stand.model;
	stand_describe(&scene->stand, status);
	json_t *textures = json_array();
	for (int i = 0; model && i < (int)model_look(model)->image_count; i++) {
		const struct texture *texture = model_texture(model, i);
		if (texture)
			json_array_append_new(
				textures, json_sprintf("%dx%d", texture->width, texture->height));
	}
	json_object_set_new(status, "textures", textures);
}

static GVariant *bookmark(const void *self)
{
	return stand_bookmark(&((const struct scene *)self)->stand);
}

static void resume(void *self, GVariant *place)
{
	stand_resume(&((struct scene *)self)->stand, place);
}

const struct layer_type model_scene = {
	.name = "model",
	.summary = "A 3D model in its own colours, lit as in a showcase, to spin, turn and zoom.",
	.params = params,
	.background = "#41444b",
	.file_key = "model",
	.demo = STAND_DEMO,
	.warm_ahead = true, /* its shaders are long, and only the file tells which it needs */
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.event = event,
	.update = update,
	.prepare = prepare,
	.draw = draw,
	.describe = describe,
	.bookmark = bookmark,
	.resume = resume,
};
