#include "scenes/stand/stand.h"

#include <cglm/cglm.h>

enum { UP_AUTO, UP_Y, UP_Z };
enum { FULL_TRIANGLES = 100000, LIGHT_TRIANGLES = 24000 };

#define FIELD_OF_VIEW (GLM_PIf / 4) /* across the shorter side */
#define MOST_ENLARGEMENT 1.3f       /* of a model that leaves much of its sphere empty */
#define GLIDE_LAG 0.12f             /* seconds */

static const struct stance first_stance = {.yaw = -0.35f, .pitch = 0.3f, .zoom = 1};

void stand_init(struct stand *stand, const struct layer_env *env)
{
	stand->env = env;
	turntable_init(&stand->table, first_stance, 0);
}

void stand_finish(struct stand *stand)
{
	mesh_finish(&stand->mesh, stand->env->gfx);
	model_release(stand->model);
	model_release(stand->next_model);
}

bool stand_z_is_up(const struct stand *stand)
{
	double up = stand->env->settings->values[STAND_UP].number;
	return stand->model && (up == UP_Z || (up == UP_AUTO && model_z_is_up(stand->model)));
}

/* As large as keeps the margin of a sphere through a whole turn, in so many rows. */
static float focal_length_for(const struct stand *stand, float height)
{
	float width = stand->view.width, plain = 0.5f / tanf(FIELD_OF_VIEW / 2);
	float filled = fmaxf(stand->reach.x / width, stand->reach.y / height);
	return plain *
	       fminf(MOST_ENLARGEMENT * fminf(width, height), hull_sphere_radius() / filled);
}

static struct mesh_pose pose_for(const struct stand *stand, struct stance stance)
{
	mat4 turn = GLM_MAT4_IDENTITY_INIT;
	if (!stand->round) {
		glm_rotate_x(turn, stance.pitch, turn);
		glm_rotate_y(turn, stance.yaw, turn);
	}
	if (stand_z_is_up(stand))
		glm_rotate_x(turn, -GLM_PI_2f, turn);
	struct mesh_pose pose = {.middle = {stand->view.width / 2.0f, stand->headroom / 2},
				 .focal_length =
					 focal_length_for(stand, stand->headroom) * stance.zoom};
	glm_mat4_pick3(turn, pose.turn);
	return pose;
}

static void fit_to_view(struct stand *stand)
{
	struct point reach = {0, 0};
	for (int degrees = 0; degrees < 360; degrees += 15) {
		struct mesh_pose pose =
			pose_for(stand, (struct stance){glm_rad(degrees), first_stance.pitch, 1});
		pose.middle = (struct point){0, 0};
		pose.focal_length = 1;
		struct shape shape = hull_shape(&stand->hull, &pose);
		struct box box = shape_bounds(&shape);
		reach.x = fmaxf(reach.x, fmaxf(-box.x, box.x + box.width));
		reach.y = fmaxf(reach.y, fmaxf(-box.y, box.y + box.height));
	}
	stand->reach = reach;
	stand->focal_length = focal_length_for(stand, stand->view.height);
	stand->pose = (struct mesh_pose){0};
}

void stand_place(struct stand *stand, const struct mesh_data *data)
{
	mesh_init(&stand->mesh, stand->env->gfx, data);
	hull_init(&stand->hull, data);
	fit_to_view(stand);
}

bool stand_configure(struct stand *stand, const struct view *view)
{
	bool first = stand->view.width == 0, still = view->reduce_motion || stand->round;
	float spin = still ? 0 : glm_rad(stand->env->settings->values[STAND_SPIN].number);
	if (view->height != stand->view.height)
		stand->seen_at = NEVER;
	stand->view = *view;
	if (first)
		turntable_init(&stand->table, stand->table.stance, spin);
	stand->table.spin = spin;
	stand->table.per_pixel = GLM_PIf / MIN(view->width, view->height);
	if (stand->mesh.data)
		fit_to_view(stand);
	int before = stand->most_triangles;
	stand->most_triangles = view->tier == TIER_FULL ? FULL_TRIANGLES : LIGHT_TRIANGLES;
	return stand->most_triangles != before;
}

void stand_load(struct stand *stand, struct model_colors colors)
{
	const struct layer_env *env = stand->env;
	model_release(stand->next_model);
	stand->next_model =
		model_request(env->media, env->folder, env->settings->values[STAND_MODEL].path,
			      stand->most_triangles, colors);
}

void stand_fail(struct stand *stand, const char *cause)
{
	settings_blame(stand->env->settings, STAND_MODEL, &stand->problem, "%s", cause);
	stand->failed = true;
}

bool stand_size_target(struct stand *stand, struct texture *target, struct texture_spec spec)
{
	struct error error;
	spec.width = MAX(spec.width, 1);
	spec.height = MAX(spec.height, 1);
	spec.target = true;
	if (spec.width == target->width && spec.height == target->height)
		texture_set_smooth(target, spec.smooth);
	else if (!texture_init(target, stand->env->gfx, &spec, &error))
		stand_fail(stand, error.text);
	return target->id;
}

static void pass_on_warnings(const struct stand *stand)
{
	const struct layer_env *env = stand->env;
	g_autoptr(GPtrArray) warnings = model_list_warnings(stand->model);
	for (unsigned i = 0; i < warnings->len; i++) {
		struct error warning;
		settings_blame(env->settings, STAND_MODEL, &warning, "%s",
			       (char *)warnings->pdata[i]);
		env->calls->warn(env->host, warning.text);
	}
}

/* The model before stays up until the next, for another tier, is ready; and if that fails. */
bool stand_receive(struct stand *stand)
{
	struct model *next = stand->next_model;
	if (next && model_problem(next)) {
		if (!stand->model)
			stand_fail(stand, model_problem(next));
		model_release(g_steal_pointer(&stand->next_model));
		return false;
	}
	if (!next || !model_mesh(next))
		return false;
	struct model *before = stand->model;
	stand->model = g_steal_pointer(&stand->next_model);
	stand_place(stand, model_mesh(next));
	model_release(before);
	pass_on_warnings(stand);
	return true;
}

bool stand_is_ready(const struct stand *stand, struct layer_status *status)
{
	status->waiting = stand->next_model != NULL;
	if (!stand->failed && stand->mesh.data)
		return true;
	status->state = stand->failed ? LAYER_FAILED : LAYER_LOADING;
	status->problem = stand->problem.text;
	return false;
}

/* It stands above a caption along the bottom, and once it is seen glides there if that changes. */
static void keep_clear(struct stand *stand, const struct tick *tick, struct layer_status *status)
{
	const struct view *view = &stand->view;
	bool below = tick->covered.width > 0 && tick->covered.y >= view->height / 2.0f;
	float wanted = below ? fminf(tick->covered.y, view->height) : view->height;
	float seconds = stand->gliding ? clock_seconds(tick->now - stand->stepped) : 0;
	stand->seen_at = tick->shown ? MIN(stand->seen_at, tick->now) : NEVER;
	stand->stepped = tick->now;
	stand->headroom = mixf(wanted, stand->headroom, expf(-seconds / GLIDE_LAG));
	stand->gliding = stand->seen_at < tick->now && !view->reduce_motion &&
			 fabsf(stand->headroom - wanted) > 0.5f;
	if (stand->gliding)
		status->wake = tick->now;
	else
		stand->headroom = wanted;
}

bool stand_turn(struct stand *stand, const struct tick *tick, struct layer_status *status)
{
	if (!tick->shown)
		stand->table.moving = false;
	else if (turntable_advance(&stand->table, tick->now))
		status->wake = tick->now;
	keep_clear(stand, tick, status);

	struct mesh_pose pose = pose_for(stand, stand->table.stance);
	// NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference costs one frame
	if (memcmp(&pose, &stand->pose, sizeof pose) == 0)
		return false;
	stand->pose = pose;
	stand->shape = hull_shape(&stand->hull, &pose);
	return true;
}

void stand_damage(struct stand *stand, struct rect bounds, struct layer_status *status)
{
	struct rect view = view_rect(&stand->view);
	bounds = rect_intersect(bounds, view);
	struct rect moved = rect_union(stand->bounds, bounds);
	bool floods = gfx_caps(stand->env->gfx)->tiled && damage_floods(rect_area(moved), view);
	damage_add(&status->damage, floods ? view : moved);
	stand->bounds = bounds;
}

void stand_describe(const struct stand *stand, json_t *status)
{
	if (stand->mesh.data)
		json_object_set_new(status, "triangles",
				    json_integer(stand->mesh.data->index_count / 3));
}

GVariant *stand_bookmark(const struct stand *stand)
{
	struct stance stance = stand->table.stance;
	return g_variant_new("(ddd)", stance.yaw, stance.pitch, stand->table.wanted_zoom);
}

void stand_resume(struct stand *stand, GVariant *bookmark)
{
	double yaw, pitch, zoom;
	g_variant_get(bookmark, "(ddd)", &yaw, &pitch, &zoom);
	stand->table.stance = (struct stance){(float)yaw, (float)pitch, (float)zoom};
	stand->table.wanted_zoom = (float)zoom;
}
