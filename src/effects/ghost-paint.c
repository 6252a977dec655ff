#include "effects/ghost-paint.h"

#include <math.h>
#include <string.h>

#include "effects/noise.h"

enum { TILE = 128, TILE_COLUMNS = 4, TILE_ROWS = 3, TILE_MARGIN = 2 };
_Static_assert(TILE_COLUMNS *TILE_ROWS >= MOST_GHOSTS, "every ghost needs a tile");
#define TEXELS_PER_RADIUS 24
/* A large ghost gets more, or its scallops would have corners. */
#define MOST_PIXELS_PER_TEXEL 5.5f
/* The radii over which a tile's distance runs from 0 to 1. */
#define DISTANCE_RANGE 0.32f

/* The noise repeats after NOISE_CELLS, and flows down through one cell in two thirds of a second.
 */
#define NOISE_PERIOD (NOISE_CELLS * SECOND * 2 / 3)
#define PULSE_PERIOD (1257 * MILLISECOND)
/* At the outside of the halo; the edge of the body has about half of the border's colour. */
#define RIM_TINT 0.8f
#define SHARPEST_EDGE 1.2f /* pixels */
/* In radii. A flat edge spans a few levels of the distance, or they would show as steps. */
#define FLAT_EDGE 0.006f
#define GLOWING_EDGE 0.02f
#define HOLLOW_BRIGHTNESS 0.22f
#define HOLLOW_OPACITY 0.78f

/* The face is laid out in its own units, this many to a radius; it reaches this many from its
 * centre. */
#define FACE_UNIT 0.27f
#define FACE_REACH 2.0f

bool ghost_painter_init(struct ghost_painter *painter, struct gfx *gfx, float detail,
			struct error *error)
{
	painter->detail = detail;
	if (painter->bodies.id)
		return true;
	program_get(gfx, "ghost-sheet");
	program_get(gfx, "ghost");
	program_get(gfx, "ghost-face");
	struct texture_spec spec = {TILE * TILE_COLUMNS, TILE * TILE_ROWS, .smooth = true,
				    .target = true};
	return noise_init(&painter->noise, gfx, error) &&
	       texture_init(&painter->bodies, gfx, &spec, error);
}

void ghost_painter_finish(struct ghost_painter *painter, struct gfx *gfx)
{
	texture_finish(&painter->noise, gfx);
	texture_finish(&painter->bodies, gfx);
}

/* Tiles stand side by side in rows, since a Pi stores all of the box that holds them. */
struct packing {
	struct rect used;
	int x, y;
};

static struct rect pack(struct packing *packing, int width, int height)
{
	if (packing->x + width > TILE * TILE_COLUMNS) {
		packing->x = 0;
		packing->y = packing->used.y + packing->used.height;
	}
	struct rect room = {packing->x, packing->y, width, height};
	packing->x += width;
	packing->used = rect_union(packing->used, room);
	return room;
}

/* A ghost that is stretched by speed gets fewer texels to the radius, not a bigger tile. */
static struct ghost_tile tile_for(const struct ghost_painter *painter, struct packing *packing,
				  struct box place, float radius)
{
	float density =
		painter->detail * fmaxf(TEXELS_PER_RADIUS / radius, 1 / MOST_PIXELS_PER_TEXEL);
	float most = TILE - 2 * TILE_MARGIN;
	float width = fminf(place.width * density, most),
	      height = fminf(place.height * density, most);
	struct rect room = pack(packing, (int)ceilf(width) + 2 * TILE_MARGIN,
				(int)ceilf(height) + 2 * TILE_MARGIN);
	return (struct ghost_tile){place,
				   {room.x + TILE_MARGIN, room.y + TILE_MARGIN, width, height}};
}

static struct point to_texels(const struct ghost_tile *tile, struct point at)
{
	return (struct point){
		tile->texels.x + (at.x - tile->place.x) * tile->texels.width / tile->place.width,
		tile->texels.y + (at.y - tile->place.y) * tile->texels.height / tile->place.height};
}

static struct point texels_to_uv(struct point texel)
{
	return (struct point){texel.x / (TILE * TILE_COLUMNS), texel.y / (TILE * TILE_ROWS)};
}

/* Two triangles between each rib and the next. */
enum { SHEET_VERTICES = 6 * (SHEET_RIBS - 1) };

static void weave(struct vertex *vertex, const struct ghost_tile *tile, const struct ghost *ghost,
		  const struct haunt *haunt)
{
	float radius = ghost_radius(ghost, haunt), flow = clock_phase(ghost->age, NOISE_PERIOD);
	struct vertex ends[2 * SHEET_RIBS];
	for (int i = 0; i < 2 * SHEET_RIBS; i++) {
		const struct sheet_rib *rib = &ghost->sheet.ribs[i / 2];
		float side = i % 2 ? 1 : -1;
		struct point at = {
			ghost->dots[0].x + (rib->middle.x + side * rib->across.x) * radius,
			ghost->dots[0].y + (rib->middle.y + side * rib->across.y) * radius};
		ends[i] = (struct vertex){
			to_texels(tile, at),
			{side * rib->reach, rib->down},
			{rib->half_width, ghost->sheet.length, ghost->sheet.flight, flow}};
	}
	for (size_t i = 0; i < SHEET_VERTICES / 3; i++)
		memcpy(vertex + 3 * i, ends + i, 3 * sizeof *vertex);
}

void ghost_painter_prepare(struct ghost_painter *painter, struct gfx *gfx,
			   const struct ghosts *ghosts, const struct haunt *haunt,
			   const struct ghost_look *look)
{
	struct vertex sheets[MOST_GHOSTS * SHEET_VERTICES];
	struct packing packing = {0};
	int count = 0;
	for (int i = 0; i < MOST_GHOSTS; i++) {
		const struct ghost *ghost = &ghosts->of[i];
		struct ghost_tile *tile = &painter->tiles[i];
		if (ghost->presence == 0)
			continue;
		*tile = tile_for(painter, &packing, ghost_bounds(ghost, haunt), haunt->radius);
		weave(sheets + count, tile, ghost, haunt);
		count += SHEET_VERTICES;
	}
	if (count == 0)
		return;

	gfx_target(gfx, &painter->bodies,
		   (struct box){0, 0, painter->bodies.width, painter->bodies.height});
	gfx_scissor(gfx, packing.used);
	gfx_clear(gfx, (struct color){0});
	gfx_use(gfx, program_get(gfx, "ghost-sheet"), BLEND_NONE);
	gfx_bind(gfx, "u_noise", &painter->noise);
	gfx_set1(gfx, "u_glow", !look->flat);
	gfx_triangles(gfx, sheets, count);
}

static float opacity_of(const struct ghost *ghost)
{
	return ease(ghost->presence);
}

/* In pixels: how wide an edge is. */
static float softness_of(const struct ghost_look *look, float radius)
{
	return fmaxf(SHARPEST_EDGE, (look->flat ? FLAT_EDGE : GLOWING_EDGE) * radius);
}

static void use_colors(const struct ghost_painter *painter, struct gfx *gfx, const char *shader,
		       const struct ghost *ghost, float radius, const struct ghost_look *look)
{
	struct color color = look->main, rim = color;
	if (!look->flat) {
		rim = color_mix(color, look->border, RIM_TINT);
		rim.g += 0.12f * sinf(2 * (float)M_PI * clock_phase(ghost->age, PULSE_PERIOD));
	}
	float opacity = opacity_of(ghost);
	float gain = fmaxf(DISTANCE_RANGE * radius / softness_of(look, radius), 1);
	gfx_use(gfx, program_get(gfx, shader), BLEND_OVER);
	gfx_bind(gfx, "u_body", &painter->bodies);
	gfx_set_color(gfx, "u_rim", color_with_alpha(rim, opacity));
	gfx_set4(gfx, "u_lit", (color.r - rim.r) * opacity, (color.g - rim.g) * opacity,
		 (color.b - rim.b) * opacity, gain);
}

static void set_face(struct gfx *gfx, const struct ghost *ghost, float radius,
		     const struct ghost_look *look)
{
	float surprise = 1 - ghost->smile;
	float narrow = 0.8f / ghost->eyes, thin = 3 - 1.85f * surprise;
	gfx_set3(gfx, "u_eyes", 0.76f + 0.1f * ghost->smile, narrow, 0.3f * ghost->smile);
	/* An open mouth rides up, to stay on the face. */
	gfx_set4(gfx, "u_mouth", 0.5f + 0.55f * surprise, thin, 4 * ghost->smile,
		 1.5f - 0.32f * surprise);
	float sharp = FACE_UNIT * radius / SHARPEST_EDGE;
	gfx_set2(gfx, "u_sharp", sharp / narrow, sharp / thin);

	/* Bare holes in a pale ghost would be lost on a pale or busy picture. */
	struct color hollow = color_mix((struct color){0}, look->border, HOLLOW_BRIGHTNESS);
	hollow.a = look->flat ? 0 : HOLLOW_OPACITY * color_luma(look->main) * opacity_of(ghost);
	gfx_set_color(gfx, "u_hollow", hollow);
}

/* Two triangles of the ghost on the screen. */
static void cover(struct vertex *vertex, struct box place, const struct ghost_tile *tile)
{
	for (int i = 0; i < 6; i++) {
		struct point at = box_vertex(place, i);
		vertex[i] = (struct vertex){at, texels_to_uv(to_texels(tile, at))};
	}
}

/* Gives those the face's own coordinates as data. */
static void lay_face(struct vertex *vertex, const struct ghost *ghost, float unit)
{
	struct point axis = {cosf(ghost->tilt) / unit, sinf(ghost->tilt) / unit};
	for (int i = 0; i < 6; i++) {
		float x = vertex[i].at.x - ghost->dots[0].x, y = vertex[i].at.y - ghost->dots[0].y;
		vertex[i].data[0] = x * axis.x + y * axis.y;
		vertex[i].data[1] = y * axis.x - x * axis.y;
	}
}

static bool is_in_clip(const struct gfx *gfx, struct box place)
{
	return rect_meets(rect_around(place), gfx_clip(gfx));
}

static void draw_ghost(const struct ghost_painter *painter, struct gfx *gfx,
		       const struct ghost_tile *tile, const struct ghost *ghost,
		       const struct haunt *haunt, const struct ghost_look *look)
{
	float radius = ghost_radius(ghost, haunt), unit = FACE_UNIT * radius;
	struct box all = tile->place, face = box_about(ghost->dots[0], FACE_REACH * unit);
	float right = face.x + face.width, bottom = face.y + face.height;
	const struct box around[] = {
		{all.x, all.y, all.width, face.y - all.y},
		{all.x, face.y, face.x - all.x, face.height},
		{right, face.y, all.x + all.width - right, face.height},
		{all.x, bottom, all.width, all.y + all.height - bottom},
	};
	struct vertex vertices[4 * 6];
	int count = 0;
	for (int i = 0; i < 4; i++)
		if (is_in_clip(gfx, around[i]))
			cover(vertices + 6 * count++, around[i], tile);
	use_colors(painter, gfx, "ghost", ghost, radius, look);
	gfx_triangles(gfx, vertices, 6 * count);

	if (!is_in_clip(gfx, face))
		return;
	cover(vertices, face, tile);
	lay_face(vertices, ghost, unit);
	use_colors(painter, gfx, "ghost-face", ghost, radius, look);
	set_face(gfx, ghost, radius, look);
	gfx_triangles(gfx, vertices, 6);
}

void ghost_painter_draw(const struct ghost_painter *painter, struct gfx *gfx,
			const struct ghosts *ghosts, const struct haunt *haunt,
			const struct ghost_look *look)
{
	for (int i = 0; i < MOST_GHOSTS; i++) {
		const struct ghost_tile *tile = &painter->tiles[i];
		if (ghosts->of[i].presence > 0 && is_in_clip(gfx, tile->place))
			draw_ghost(painter, gfx, tile, &ghosts->of[i], haunt, look);
	}
}
