#include "gfx/lens.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "gfx/state.h"

enum { LONGEST_NAME = 64 };

static const char *pair_name(char name[LONGEST_NAME], const struct lens *lens, const char *shader)
{
	snprintf(name, LONGEST_NAME, "%s-on-%.*s", lens->name, (int)strcspn(shader, "."), shader);
	return name;
}

void lens_load(const struct lens *lens, struct gfx *gfx, const char *shader)
{
	program_foresee(gfx, pair_name((char[LONGEST_NAME]){0}, lens, shader));
}

const struct lens *lens_hold(struct gfx *gfx, const struct lens *lens)
{
	const struct lens *last = gfx->lens;
	gfx->lens = lens;
	return last;
}

int lens_reach(const struct gfx *gfx)
{
	return gfx->lens ? (int)ceilf(gfx->lens->reach) : 0;
}

struct program *lens_pair(const struct gfx *gfx, struct program *program)
{
	const char *name = pair_name((char[LONGEST_NAME]){0}, gfx->lens, program->name);
	return g_hash_table_lookup(gfx->programs, name) ?: program;
}

static struct point between(struct point from, struct point to)
{
	return (struct point){to.x - from.x, to.y - from.y};
}

void lens_focus(struct gfx *gfx, const struct vertex triangle[3])
{
	const struct lens *lens = gfx->lens;
	lens->bind(lens->self, gfx);
	gfx_set2(gfx, "u_lens_scale", lens->scale.x, lens->scale.y);

	/* How the texture's coordinates change across the triangle, and down it. */
	struct point a = between(triangle[0].at, triangle[1].at);
	struct point b = between(triangle[0].at, triangle[2].at);
	struct point along_a = between(triangle[0].uv, triangle[1].uv);
	struct point along_b = between(triangle[0].uv, triangle[2].uv);
	float scale = 2 * lens->reach / (a.x * b.y - a.y * b.x);
	gfx_set2(gfx, "u_across", (along_a.x * b.y - along_b.x * a.y) * scale,
		 (along_a.y * b.y - along_b.y * a.y) * scale);
	gfx_set2(gfx, "u_down", (along_b.x * a.x - along_a.x * b.x) * scale,
		 (along_b.y * a.x - along_a.y * b.x) * scale);
}
