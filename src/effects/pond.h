/* Water under the fingers, as the ripple and the fluid share it: it wakes at a touch, spreads no
 * faster than its waves, and goes back to sleep. Each effect shades the surface in its own way. */
#pragma once

#include "effects/drops.h"
#include "layer/layer.h"

#define POND_PARAM_STRENGTH(initial) \
	{ \
		"strength", PARAM_NUMBER, initial, "How hard a finger stirs the water.", \
			PARAM_PANEL, 1, 15 \
	}
#define POND_PARAM_SPEED(initial) \
	{ \
		"speed", PARAM_NUMBER, initial, \
			"How fast waves travel: at 5 they cross the screen's shorter side in 5.4 seconds.", \
			PARAM_PANEL, 1, 15 \
	}
#define POND_PARAM_DAMPING(initial) \
	{ \
		"damping", PARAM_NUMBER, initial, \
			"The share of a wave's energy that is left after a sixtieth of a second.", \
			PARAM_LIVE, 0.9, 0.998, .label = "How long waves last" \
	}

struct pond {
	const struct layer_env *env;
	struct waves waves;
	struct texture surface; /* the effect's reading of the waves, grid-sized and smooth */
	struct rect region;     /* outside which the water is level; empty while it sleeps */

	/* The effect sets these after pond_configure(). */
	struct drop_style style;
	float push, spring;
	struct lens lens; /* all but its scale and its self */

	bool rough;  /* its lens may be shown a picture in fewer bits */
	float speed; /* view pixels a step */
	float friction, viscosity;
	struct rect view;
	struct box front; /* how far the waves can have come */
	struct fingers fingers;
	struct drops drops;
	int64_t step, drawn_step, calm_from;
	bool surface_stale;
	struct error problem;
	struct vertex brush[MOST_DROPS * DAB_VERTICES];
};

/* In pixels at 1080p: for the full tier, and the most that still carries the effect's waves. */
struct pond_cells {
	float finest, coarsest;
};

/* A layer's `size` bytes, zeroed but for the pond with which they begin. The two functions after
 * it can then serve as the layer's own. */
void *pond_create(size_t size, const struct layer_env *env);
void pond_destroy(void *layer);
bool pond_event(void *layer, const struct event *event);

void pond_configure(struct pond *pond, struct gfx *gfx, const struct view *view,
		    struct pond_cells cells, float speed, float damping);
void pond_update(struct pond *pond, const struct tick *tick, struct layer_status *status);
/* After it, if the water lies over the scene: has the scene seen through the lens. */
void pond_cover(struct pond *pond, const struct tick *tick, struct layer_status *status);
/* For prepare(): takes the steps that are due. If the surface needs drawing again, begins that
 * with `shader`, and returns true: set its uniforms, then call pond_shade(). `level` is what the
 * shader makes of level water. */
bool pond_prepare(struct pond *pond, struct gfx *gfx, const char *shader, const uint8_t level[4]);
void pond_shade(const struct pond *pond, struct gfx *gfx);
/* The part of the surface that lies under `place`. */
struct box pond_uv(const struct pond *pond, struct box place);
