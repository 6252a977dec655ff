#include "scenes/model/floor.h"

#include <glib.h>

bool floor_init(struct floor *floor, struct gfx *gfx, const struct model_look *look, bool z_is_up,
		struct point room, struct error *error)
{
	const struct look_shadow *shadow = &look->shadows[z_is_up];
	uint8_t rgba[sizeof shadow->darkness][4] = {0};
	for (size_t i = 0; i < sizeof shadow->darkness; i++)
		rgba[i][3] = shadow->darkness[i];
	floor->level = shadow->floor;
	floor->reach = shadow->reach;
	floor->room = room;
	floor->up = 1 + z_is_up;
	struct texture_spec spec = {LOOK_SHADOW_SIDE, LOOK_SHADOW_SIDE, .smooth = true,
				    .pixels = rgba};
	return texture_init(&floor->texture, gfx, &spec, error);
}

void floor_finish(struct floor *floor, struct gfx *gfx)
{
	texture_finish(&floor->texture, gfx);
}

static struct vertex vertex_at(const struct floor *floor, const struct mesh_pose *pose,
			       struct point on)
{
	float at[3] = {on.x * floor->reach};
	at[floor->up] = floor->level;
	at[3 - floor->up] = on.y * floor->reach;
	return (struct vertex){mesh_project(pose, at), {(on.x + 1) / 2, (on.y + 1) / 2}};
}

/* A spoke that would pass the edge of the view, to be cut off there in a zone, is pressed into the
 * margin that the model leaves. */
static float pressed(float at, float end, float middle, float room)
{
	float clear = 0.8f * room, excess = fabsf(at - middle) - clear,
	      most = fabsf(end - middle) - clear;
	if (excess <= 0 || most <= room - clear)
		return at;
	return middle + copysignf(clear + excess * (room - clear) / most, at - middle);
}

struct rect floor_lay(struct floor *floor, const struct mesh_pose *pose)
{
	/* It fades as the eye comes down to it. */
	float eye = MESH_DISTANCE * pose->turn[floor->up][2] - floor->level;
	floor->opacity = floor->texture.id ? ease(2 * eye) : 0;
	struct point room = {floor->room.x * pose->focal_length,
			     floor->room.y * pose->focal_length};
	struct rect bounds = {0};
	for (int spoke = 0; spoke < FLOOR_SPOKES && floor->opacity > 0; spoke++) {
		float angle = 2 * (float)M_PI * spoke / FLOOR_SPOKES;
		struct point way = {cosf(angle), sinf(angle)}, end = vertex_at(floor, pose, way).at;
		for (int ring = 0; ring <= FLOOR_RINGS; ring++) {
			struct vertex *vertex = &floor->grid[spoke][ring];
			*vertex = vertex_at(floor, pose,
					    (struct point){way.x * ring / FLOOR_RINGS,
							   way.y * ring / FLOOR_RINGS});
			vertex->at.x = pressed(vertex->at.x, end.x, pose->middle.x, room.x);
			vertex->at.y = pressed(vertex->at.y, end.y, pose->middle.y, room.y);
			bounds = rect_union(bounds, rect_around(box_about(vertex->at, 0.5f)));
		}
	}
	return bounds;
}

void floor_draw(const struct floor *floor, struct gfx *gfx)
{
	if (floor->opacity == 0)
		return;
	struct vertex vertices[6 * FLOOR_RINGS * FLOOR_SPOKES];
	for (int i = 0; i < (int)G_N_ELEMENTS(vertices); i++) {
		struct point corner = box_vertex(BOX_UNIT, i % 6);
		int spoke = i / 6 / FLOOR_RINGS + (int)corner.x,
		    ring = i / 6 % FLOOR_RINGS + (int)corner.y;
		vertices[i] = floor->grid[spoke % FLOOR_SPOKES][ring];
	}
	gfx_use(gfx, program_get(gfx, "fade"), BLEND_OVER);
	gfx_bind(gfx, "u_texture", &floor->texture);
	gfx_set1(gfx, "u_opacity", floor->opacity);
	gfx_triangles(gfx, vertices, G_N_ELEMENTS(vertices));
}
