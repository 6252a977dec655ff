#include "effects/ghost-paint.h"

#include <math.h>

#include "effects/noise.h"

enum { TILE = 128, TILE_COLUMNS = 4, TILE_ROWS = 3, TILE_MARGIN = 2 };
_Static_assert(TILE_COLUMNS *TILE_ROWS >= MOST_GHOSTS, "every ghost needs a tile");
#define FINEST_TEXELS_PER_RADIUS 24

/* The noise repeats after NOISE_CELLS, and flows down through one cell in two thirds of a second.
 */
#define NOISE_PERIOD (NOISE_CELLS * SECOND * 2 / 3)
#define PULSE_PERIOD (1257 * MILLISECOND)

/* The face is laid out in its own units, this many to a radius; it reaches this many from its
 * centre. */
#define FACE_UNIT 0.27f
#define FACE_REACH 2.7f

bool ghost_painter_init(struct ghost_painter *painter, struct gfx *gfx, float detail,
			struct error *error)
{
	painter->texels_per_radius = FINEST_TEXELS_PER_RADIUS * detail;
	if (painter->bodies.id)
		return true;
	program_get(gfx, "ghost-dot");
	program_get(gfx, "ghost-grain");
	program_get(gfx, "ghost");
	program_get(gfx, "ghost-face");
	struct texture_spec spec = {TILE * TILE_COLUMNS, TILE * TILE_ROWS, .target = true};
	if (!noise_init(&painter->noise, gfx, error) ||
	    !texture_init(&painter->masks, gfx, &spec, error))
		return false;
	spec.smooth = true;
	return texture_init(&painter->bodies, gfx, &spec, error);
}

void ghost_painter_finish(struct ghost_painter *painter, struct gfx *gfx)
{
	texture_finish(&painter->noise, gfx);
	texture_finish(&painter->masks, gfx);
	texture_finish(&painter->bodies, gfx);
}

/* A ghost that is stretched by speed gets fewer texels to the radius, not a bigger tile. */
static struct ghost_tile tile_for(const struct ghost_painter *painter, int index, struct box place,
				  float radius)
{
	float density = painter->texels_per_radius / radius, most = TILE - 2 * TILE_MARGIN;
	int column = index % TILE_COLUMNS, row = index / TILE_COLUMNS;
	return (struct ghost_tile){place,
				   {column * TILE + TILE_MARGIN, row * TILE + TILE_MARGIN,
				    fminf(place.width * density, most),
				    fminf(place.height * density, most)}};
}

static struct point to_texels(const struct ghost_tile *tile, struct point at)
{
	return (struct point){
		tile->texels.x + (at.x - tile->place.x) * tile->texels.width / tile->place.width,
		tile->texels.y + (at.y - tile->place.y) * tile->texels.height / tile->place.height};
}

static struct point to_view(const struct ghost_tile *tile, struct point texel)
{
	return to_texels(&(struct ghost_tile){tile->texels, tile->place}, texel);
}

static struct point texels_to_uv(struct point texel)
{
	return (struct point){texel.x / (TILE * TILE_COLUMNS), texel.y / (TILE * TILE_ROWS)};
}

static void stamp_dots(struct vertex *vertex, const struct ghost_tile *tile,
		       const struct ghost *ghost, const struct haunt *haunt)
{
	for (int dot = 0; dot < GHOST_DOTS; dot++) {
		float fresh = 1 - (float)dot / GHOST_DOTS;
		float opacity = 0.04f + 0.3f * powf(fresh, 4), core = 0.6f * fresh;
		struct box box = box_about(ghost->dots[dot], ghost_dot_radius(ghost, haunt, dot));
		for (int i = 0; i < 6; i++)
			*vertex++ = (struct vertex){to_texels(tile, box_vertex(box, i)),
						    box_vertex(box_about((struct point){0}, 1), i),
						    {opacity, opacity / (1 - core)}};
	}
}

static void roughen(struct vertex *vertex, const struct ghost_tile *tile, const struct ghost *ghost,
		    const struct haunt *haunt)
{
	float radius = ghost_radius(ghost, haunt), flow = clock_phase(ghost->age, NOISE_PERIOD);
	for (int i = 0; i < 6; i++) {
		struct point texel = box_vertex(box_grow(tile->texels, TILE_MARGIN), i);
		struct point at = to_view(tile, texel);
		float across = (at.x - ghost->dots[0].x) / radius;
		float down = (at.y - ghost->dots[0].y) / radius;
		vertex[i] = (struct vertex){texel,
					    texels_to_uv(texel),
					    {0.7f * across / NOISE_CELLS,
					     0.6f * down / NOISE_CELLS - flow, (0.8f - down) / 0.6f,
					     ghost->presence * ghost->presence}};
	}
}

void ghost_painter_prepare(struct ghost_painter *painter, struct gfx *gfx,
			   const struct ghosts *ghosts, const struct haunt *haunt)
{
	struct vertex dots[MOST_GHOSTS * GHOST_DOTS * 6], bodies[MOST_GHOSTS * 6];
	struct rect used = {0};
	int count = 0;
	for (int i = 0; i < MOST_GHOSTS; i++) {
		const struct ghost *ghost = &ghosts->of[i];
		struct ghost_tile *tile = &painter->tiles[i];
		if (ghost->presence == 0)
			continue;
		*tile = tile_for(painter, i, ghost_bounds(ghost, haunt), haunt->radius);
		used = rect_union(used, rect_around(box_grow(tile->texels, TILE_MARGIN)));
		stamp_dots(dots + count * GHOST_DOTS * 6, tile, ghost, haunt);
		roughen(bodies + count * 6, tile, ghost, haunt);
		count++;
	}
	if (count == 0)
		return;

	struct box space = {0, 0, painter->masks.width, painter->masks.height};
	gfx_target(gfx, &painter->masks, space);
	gfx_scissor(gfx, used);
	gfx_clear(gfx, (struct color){0});
	gfx_use(gfx, program_get(gfx, "ghost-dot"), BLEND_OVER);
	gfx_triangles(gfx, dots, count * GHOST_DOTS * 6);

	gfx_target(gfx, &painter->bodies, space);
	gfx_scissor(gfx, used);
	gfx_use(gfx, program_get(gfx, "ghost-grain"), BLEND_NONE);
	gfx_bind(gfx, "u_mask", &painter->masks);
	gfx_bind(gfx, "u_noise", &painter->noise);
	gfx_triangles(gfx, bodies, count * 6);
}

static void use_colors(const struct ghost_painter *painter, struct gfx *gfx, const char *shader,
		       const struct ghost *ghost, const struct ghost_look *look)
{
	struct color color = look->main, rim = color;
	if (!look->flat) {
		rim = color_mix(color, look->border, 0.5f);
		rim.g += 0.1f * sinf(2 * (float)M_PI * clock_phase(ghost->age, PULSE_PERIOD));
	}
	gfx_use(gfx, program_get(gfx, shader), BLEND_OVER);
	gfx_bind(gfx, "u_body", &painter->bodies);
	gfx_set3(gfx, "u_color", color.r, color.g, color.b);
	gfx_set3(gfx, "u_rim", rim.r, rim.g, rim.b);
	gfx_set2(gfx, "u_edge", look->flat ? 10 : 1, look->flat ? -8.5f : 0);
}

/* Two triangles of the ghost on the screen, with the face's own coordinates as data. */
static void cover(struct vertex *vertex, struct box place, const struct ghost_tile *tile,
		  const struct ghost *ghost, float face_unit)
{
	float cosine = cosf(ghost->tilt) / face_unit, sine = sinf(ghost->tilt) / face_unit;
	for (int i = 0; i < 6; i++) {
		struct point at = box_vertex(place, i);
		float x = at.x - ghost->dots[0].x, y = at.y - ghost->dots[0].y;
		vertex[i] = (struct vertex){at,
					    texels_to_uv(to_texels(tile, at)),
					    {x * cosine + y * sine, y * cosine - x * sine}};
	}
}

static void draw_ghost(const struct ghost_painter *painter, struct gfx *gfx,
		       const struct ghost_tile *tile, const struct ghost *ghost,
		       const struct haunt *haunt, const struct ghost_look *look)
{
	float unit = FACE_UNIT * ghost_radius(ghost, haunt);
	struct box all = tile->place, face = box_about(ghost->dots[0], FACE_REACH * unit);
	float right = face.x + face.width, bottom = face.y + face.height;
	const struct box around[] = {
		{all.x, all.y, all.width, face.y - all.y},
		{all.x, face.y, face.x - all.x, face.height},
		{right, face.y, all.x + all.width - right, face.height},
		{all.x, bottom, all.width, all.y + all.height - bottom},
	};
	struct vertex vertices[4 * 6];
	for (int i = 0; i < 4; i++)
		cover(vertices + 6 * i, around[i], tile, ghost, unit);
	use_colors(painter, gfx, "ghost", ghost, look);
	gfx_triangles(gfx, vertices, 4 * 6);

	cover(vertices, face, tile, ghost, unit);
	use_colors(painter, gfx, "ghost-face", ghost, look);
	float surprise = 1 - ghost->smile;
	gfx_set3(gfx, "u_eyes", 0.7f + 0.1f * ghost->smile, 0.8f / ghost->eyes,
		 0.3f * ghost->smile);
	/* An open mouth rides up, or it would break through the chin. */
	gfx_set4(gfx, "u_mouth", 0.5f + 0.55f * surprise, 3 - 1.85f * surprise, 4 * ghost->smile,
		 1.5f - 0.32f * surprise);
	gfx_triangles(gfx, vertices, 6);
}

void ghost_painter_draw(const struct ghost_painter *painter, struct gfx *gfx,
			const struct ghosts *ghosts, const struct haunt *haunt,
			const struct ghost_look *look)
{
	for (int i = 0; i < MOST_GHOSTS; i++) {
		const struct ghost_tile *tile = &painter->tiles[i];
		if (ghosts->of[i].presence > 0 &&
		    !rect_empty(rect_intersect(rect_around(tile->place), gfx_clip(gfx))))
			draw_ghost(painter, gfx, tile, &ghosts->of[i], haunt, look);
	}
}
