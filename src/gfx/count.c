#include "gfx/count.h"

#include <math.h>

#include "gfx/state.h"

/* The tile of a Pi's GPU. A triangle cut by four edges has at most seven corners. */
enum { TILE = 64, MAX_CORNERS = 8 };

struct pass {
	char shader[128];
	bool blend;
	int64_t draws;
	double pixels, texel_bytes;
};

bool gfx_counting(const struct gfx *gfx)
{
	return gfx->passes != NULL;
}

void gfx_start_counting(struct gfx *gfx)
{
	if (!gfx->passes)
		gfx->passes = g_array_new(false, true, sizeof(struct pass));
	g_array_set_size(gfx->passes, 0);
	gfx->target_bytes = 0;
}

static int in_whole_tiles(int start, int length, int limit)
{
	return MIN((start + length + TILE - 1) / TILE * TILE, limit) - start / TILE * TILE;
}

void count_tiles(struct gfx *gfx, bool loaded)
{
	struct destination *to = &gfx->to;
	if (to->touched)
		return;
	to->touched = true;
	gfx->target_bytes += (double)in_whole_tiles(to->scissor.x, to->scissor.width, to->width) *
			     in_whole_tiles(to->scissor.y, to->scissor.height, to->height) *
			     (to->pixel_bytes + 4 * to->has_depth) * (1 + loaded);
}

static struct pass *current_pass(struct gfx *gfx)
{
	struct pass wanted = {.blend = gfx->blend != 0};
	g_strlcpy(wanted.shader, gfx->program->name, sizeof wanted.shader);
	for (unsigned i = 0;; i++) {
		if (i == gfx->passes->len)
			g_array_append_val(gfx->passes, wanted);
		struct pass *pass = &g_array_index(gfx->passes, struct pass, i);
		if (pass->blend == wanted.blend && g_str_equal(pass->shader, wanted.shader))
			return pass;
	}
}

void gfx_count_draw(struct gfx *gfx)
{
	count_tiles(gfx, true);
	if (gfx->passes)
		current_pass(gfx)->draws++;
}

/* Keeps the part of a convex polygon where x * across + y * down + offset is not negative. */
static int cut(struct point *corners, int count, float across, float down, float offset)
{
	struct point kept[MAX_CORNERS];
	int kept_count = 0;
	for (int i = 0; i < count; i++) {
		struct point a = corners[i], b = corners[(i + 1) % count];
		float from = a.x * across + a.y * down + offset,
		      to = b.x * across + b.y * down + offset;
		if (from >= 0 && kept_count < MAX_CORNERS)
			kept[kept_count++] = a;
		if ((from < 0) != (to < 0) && kept_count < MAX_CORNERS)
			kept[kept_count++] = (struct point){mixf(a.x, b.x, from / (from - to)),
							    mixf(a.y, b.y, from / (from - to))};
	}
	memcpy(corners, kept, kept_count * sizeof *kept);
	return kept_count;
}

void gfx_count_triangle(struct gfx *gfx, const struct point corners[3])
{
	struct point shape[MAX_CORNERS];
	for (int i = 0; i < 3; i++)
		shape[i] = destination_pixel(&gfx->to, corners[i]);
	struct rect scissor = gfx->to.scissor;
	int count = cut(shape, 3, 1, 0, -scissor.x);
	count = cut(shape, count, -1, 0, scissor.x + scissor.width);
	count = cut(shape, count, 0, 1, -scissor.y);
	count = cut(shape, count, 0, -1, scissor.y + scissor.height);
	double twice_area = 0;
	for (int i = 0; i < count; i++) {
		struct point a = shape[i], b = shape[(i + 1) % count];
		twice_area += (double)a.x * b.y - (double)b.x * a.y;
	}
	double pixels = isfinite(twice_area) ? fabs(twice_area) / 2 : 0;

	/* An estimate: one texel a pixel, fewer from a texture that is stretched, and for each of a
	 * quad's two triangles no more than half of the texture. */
	struct pass *pass = current_pass(gfx);
	pass->pixels += pixels;
	for (const struct sampled *texture = gfx->bound; texture < gfx->bound + MAX_SAMPLERS;
	     texture++) {
		double target_pixels = (double)gfx->to.width * gfx->to.height;
		double read =
			pixels * (texture->smooth ? fmin(texture->texels / target_pixels, 1) : 1);
		pass->texel_bytes += fmin(read, texture->texels / 2) * texture->pixel_bytes;
	}
}

void gfx_describe_counts(const struct gfx *gfx, json_t *object)
{
	json_t *passes = json_array();
	for (unsigned i = 0; gfx->passes && i < gfx->passes->len; i++) {
		const struct pass *pass = &g_array_index(gfx->passes, struct pass, i);
		json_array_append_new(passes,
				      json_pack("{ss sb sI sI sI}", "shader", pass->shader, "blend",
						pass->blend, "draws", (json_int_t)pass->draws,
						"pixels", llround(pass->pixels), "texel_bytes",
						llround(pass->texel_bytes)));
	}
	json_object_set_new(object, "passes", passes);
	json_object_set_new(object, "target_bytes", json_integer(llround(gfx->target_bytes)));
}
