#include "effects/waves.h"

#include <math.h>

#include "gfx/context.h"

static const uint8_t LEVEL[4] = {128, 0, 128, 0};

bool waves_resize(struct waves *waves, struct gfx *gfx, struct rect view, float cell,
		  struct error *error)
{
	const struct texture_spec spec = {.width = (int)ceilf(view.width / cell - 0.001f),
					  .height = (int)ceilf(view.height / cell - 0.001f),
					  .target = true};
	if (waves->state.id && cell == waves->cell && spec.width == waves->state.width &&
	    spec.height == waves->state.height)
		return true;

	program_get(gfx, "wave-brush");
	program_get(gfx, "wave-step");
	program_foresee(gfx, "wave-resample");
	if (!waves->state.id)
		waves->stale = true;
	if (!waves->stale && !waves->outgoing.id) {
		waves->outgoing = waves->state;
		waves->outgoing_space = waves->space;
		waves->state = (struct texture){0};
	}
	waves->cell = cell;
	waves->space = (struct box){0, 0, spec.width * cell, spec.height * cell};
	if (texture_init(&waves->state, gfx, &spec, error) &&
	    texture_init(&waves->spare, gfx, &spec, error) &&
	    texture_init(&waves->brush, gfx, &spec, error))
		return true;
	waves_finish(waves, gfx);
	return false;
}

void waves_finish(struct waves *waves, struct gfx *gfx)
{
	texture_finish(&waves->state, gfx);
	texture_finish(&waves->spare, gfx);
	texture_finish(&waves->brush, gfx);
	texture_finish(&waves->outgoing, gfx);
	*waves = (struct waves){0};
}

void waves_flatten(struct waves *waves)
{
	waves->stale = true;
}

void waves_fill(const struct waves *waves, struct gfx *gfx, const struct texture *target,
		const uint8_t bytes[4])
{
	gfx_target(gfx, target, waves->space);
	gfx_discard(gfx);
	gfx_use(gfx, program_get(gfx, "fill"), BLEND_NONE);
	gfx_set4(gfx, "u_color", bytes[0] / 255.0f, bytes[1] / 255.0f, bytes[2] / 255.0f,
		 bytes[3] / 255.0f);
	gfx_quad(gfx, waves->space, BOX_UNIT);
}

static void carry_over(const struct waves *waves, struct gfx *gfx)
{
	const struct texture *old = &waves->outgoing;
	struct box uv = {0, 0, waves->space.width / waves->outgoing_space.width,
			 waves->space.height / waves->outgoing_space.height};
	gfx_target(gfx, &waves->state, waves->space);
	gfx_use(gfx, program_get(gfx, "wave-resample"), BLEND_NONE);
	gfx_bind(gfx, "u_state", old);
	gfx_set2(gfx, "u_cell", 1.0f / old->width, 1.0f / old->height);
	gfx_quad2(gfx, waves->space, uv,
		  (struct box){-0.5f, -0.5f, uv.width * old->width, uv.height * old->height});
}

void waves_begin(struct waves *waves, struct gfx *gfx)
{
	if (!waves->stale && !waves->outgoing.id)
		return;
	waves_fill(waves, gfx, &waves->spare, LEVEL);
	if (waves->stale)
		waves_fill(waves, gfx, &waves->state, LEVEL);
	else
		carry_over(waves, gfx);
	texture_finish(&waves->outgoing, gfx);
	waves->stale = false;
}

static void aim(const struct waves *waves, struct gfx *gfx, const struct texture *target,
		struct rect region)
{
	struct rect cells =
		rect_around((struct box){region.x / waves->cell, region.y / waves->cell,
					 region.width / waves->cell, region.height / waves->cell});
	gfx_target(gfx, target, waves->space);
	gfx_scissor(gfx, rect_intersect(cells, (struct rect){0, 0, target->width, target->height}));
	gfx_discard(gfx);
}

void waves_use(const struct waves *waves, struct gfx *gfx, const char *shader,
	       const struct texture *target, struct rect region)
{
	aim(waves, gfx, target, region);
	gfx_use(gfx, program_get(gfx, shader), BLEND_NONE);
	gfx_bind(gfx, "u_state", &waves->state);
	gfx_set2(gfx, "u_cell", 1.0f / waves->state.width, 1.0f / waves->state.height);
}

void waves_step(struct waves *waves, struct gfx *gfx, const struct wave_physics *physics,
		struct rect region, const struct vertex *brush, int vertices)
{
	gfx_target(gfx, &waves->brush, waves->space);
	gfx_clear(gfx, (struct color){0});
	if (vertices > 0) {
		gfx_use(gfx, program_get(gfx, "wave-brush"), BLEND_ADD);
		gfx_triangles(gfx, brush, vertices);
	}

	float tension = physics->speed * physics->speed;
	waves_use(waves, gfx, "wave-step", &waves->spare, region);
	gfx_bind(gfx, "u_brush", &waves->brush);
	gfx_set2(gfx, "u_spread", tension, physics->viscosity);
	gfx_set2(gfx, "u_restore", physics->spring, physics->friction);
	gfx_set1(gfx, "u_push", physics->push);
	gfx_quad(gfx, waves->space, BOX_UNIT);

	struct texture stepped = waves->spare;
	waves->spare = waves->state;
	waves->state = stepped;
}

void waves_dab(struct vertex *vertices, struct point at, float radius, float weight)
{
	for (int i = 0; i < DAB_VERTICES; i++) {
		struct point uv = box_vertex((struct box){-1, -1, 2, 2}, i);
		vertices[i] = (struct vertex){{at.x + uv.x * radius, at.y + uv.y * radius},
					      uv,
					      {fmaxf(weight, 0), fmaxf(-weight, 0)}};
	}
}
