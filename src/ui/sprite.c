#include "ui/sprite.h"

#include <math.h>

#include "base/log.h"
#include "process/worker.h"

/* The shadow is this many ever wider, faint outlines. */
enum { SHADOW_STEPS = 4 };

struct sprite_drawing {
	const struct layer_env *env; /* NULL once the sprite has gone */
	const struct sprite_shape *shape;
	float unit;
	cairo_surface_t *surface;
	bool done;
};

struct rect sprite_bounds(const struct sprite_shape *shape, float unit, struct point at)
{
	struct box box = box_grow(shape->extent, (SHADOW_STEPS + 1) * shape->line_width);
	struct rect bounds = rect_around(
		(struct box){box.x * unit, box.y * unit, box.width * unit, box.height * unit});

	bounds.x += lroundf(at.x);
	bounds.y += lroundf(at.y);
	return bounds;
}

/* Only greys, so cairo's order of channels is as good as GL's. */
static void paint(cairo_t *cairo, const struct sprite_shape *shape)
{
	cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
	cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
	shape->outline(cairo);
	for (int i = SHADOW_STEPS; i >= 0; i--) {
		cairo_set_source_rgba(cairo, 0.07, 0.07, 0.07, i ? 0.04 : 1);
		cairo_set_line_width(cairo, 2 * (i + 1) * shape->line_width);
		cairo_stroke_preserve(cairo);
	}
	cairo_set_source_rgb(cairo, 1, 1, 1);
	cairo_fill(cairo);
	if (shape->details) {
		shape->details(cairo);
		cairo_set_source_rgb(cairo, 0.07, 0.07, 0.07);
		cairo_set_line_width(cairo, shape->line_width);
		cairo_stroke(cairo);
	}
}

static void rasterise(void *data)
{
	struct sprite_drawing *drawing = data;
	struct rect bounds = sprite_bounds(drawing->shape, drawing->unit, (struct point){0});

	drawing->surface =
		cairo_image_surface_create(CAIRO_FORMAT_ARGB32, bounds.width, bounds.height);

	cairo_t *cairo = cairo_create(drawing->surface);

	cairo_translate(cairo, -bounds.x, -bounds.y);
	cairo_scale(cairo, drawing->unit, drawing->unit);
	paint(cairo, drawing->shape);
	cairo_destroy(cairo);
	cairo_surface_flush(drawing->surface);
}

static void drawing_destroy(struct sprite_drawing *drawing)
{
	cairo_surface_destroy(drawing->surface);
	g_free(drawing);
}

static void after_rasterising(void *data)
{
	struct sprite_drawing *drawing = data;

	drawing->done = true;
	if (drawing->env)
		drawing->env->calls->wake(drawing->env->host);
	else
		drawing_destroy(drawing);
}

void sprite_finish(struct sprite *sprite, struct gfx *gfx)
{
	texture_finish(&sprite->texture, gfx);
	if (sprite->drawing && sprite->drawing->done)
		drawing_destroy(sprite->drawing);
	else if (sprite->drawing)
		sprite->drawing->env = NULL;
}

void sprite_await(const struct sprite *sprite, struct rect place, struct layer_status *status)
{
	if (sprite->drawing && sprite->drawing->done)
		damage_add(&status->damage, place);
	else
		status->waiting |= sprite->width != place.width || sprite->drawing;
}

static void upload(struct sprite *sprite, struct gfx *gfx, cairo_surface_t *surface)
{
	struct texture_spec spec = {cairo_image_surface_get_width(surface),
				    cairo_image_surface_get_height(surface), TEXTURE_RGBA,
				    .pixels = cairo_image_surface_get_data(surface)};
	struct error error;

	if (!texture_init(&sprite->texture, gfx, &spec, &error))
		log_problem("cannot show a pointer: %s", error.text);
}

void sprite_prepare(struct sprite *sprite, const struct layer_env *env,
		    const struct sprite_shape *shape, float unit)
{
	int width = sprite_bounds(shape, unit, (struct point){0}).width;

	if (sprite->drawing && sprite->drawing->done) {
		upload(sprite, env->gfx, sprite->drawing->surface);
		g_clear_pointer(&sprite->drawing, drawing_destroy);
	}
	if (sprite->drawing || sprite->width == width)
		return;
	sprite->width = width;
	sprite->drawing =
		g_memdup2(&(struct sprite_drawing){env, shape, unit}, sizeof *sprite->drawing);
	worker_run(env->worker, rasterise, after_rasterising, sprite->drawing);
}
