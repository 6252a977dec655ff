/* What the scenes of a 3D model share: its keys, its loading for each tier, its framing, and its
 * place on the turntable. */
#pragma once

#include "layer/layer.h"
#include "media/model.h"
#include "scenes/stand/hull.h"
#include "scenes/stand/turntable.h"

/* The first keys of such a scene. */
enum { STAND_MODEL, STAND_UP, STAND_SPIN, STAND_KEYS };

#define PARAM_STAND_UP \
	{ \
		"up", PARAM_CHOICE, "auto", \
			"The axis of the file that points up; auto is z for STL and y for the rest.", \
			PARAM_LIVE, .choices = PARAM_CHOICES("auto", "y", "z"), \
				    .label = "Upright axis" \
	}
#define PARAM_STAND_SPIN \
	{ \
		"spin", PARAM_NUMBER, "30", "Degrees a second that the model turns by itself.", \
			PARAM_PANEL, -360, 360, .label = "Spin" \
	}

#define STAND_DEMO \
	"0.5 down 0 0.62 0.52\n1.5 move 0 0.45 0.62\n2.3 move 0 0.40 0.50\n" \
	"2.6 move 0 0.64 0.52\n2.6 up 0\n" \
	"5.0 down 0 0.45 0.55\n5.0 down 1 0.55 0.45\n" \
	"6.0 move 0 0.42 0.58\n6.0 move 1 0.58 0.42\n" \
	"6.8 move 0 0.42 0.58\n6.8 move 1 0.58 0.42\n" \
	"7.8 move 0 0.45 0.55\n7.8 move 1 0.55 0.45\n8.0 up 0\n8.0 up 1\n"

struct stand {
	const struct layer_env *env;
	struct view view;
	bool round; /* the same from every side, so never turned */
	bool failed;
	struct error problem;

	struct model *model, *next_model;
	int most_triangles;
	struct mesh mesh;
	struct hull hull;

	struct turntable table;
	struct point reach; /* from its middle, through a whole turn, at a focal length of 1 */
	float focal_length; /* to suit the whole view */
	float headroom;     /* the rows, from the top, in which it is framed */
	bool gliding;       /* to another headroom */
	int64_t seen_at, stepped;
	struct mesh_pose pose;
	struct shape shape; /* holds the model in that pose */
	struct rect bounds; /* as last given to stand_damage() */
};

void stand_init(struct stand *stand, const struct layer_env *env);
void stand_finish(struct stand *stand);
/* Returns whether this tier needs another mesh, by one of the next two. */
bool stand_configure(struct stand *stand, const struct view *view);
/* The file that its key names. */
void stand_load(struct stand *stand, struct model_colors colors);
/* `data` must outlive its use. */
void stand_place(struct stand *stand, const struct mesh_data *data);
/* Gives `target` this size and filter, or fails the scene. */
bool stand_size_target(struct stand *stand, struct texture *target, struct texture_spec spec);
void stand_fail(struct stand *stand, const char *cause);
bool stand_z_is_up(const struct stand *stand);

/* For update(), in this order. Returns whether a model has just arrived. */
bool stand_receive(struct stand *stand);
/* If not, `status` says why. */
bool stand_is_ready(const struct stand *stand, struct layer_status *status);
/* Returns whether the pose and the shape have changed... */
bool stand_turn(struct stand *stand, const struct tick *tick, struct layer_status *status);
/* ...and then this is told where all of it will be drawn. */
void stand_damage(struct stand *stand, struct rect bounds, struct layer_status *status);

void stand_describe(const struct stand *stand, json_t *status);
GVariant *stand_bookmark(const struct stand *stand);
void stand_resume(struct stand *stand, GVariant *bookmark);
