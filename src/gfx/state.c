#include "gfx/state.h"

#include <math.h>
#include <string.h>

/* Of Mesa's v3d, which past this many loads and stores every tile between them. */
enum { MOST_SCISSORS = 16 };

bool destination_unscissored(const struct destination *to)
{
	return to->scissor.width == to->width && to->scissor.height == to->height;
}

/* The drawing coordinates of a pixel's corner. */
static struct point from_pixels(const struct destination *to, int pixel_x, int pixel_y)
{
	const float *x = to->to_pixels[0], *y = to->to_pixels[1];
	float across = pixel_x - x[2], down = pixel_y - y[2], area = x[0] * y[1] - x[1] * y[0];
	return (struct point){(y[1] * across - x[1] * down) / area,
			      (x[0] * down - y[0] * across) / area};
}

static struct rect rect_between(struct point a, struct point b)
{
	return rect_around(
		(struct box){fminf(a.x, b.x), fminf(a.y, b.y), fabsf(a.x - b.x), fabsf(a.y - b.y)});
}

void destination_set_scissor(struct gfx *gfx, struct rect pixels)
{
	struct destination *to = &gfx->to;
	pixels = rect_intersect(pixels, (struct rect){0, 0, to->width, to->height});
	if (to->touched && rect_equal(pixels, to->scissor))
		return;
	if (to->touched && gfx->one_box_tiler)
		glFlush();
	to->touched = false;
	to->scissor = pixels;
	to->clip = rect_between(from_pixels(to, pixels.x, pixels.y),
				from_pixels(to, pixels.x + pixels.width, pixels.y + pixels.height));
	destination_apply_scissor(to);
}

void destination_apply_scissor(const struct destination *to)
{
	if (destination_unscissored(to)) {
		glDisable(GL_SCISSOR_TEST);
	} else {
		glEnable(GL_SCISSOR_TEST);
		glScissor(to->scissor.x, to->scissor.y, to->scissor.width, to->scissor.height);
	}
}

void destination_note_draw(struct gfx *gfx)
{
	struct destination *to = &gfx->to;
	if (destination_unscissored(to))
		gfx->scissors_used = -1;
	if (gfx->scissors_used < 0 ||
	    (gfx->scissors_used > 0 && rect_equal(to->scissor, gfx->last_scissor)))
		return;
	gfx->last_scissor = to->scissor;
	if (++gfx->scissors_used <= MOST_SCISSORS)
		return;
	glFlush();
	gfx->scissors_used = 1;
	to->touched = false;
}

void destination_set(struct gfx *gfx, struct destination to)
{
	if (gfx->to.touched && gfx->one_box_tiler)
		glFlush();
	gfx->to = to;
	gfx->scissors_used = 0;
	gfx->place_serial++;
	glBindFramebuffer(GL_FRAMEBUFFER, to.framebuffer);
	glViewport(0, 0, gfx->only_counting ? 1 : to.width, gfx->only_counting ? 1 : to.height);
	destination_set_scissor(gfx, (struct rect){0, 0, to.width, to.height});
}

struct rect destination_rect(const struct destination *to, struct rect rect)
{
	struct point far = {rect.x + rect.width, rect.y + rect.height};
	return rect_between(destination_pixel(to, (struct point){rect.x, rect.y}),
			    destination_pixel(to, far));
}

void attributes_point_at(struct gfx *gfx, const struct vertex *vertices, int count)
{
	bool few = count <= (int)G_N_ELEMENTS(gfx->few_vertices);
	if (few)
		vertices = memcpy(gfx->few_vertices, vertices, count * sizeof *vertices);
	if (few && gfx->points_at_few)
		return;
	gfx->points_at_few = few;
	glBindBuffer(GL_ARRAY_BUFFER, 0);
	glVertexAttribPointer(ATTRIBUTE_POSITION, 2, GL_FLOAT, false, sizeof *vertices,
			      &vertices->at);
	glVertexAttribPointer(ATTRIBUTE_UV, 2, GL_FLOAT, false, sizeof *vertices, &vertices->uv);
	glVertexAttribPointer(ATTRIBUTE_DATA, 4, GL_FLOAT, false, sizeof *vertices, vertices->data);
	for (int attribute = ATTRIBUTE_POSITION; attribute <= ATTRIBUTE_DATA; attribute++)
		glEnableVertexAttribArray(attribute);
}
