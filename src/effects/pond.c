#include "effects/pond.h"

#include <glib.h>
#include <math.h>

#include "gfx/packed.h"

/* A speed of 5 is the fastest that cells of 5 pixels carry, and so on. */
#define PIXELS_PER_SPEED WAVES_MOST_SPEED
#define LIGHT_TIER_CELL 1.25f
/* In square pixels at 1080p, so that every grid loses the same waves. */
#define VISCOSITY 0.25f
/* Friction has this many time constants to do its work; then the rest is calmed by force, since
 * bytes would ring for ever. */
#define FRICTION_LIFE 6
enum { CALM_STEPS = 120 };
#define REDUCED_MOTION_FRICTION 0.05f
/* A grid's waves run a little ahead of their speed. */
#define FRONT_SPEED 1.03f
enum { FRONT_CELLS = 5 };

static float cell_size(const struct view *view, struct pond_cells cells, float speed)
{
	float wanted =
		cells.finest * (view->tier == TIER_FULL ? 1 : LIGHT_TIER_CELL) / view->detail;
	/* Faster waves get a coarser grid rather than more steps. Whole sizes keep a slider from
	 * changing the grid on every frame. */
	float cell = fmaxf(fminf(wanted, cells.coarsest), ceilf(speed)) * view->scale;
	return fmaxf(cell, fmaxf(view->width, view->height) / WAVES_MOST_CELLS);
}

static void fall_asleep(struct pond *pond)
{
	pond->region = (struct rect){0};
	pond->drops.count = 0;
	waves_flatten(&pond->waves);
}

void pond_configure(struct pond *pond, struct gfx *gfx, const struct view *view,
		    struct pond_cells cells, float speed, float damping)
{
	if (view->width != pond->view.width || view->height != pond->view.height)
		fall_asleep(pond);
	pond->view = view_rect(view);
	float cell = cell_size(view, cells, speed);
	pond->speed = speed * PIXELS_PER_SPEED * view->scale;
	pond->viscosity = VISCOSITY * powf(view->scale / cell, 2);
	pond->friction = fmaxf(1 - damping, view->reduce_motion ? REDUCED_MOTION_FRICTION : 0);
	pond->surface_stale = true;
	/* Software and fp16 GPUs are short of instructions, not of bytes. */
	pond->rough = view->tier != TIER_FULL && packed_is_worthwhile(gfx);

	pond->problem.text[0] = '\0';
	if (!waves_resize(&pond->waves, gfx, pond->view, cell, &pond->problem))
		return;
	struct texture_spec spec = {.width = pond->waves.state.width,
				    .height = pond->waves.state.height,
				    .smooth = true,
				    .target = true};
	if (spec.width != pond->surface.width || spec.height != pond->surface.height)
		texture_init(&pond->surface, gfx, &spec, &pond->problem);
}

void *pond_create(size_t size, const struct layer_env *env)
{
	struct pond *pond = g_malloc0(size);
	pond->env = env;
	return pond;
}

void pond_destroy(void *layer)
{
	struct pond *pond = layer;
	waves_finish(&pond->waves, pond->env->gfx);
	texture_finish(&pond->surface, pond->env->gfx);
	g_free(pond);
}

bool pond_event(void *layer, const struct event *event)
{
	fingers_note(&((struct pond *)layer)->fingers, event);
	return false;
}

static void advance(struct pond *pond)
{
	pond->step++;
	struct rect stirred = drops_add(&pond->drops, &pond->style, &pond->fingers, pond->step);
	bool asleep = rect_empty(pond->region);
	if (!rect_empty(stirred)) {
		struct box start = box_grow(box_of(stirred), FRONT_CELLS * pond->waves.cell);
		if (asleep) {
			pond->front = start;
			pond->drawn_step = pond->step - 1;
		}
		float right = fmaxf(pond->front.x + pond->front.width, start.x + start.width);
		float bottom = fmaxf(pond->front.y + pond->front.height, start.y + start.height);
		float left = fminf(pond->front.x, start.x), top = fminf(pond->front.y, start.y);
		pond->front = (struct box){left, top, right - left, bottom - top};
		pond->calm_from =
			pond->step + pond->style.life + lroundf(FRICTION_LIFE / pond->friction);
	} else if (asleep) {
		return;
	} else if (pond->step > pond->calm_from + CALM_STEPS) {
		fall_asleep(pond);
		return;
	}
	if (rect_area(pond->region) < rect_area(pond->view))
		pond->front = box_grow(pond->front, FRONT_SPEED * pond->speed);
	pond->region = rect_intersect(rect_around(pond->front), pond->view);
}

/* Smooth sampling spreads the surface's outermost cells a little past the region. */
static void damage_region(const struct pond *pond, struct rect region, struct damage *damage)
{
	if (!rect_empty(region))
		damage_add(damage, rect_grow(region, (int)ceilf(2 * pond->waves.cell)));
}

void pond_update(struct pond *pond, const struct tick *tick, struct layer_status *status)
{
	if (pond->problem.text[0]) {
		status->state = LAYER_FAILED;
		status->problem = pond->problem.text;
		fall_asleep(pond);
		return;
	}
	struct rect before = pond->region;
	int64_t first_step = pond->step;
	fingers_begin(&pond->fingers, tick->now);
	while (fingers_step(&pond->fingers))
		advance(pond);
	if (!tick->shown)
		fall_asleep(pond);

	status->hidden = rect_empty(pond->region);
	struct rect moved = rect_union(before, pond->region);
	status->everywhere = damage_floods(rect_area(moved), pond->view);
	if (pond->step != first_step || status->hidden)
		damage_region(pond, status->everywhere ? pond->view : moved, &status->damage);
	if (!status->hidden || fingers_waiting(&pond->fingers))
		status->wake = tick->now;
}

static void load_pair(const struct pond *pond, const struct layer_status *scene,
		      const struct layer_status *status, const char *shader)
{
	bool pairs = layer_pairs_with(scene, status);
	if (pairs || (scene->fickle && !status->needs_copy))
		lens_load(&pond->lens, pond->env->gfx, shader);
	if (!pairs && pond->rough && !status->blends && !status->small_below)
		packed_load_dither(pond->env->gfx, shader);
}

void pond_cover(struct pond *pond, const struct tick *tick, struct layer_status *status)
{
	pond->lens.self = pond;
	pond->lens.scale =
		(struct point){1 / pond->waves.space.width, 1 / pond->waves.space.height};
	status->reads_below = true;
	status->lens = &pond->lens;
	status->rough_below = pond->rough;

	const struct layer_status *scene = tick->scene;
	/* Uploads and fades leave a small GPU no time to draft all of a patchwork's pixels. */
	status->small_below = scene->patchwork;
	int64_t area = rect_area(pond->region);
	for (int i = 0; i < scene->damage.count; i++)
		area += rect_area(rect_intersect(scene->damage.rects[i], pond->view));
	if (scene->one_coat && !status->hidden && damage_floods(area, pond->view))
		damage_add_all(&status->damage);

	if (scene->state == LAYER_LOADING)
		return;
	lens_load(&pond->lens, pond->env->gfx, "copy");
	load_pair(pond, scene, status, "copy");
	for (const char *const *shader = scene->shaders; shader && *shader; shader++)
		load_pair(pond, scene, status, *shader);
	if (pond->rough)
		packed_load(pond->env->gfx, &pond->lens);
}

static void take_step(struct pond *pond, struct gfx *gfx, int64_t step)
{
	float calm = ease(2.0f * (float)(step - pond->calm_from) / CALM_STEPS);
	struct wave_physics physics = {
		.speed = pond->speed / pond->waves.cell,
		.friction = mixf(pond->friction, WAVES_MOST_FRICTION, calm),
		.viscosity = pond->viscosity,
		.spring = mixf(pond->spring, WAVES_MOST_SPRING, calm),
		.push = pond->push,
	};
	int vertices = drops_brush(&pond->drops, &pond->style, step, pond->brush);
	waves_step(&pond->waves, gfx, &physics, pond->region, pond->brush, vertices);
}

bool pond_prepare(struct pond *pond, struct gfx *gfx, const char *shader, const uint8_t level[4])
{
	if (rect_empty(pond->region) || (pond->drawn_step == pond->step && !pond->surface_stale))
		return false;
	if (pond->surface_stale || pond->waves.stale) {
		waves_fill(&pond->waves, gfx, &pond->surface, level);
		pond->surface_stale = false;
	}
	waves_begin(&pond->waves, gfx);
	while (pond->drawn_step < pond->step)
		take_step(pond, gfx, ++pond->drawn_step);
	waves_use(&pond->waves, gfx, shader, &pond->surface, pond->region);
	return true;
}

void pond_shade(const struct pond *pond, struct gfx *gfx)
{
	gfx_quad(gfx, pond->waves.space, BOX_UNIT);
}

struct box pond_uv(const struct pond *pond, struct box place)
{
	struct box space = pond->waves.space;
	return (struct box){place.x / space.width, place.y / space.height,
			    place.width / space.width, place.height / space.height};
}
