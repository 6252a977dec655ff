#include "programs/vitrine-model/shadow.h"

#include <glib.h>
#include <math.h>

#include "base/geometry.h"

enum { SIDE = LOOK_SHADOW_SIDE, CELLS = SIDE * SIDE };

#define MARGIN 0.25f /* beyond the model, whose radius is 1 */

/* Whatever is lower than `height` casts a shadow of this softness and strength. */
static const struct layer {
	float height, blur, strength;
} layers[] = {{0.04f, 0.025f, 0.7f}, {0.3f, 0.07f, 0.45f}, {2, 0.14f, 0.35f}};

struct corner {
	float x, y, height; /* the first two in cells */
};

static float twice_area(struct corner a, struct corner b, float x, float y)
{
	return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

static void lower(float *heights, int x, int y, float height)
{
	heights[y * SIDE + x] = fminf(heights[y * SIDE + x], height);
}

static void lower_to_triangle(float *heights, struct corner a, struct corner b, struct corner c)
{
	float whole = twice_area(a, b, c.x, c.y);
	int left = (int)fminf(a.x, fminf(b.x, c.x)), right = (int)fmaxf(a.x, fmaxf(b.x, c.x));
	int top = (int)fminf(a.y, fminf(b.y, c.y)), bottom = (int)fmaxf(a.y, fmaxf(b.y, c.y));
	lower(heights, (int)a.x, (int)a.y, a.height); /* a thin leg may miss every cell's middle */
	for (int y = top; whole != 0 && y <= bottom; y++) {
		for (int x = left; x <= right; x++) {
			float of_a = twice_area(b, c, x + 0.5f, y + 0.5f) / whole;
			float of_b = twice_area(c, a, x + 0.5f, y + 0.5f) / whole,
			      of_c = 1 - of_a - of_b;
			if (of_a >= 0 && of_b >= 0 && of_c >= 0)
				lower(heights, x, y,
				      of_a * a.height + of_b * b.height + of_c * c.height);
		}
	}
}

/* Along the rows, which it turns into columns. */
static void blur(const float *from, float *to, float sigma)
{
	float weights[SIDE], sum = -1;
	for (int i = 0; i < SIDE; i++)
		sum += 2 * (weights[i] = expf(-0.5f * i * i / (sigma * sigma)));
	for (int i = 0; i < CELLS; i++) {
		float blurred = 0;
		for (int x = 0; x < SIDE; x++)
			blurred += from[i / SIDE * SIDE + x] * weights[abs(x - i % SIDE)];
		to[i % SIDE * SIDE + i / SIDE] = blurred / sum;
	}
}

static void find_heights(struct look_shadow *shadow, const struct surface *surface, int up,
			 float *heights)
{
	float radius = 0;
	shadow->floor = 1;
	for (size_t i = 0; i < surface->vertex_count; i++) {
		const float *at = surface->vertices[i].at;
		shadow->floor = fminf(shadow->floor, at[up]);
		radius = fmaxf(radius, hypotf(at[0], at[3 - up]));
	}
	shadow->reach = radius + MARGIN;
	for (int i = 0; i < CELLS; i++)
		heights[i] = INFINITY;
	for (size_t i = 0; i < surface->index_count; i += 3) {
		struct corner corners[3];
		for (int j = 0; j < 3; j++) {
			const float *at = surface->vertices[surface->indices[i + j]].at;
			corners[j] = (struct corner){(at[0] / shadow->reach + 1) * SIDE / 2,
						     (at[3 - up] / shadow->reach + 1) * SIDE / 2,
						     at[up] - shadow->floor};
		}
		lower_to_triangle(heights, corners[0], corners[1], corners[2]);
	}
}

void shadow_cast(struct look_shadow *shadow, const struct surface *surface, int up)
{
	float heights[CELLS], light[CELLS], cover[CELLS], turned[CELLS];
	find_heights(shadow, surface, up, heights);
	for (int i = 0; i < CELLS; i++)
		light[i] = 1;
	for (const struct layer *layer = layers; layer < layers + G_N_ELEMENTS(layers); layer++) {
		float sigma = layer->blur / shadow->reach * SIDE / 2;
		for (int i = 0; i < CELLS; i++)
			cover[i] = clampf(2 - 2 * heights[i] / layer->height, 0, 1);
		blur(cover, turned, sigma);
		blur(turned, cover, sigma);
		for (int i = 0; i < CELLS; i++)
			light[i] *= 1 - layer->strength * cover[i];
	}
	for (int y = 0; y < SIDE; y++) {
		for (int x = 0; x < SIDE; x++) {
			/* It is drawn on a disc, and must end within that. */
			float inside = 0.97f - hypotf(2 * x + 1 - SIDE, 2 * y + 1 - SIDE) / SIDE;
			float darkness = (1 - light[y * SIDE + x]) *
					 ease(inside * shadow->reach / (0.8f * MARGIN));
			shadow->darkness[y * SIDE + x] = (uint8_t)lroundf(255 * darkness);
		}
	}
}
