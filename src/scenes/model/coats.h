/* Draws a model's materials, each with the cheapest shader that will do. */
#pragma once

#include "gfx/mesh.h"
#include "media/model.h"

enum lighting { LIGHTING_AUTO, LIGHTING_ALL, LIGHTING_NONE, LIGHTING_PEN };

/* Zeroed means none. */
struct coats {
	struct texture white, satin; /* for a map that is not there, and a finish that is lost */
	int count, solid_count;
	bool in_pen;
	float pen_gain; /* takes the model's palest colours to paper */
	struct coat {   /* those that are blended come last */
		uint32_t index;
		const struct look_material *material;
		struct texture *found[MAP_COUNT]; /* or NULL */
		struct program *program;
		bool shows_back;
	} coats[MESH_MAX_MATERIALS];
};

/* Replaces what `coats` held. The model must outlive its use. */
bool coats_init(struct coats *coats, struct gfx *gfx, const struct model *model,
		enum lighting lighting, struct error *error);
void coats_finish(struct coats *coats, struct gfx *gfx);
/* For update(), until it returns true: has every shader compiled as it will be used. */
bool coats_warm(const struct coats *coats, struct gfx *gfx);
/* As mesh_draw(). */
void coats_draw(struct coats *coats, struct gfx *gfx, const struct mesh *mesh,
		const struct mesh_pose *pose);
