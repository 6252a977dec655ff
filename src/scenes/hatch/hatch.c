/* A model in pen. Its shading is drawn off-screen, where there is a depth buffer and the size may
 * be reduced; the lines are then ruled over that at the screen's own size, so they stay crisp. */
#include <cglm/cglm.h>
#include <glib.h>

#include "base/path.h"
#include "gfx/pen.h"
#include "media/model.h"
#include "scenes/hatch/hull.h"
#include "scenes/hatch/solids.h"
#include "scenes/hatch/turntable.h"
#include "scenes/registry.h"

enum { MODEL, UP, SPIN, SPACING, OUTLINE, INK };
enum { SPHERE, TEAPOT };
enum { UP_AUTO, UP_Y, UP_Z };
enum { BANDS = 16 };
enum { FULL_TRIANGLES = 100000, LIGHT_TRIANGLES = 24000 };

#define FIELD_OF_VIEW (GLM_PIf / 4) /* across the shorter side */
#define MOST_ENLARGEMENT 1.3f       /* of a model that leaves much of its sphere empty */

static const struct stance first_stance = {.yaw = -0.35f, .pitch = 0.3f, .zoom = 1};

static const struct param params[] = {
	[MODEL] = {"model", PARAM_FILE, "teapot",
		   "A built-in model, or an OBJ, STL, PLY, glTF or GLB file.",
		   .choices = PARAM_CHOICES("sphere", "teapot")},
	[UP] = {"up", PARAM_CHOICE, "auto",
		"The axis of the file that points up; auto is z for STL and y for the rest.",
		PARAM_LIVE, .choices = PARAM_CHOICES("auto", "y", "z")},
	[SPIN] = {"spin", PARAM_NUMBER, "30", "Degrees a second that the model turns by itself.",
		  PARAM_PANEL, -360, 360, .label = "Spin"},
	[SPACING] = PARAM_PEN_SPACING,
	[OUTLINE] =
		{"outline", PARAM_FLAG, NULL,
		 "Also draws the silhouette and creases; left out, yes for a file and no for a built-in model.",
		 PARAM_PANEL, .label = "Outline"},
	[INK] = {"ink", PARAM_COLOR, "#000000",
		 "The colour of the lines; the paper is the background.", PARAM_PANEL,
		 .label = "Ink"},
	{0},
};

struct hatch {
	const struct layer_env *env;
	const struct value *values;
	struct view view;
	bool failed;
	struct error problem;

	/* The mesh's data belongs to one of the first two. */
	struct mesh_data *solid;
	struct model *model, *next_model;
	int most_triangles;
	struct mesh mesh;
	struct hull hull;

	struct turntable table;
	float focal_length; /* before zooming */
	struct mesh_pose pose;
	struct shape shape;
	struct rect bounds;

	struct program *surface_program;
	struct texture surface, traced;
	bool surface_stale;
	struct pen pen;
};

static bool is_sphere(const struct hatch *hatch)
{
	return !hatch->values[MODEL].path && hatch->values[MODEL].number == SPHERE;
}

static bool z_is_up(const struct hatch *hatch)
{
	const char *path = hatch->values[MODEL].path;
	double up = hatch->values[UP].number;
	return path && (up == UP_Z || (up == UP_AUTO && path_has_extension(path, "stl")));
}

static struct mesh_pose pose_for(const struct hatch *hatch, struct stance stance)
{
	mat4 turn = GLM_MAT4_IDENTITY_INIT;
	/* A sphere looks the same from every side, so it need never be redrawn for a turn. */
	if (!is_sphere(hatch)) {
		glm_rotate_x(turn, stance.pitch, turn);
		glm_rotate_y(turn, stance.yaw, turn);
	}
	if (z_is_up(hatch))
		glm_rotate_x(turn, -GLM_PI_2f, turn);
	struct mesh_pose pose = {.middle = {hatch->view.width / 2.0f, hatch->view.height / 2.0f},
				 .focal_length = hatch->focal_length * stance.zoom};
	glm_mat4_pick3(turn, pose.turn);
	return pose;
}

/* As large as keeps the margin of a sphere through a whole turn. */
static void fit_to_view(struct hatch *hatch)
{
	const struct view *view = &hatch->view;
	float shorter = MIN(view->width, view->height), enlargement = MOST_ENLARGEMENT;
	hatch->focal_length = shorter / 2 / tanf(FIELD_OF_VIEW / 2);
	float allowed = hatch->focal_length * hull_sphere_radius() / shorter;
	for (int degrees = 0; degrees < 360; degrees += 15) {
		struct mesh_pose pose =
			pose_for(hatch, (struct stance){glm_rad(degrees), first_stance.pitch, 1});
		pose.middle = (struct point){0, 0};
		struct shape shape = hull_shape(&hatch->hull, &pose);
		struct box box = shape_bounds(&shape);
		float filled = fmaxf(fmaxf(-box.x, box.x + box.width) / view->width,
				     fmaxf(-box.y, box.y + box.height) / view->height);
		enlargement = fminf(enlargement, allowed / filled);
	}
	hatch->focal_length *= enlargement;
	hatch->pose = (struct mesh_pose){0};
}

static void use_mesh(struct hatch *hatch, const struct mesh_data *data)
{
	mesh_init(&hatch->mesh, hatch->env->gfx, data);
	hull_init(&hatch->hull, data);
	fit_to_view(hatch);
}

static void ask_for_mesh(struct hatch *hatch)
{
	bool full = hatch->view.tier == TIER_FULL;
	int most_triangles = full ? FULL_TRIANGLES : LIGHT_TRIANGLES;
	if (most_triangles == hatch->most_triangles)
		return;
	hatch->most_triangles = most_triangles;
	if (hatch->values[MODEL].path) {
		model_release(hatch->next_model);
		hatch->next_model = model_request(hatch->env->media, hatch->env->folder,
						  hatch->values[MODEL].path, most_triangles);
	} else {
		g_free(hatch->solid);
		hatch->solid = (is_sphere(hatch) ? solid_sphere : solid_teapot)(full ? 2 : 1);
		use_mesh(hatch, hatch->solid);
	}
}

/* The model before stays up until the next, for another tier, is ready; and if that fails. */
static void receive_model(struct hatch *hatch)
{
	struct model *next = hatch->next_model;
	if (model_mesh(next)) {
		use_mesh(hatch, model_mesh(next));
		model_release(hatch->model);
		hatch->model = g_steal_pointer(&hatch->next_model);
	} else if (model_problem(next)) {
		settings_blame(hatch->env->settings, MODEL, &hatch->problem, "%s",
			       model_problem(next));
		hatch->failed |= !hatch->model;
		model_release(g_steal_pointer(&hatch->next_model));
	}
}

/* The size of the surface, over the view's. */
static float reduction(const struct hatch *hatch)
{
	const struct view *view = &hatch->view;
	float factor = view->tier == TIER_FULL ? 1 : fmaxf(0.5f * view->detail, 1 / 3.0f);
	factor = fminf(1, factor / view->scale); /* those are fractions of 1080p */
	return fminf(factor, (float)gfx_caps(hatch->env->gfx)->max_texture /
				     MAX(view->width, view->height));
}

static bool make_target(struct hatch *hatch, struct texture *target, bool smooth, bool depth)
{
	float factor = reduction(hatch);
	struct texture_spec spec = {MAX(1, (int)(hatch->view.width * factor)),
				    MAX(1, (int)(hatch->view.height * factor)), .smooth = smooth,
				    .target = true, .depth = depth};
	if (spec.width != target->width || spec.height != target->height)
		return texture_init(target, hatch->env->gfx, &spec, &hatch->problem);
	texture_set_smooth(target, smooth);
	return true;
}

static bool make_surface(struct hatch *hatch)
{
	const struct pen_style *style = &hatch->pen.style;
	bool smooth = !style->traced && (reduction(hatch) < 1 || style->outline);
	return make_target(hatch, &hatch->surface, smooth, true) &&
	       (!style->traced || make_target(hatch, &hatch->traced, true, false));
}

static float spin_of(const struct hatch *hatch)
{
	return hatch->view.reduce_motion || is_sphere(hatch) ? 0
							     : glm_rad(hatch->values[SPIN].number);
}

static void *hatch_create(const struct layer_env *env)
{
	struct hatch *hatch = g_new0(struct hatch, 1);
	hatch->env = env;
	hatch->values = env->settings->values;
	hatch->surface_program = program_get(env->gfx, "surface");
	return hatch;
}

static void hatch_destroy(void *self)
{
	struct hatch *hatch = self;
	struct gfx *gfx = hatch->env->gfx;
	pen_finish(&hatch->pen, gfx);
	texture_finish(&hatch->surface, gfx);
	texture_finish(&hatch->traced, gfx);
	mesh_finish(&hatch->mesh, gfx);
	model_release(hatch->model);
	model_release(hatch->next_model);
	g_free(hatch->solid);
	g_free(hatch);
}

static void hatch_configure(void *self, const struct view *view)
{
	struct hatch *hatch = self;
	bool first = hatch->view.width == 0;
	hatch->view = *view;
	if (first)
		turntable_init(&hatch->table, first_stance, spin_of(hatch));
	hatch->table.spin = spin_of(hatch);
	hatch->table.per_pixel = GLM_PIf / MIN(view->width, view->height);

	/* Its lit side is blank paper, so an unfamiliar object cannot be made out without one. */
	if (!hatch->values[OUTLINE].given)
		hatch->env->settings->values[OUTLINE].number = hatch->values[MODEL].path != NULL;
	struct pen_style style = {
		.spacing = (int)hatch->values[SPACING].number,
		.outline = hatch->values[OUTLINE].number != 0,
		.cut_out = view->clear,
		.ink = hatch->values[INK].color,
		.paper = view->background,
		.brightness = {1, 0, 0},
		.contrast = {0.8f, 2.8f, 3},
	};
	/* A traced line is as wide as a texel or so, which suits only one near the pen's own width.
	 */
	float texel = 1 / (reduction(hatch) * view->scale);
	style.traced = style.outline && !style.cut_out && reduction(hatch) <= 0.75f && texel < 2.1f;
	if (!pen_init(&hatch->pen, hatch->env->gfx, &style, view_rect(view), view->scale,
		      &hatch->problem) ||
	    !make_surface(hatch)) {
		settings_blame(hatch->env->settings, MODEL, &hatch->problem, "%s",
			       hatch->problem.text);
		hatch->failed = true;
	}
	if (hatch->mesh.data)
		fit_to_view(hatch);
	ask_for_mesh(hatch);
}

static bool hatch_event(void *self, const struct event *event)
{
	struct hatch *hatch = self;
	return turntable_event(&hatch->table, event);
}

/* How far outside a shape the pen may read, or be swayed by it, in pixels of the view. */
static int blur_margin(const struct hatch *hatch)
{
	return (int)ceilf(hatch->pen.reach + 1.5f * hatch->view.width / hatch->surface.width);
}

static void hatch_update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct hatch *hatch = self;
	if (hatch->next_model)
		receive_model(hatch);
	status->waiting = hatch->next_model != NULL;
	if (hatch->failed || !hatch->mesh.data) {
		status->state = hatch->failed ? LAYER_FAILED : LAYER_LOADING;
		status->problem = hatch->problem.text;
		return;
	}
	static const char *const PLAIN[] = {"fill", "hatch", NULL};
	static const char *const TRACED[] = {"fill", "hatch-traced", NULL};
	const struct pen_style *style = &hatch->pen.style;
	status->opaque = !style->cut_out;
	status->see_through = style->cut_out;
	status->shaders = style->traced ? TRACED : style->outline || style->cut_out ? NULL : PLAIN;
	status->one_coat = status->shaders != NULL;
	if (!tick->shown)
		hatch->table.moving = false;
	else if (turntable_advance(&hatch->table, tick->now))
		status->wake = tick->now;

	struct mesh_pose pose = pose_for(hatch, hatch->table.stance);
	// NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference costs one frame
	if (memcmp(&pose, &hatch->pose, sizeof pose) == 0)
		return;
	hatch->shape = hull_shape(&hatch->hull, &pose);
	struct rect bounds =
		rect_grow(rect_around(shape_bounds(&hatch->shape)), blur_margin(hatch));
	bounds = rect_intersect(bounds, view_rect(&hatch->view));
	struct rect moved = rect_union(hatch->bounds, bounds), view = view_rect(&hatch->view);
	bool floods = gfx_caps(hatch->env->gfx)->tiled && damage_floods(rect_area(moved), view);
	damage_add(&status->damage, floods ? view : moved);
	hatch->bounds = bounds;
	hatch->pose = pose;
	hatch->surface_stale = true;
}

/* The view in pieces. The pen costs several times what paper does, so it keeps to the model. */
struct pieces {
	struct rect inked[BANDS], paper[2 * BANDS + 2];
};

static struct pieces cut_view(const struct hatch *hatch, int margin)
{
	struct rect view = view_rect(&hatch->view);
	struct rect box = rect_intersect(rect_grow(hatch->bounds, margin), view);
	int under = box.y + box.height;
	struct pieces pieces = {
		.paper = {{0, 0, view.width, box.y}, {0, under, view.width, view.height - under}}};
	for (int i = 0; i < BANDS; i++) {
		int top = box.height * i / BANDS, bottom = box.height * (i + 1) / BANDS;
		struct rect band = {box.x, box.y + top, box.width, bottom - top};
		struct rect inked = shape_within(&hatch->shape, blur_margin(hatch) + margin, band);
		int left = rect_empty(inked) ? 0 : inked.x, right = left + inked.width;
		pieces.inked[i] = inked;
		pieces.paper[2 * i + 2] = (struct rect){0, band.y, left, band.height};
		pieces.paper[2 * i + 3] =
			(struct rect){right, band.y, view.width - right, band.height};
	}
	return pieces;
}

static void hatch_prepare(void *self, struct gfx *gfx)
{
	struct hatch *hatch = self;
	if (!hatch->surface_stale || hatch->failed)
		return;
	hatch->surface_stale = false;
	/* All of it: a tiled GPU would have to load a part. */
	gfx_target(gfx, &hatch->surface, view_box(&hatch->view));
	gfx_clear(gfx, (struct color){1, 0.5f, 0, 1}); /* bright, level and far away */
	gfx_use(gfx, hatch->surface_program, BLEND_NONE);
	mesh_draw(&hatch->mesh, gfx, &hatch->pose);
	if (!hatch->pen.style.traced)
		return;
	struct pieces pieces = cut_view(hatch, 0);
	pen_trace(&hatch->pen, gfx, &hatch->surface, &hatch->traced, pieces.inked, BANDS);
}

static void hatch_draw(const void *self, struct gfx *gfx, const struct texture *below)
{
	const struct hatch *hatch = self;
	(void)below;
	if (hatch->failed || !hatch->mesh.data)
		return;
	struct pieces pieces = cut_view(hatch, lens_reach(gfx));
	if (!hatch->pen.style.cut_out)
		pen_draw_blank(&hatch->pen, gfx, pieces.paper, G_N_ELEMENTS(pieces.paper));
	pen_draw(&hatch->pen, gfx, hatch->pen.style.traced ? &hatch->traced : &hatch->surface,
		 pieces.inked, BANDS);
}

static void hatch_describe(const void *self, json_t *status)
{
	const struct hatch *hatch = self;
	if (hatch->mesh.data)
		json_object_set_new(status, "triangles",
				    json_integer(hatch->mesh.data->index_count / 3));
}

const struct layer_type hatch_scene = {
	.name = "hatch",
	.summary = "A 3D model in cross-hatched pen, to spin, turn and zoom.",
	.params = params,
	.background = "#ffffff",
	.extensions = MODEL_EXTENSIONS,
	.file_key = "model",
	.demo = "0.5 down 0 0.62 0.52\n1.5 move 0 0.45 0.62\n2.3 move 0 0.40 0.50\n"
		"2.6 move 0 0.64 0.52\n2.6 up 0\n"
		"5.0 down 0 0.45 0.55\n5.0 down 1 0.55 0.45\n"
		"6.0 move 0 0.42 0.58\n6.0 move 1 0.58 0.42\n"
		"6.8 move 0 0.42 0.58\n6.8 move 1 0.58 0.42\n"
		"7.8 move 0 0.45 0.55\n7.8 move 1 0.55 0.45\n8.0 up 0\n8.0 up 1\n",
	.create = hatch_create,
	.destroy = hatch_destroy,
	.configure = hatch_configure,
	.event = hatch_event,
	.update = hatch_update,
	.prepare = hatch_prepare,
	.draw = hatch_draw,
	.describe = hatch_describe,
};
