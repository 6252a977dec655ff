#include "ui/plate.h"

#include <math.h>

/* The four cuts along one side, and how far they lie from the nearest corner's centre. */
struct cuts {
	float at[4], uv[4];
};

static struct cuts cut(float start, float length, float bleed, float inset, float outer,
		       float inner)
{
	return (struct cuts){
		{start - bleed, start + inset, start + length - inset, start + length + bleed},
		{outer, inner, inner, outer}};
}

/* The unit of `uv`. In fp16, radii cannot overflow, and pixels place a loose edge more exactly. */
static float step(const struct plate *plate)
{
	return plate->loose ? 1 : plate->radius;
}

struct cell plate_cell(const struct plate *plate, int index)
{
	struct box box = plate->box;
	int x = index % 3, y = index / 3;
	float radius = plate->radius, bleed = plate->loose, outer = (radius + bleed) / step(plate);
	float end = plate->loose ? radius : fminf(ceilf(radius), box.width / 2);
	/* On whole pixels, all that lies between the two ends and the rim is flat. */
	float band = plate->loose || x != 1 ? radius : plate->rim_width;
	struct cuts across = cut(box.x, box.width, bleed, end, outer, 0);
	struct cuts down =
		cut(box.y, box.height, bleed, band, outer, (radius - band) / step(plate));

	return (struct cell){{across.at[x], down.at[y], across.at[x + 1] - across.at[x],
			      down.at[y + 1] - down.at[y]},
			     {across.uv[x], down.uv[y], across.uv[x + 1] - across.uv[x],
			      down.uv[y + 1] - down.uv[y]}};
}

void plate_use(const struct plate *plate, struct gfx *gfx)
{
	gfx_use(gfx, program_get(gfx, "plate"), BLEND_OVER);
	gfx_set1(gfx, "u_step", step(plate));
	gfx_set1(gfx, "u_radius", plate->radius / step(plate));
	/* A rim that ends outside the edge's ramp is none. */
	gfx_set1(gfx, "u_rim_width", plate->rim_width > 0 ? plate->rim_width : -1);
	gfx_set_color(gfx, "u_rim", plate->rim);
}
