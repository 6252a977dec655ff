/* The waves as bands of colour: seven in the troughs, and seven shadows on the crests. On top
 * of a scene, which bands would hide, they are a film of oil instead. */
#include <glib.h>
#include <math.h>

#include "effects/oil.h"
#include "effects/pond.h"

enum { HUE, SATURATION, SOFTNESS, STRENGTH, SPEED, SIZE, DAMPING, ON_TOP };

static const struct param params[] = {
	[HUE] = {"hue", PARAM_NUMBER, "4.28",
		 "Turns the colours round the wheel, in radians: the bands are gold at 0, turquoise at 2.1 and magenta at 4.28.",
		 PARAM_PANEL, 0, 6.2832},
	[SATURATION] = {"saturation", PARAM_NUMBER, "1.5", "How vivid the colours are; 0 is grey.",
			PARAM_PANEL, 0, 3},
	[SOFTNESS] = {"softness", PARAM_NUMBER, "0", "How far each band melts into the next.",
		      PARAM_PANEL, 0, 1},
	[STRENGTH] = POND_PARAM_STRENGTH("10"),
	[SPEED] = POND_PARAM_SPEED("5"),
	[SIZE] = {"size", PARAM_NUMBER, "2", "The width of the trail.", PARAM_PANEL, 0.5, 4},
	[DAMPING] = POND_PARAM_DAMPING("0.9875"),
	[ON_TOP] =
		{"on-top", PARAM_FLAG, "no",
		 "Lies on top, as oil, even where it could lie behind: on a page, a cut-out or a bare background."},
	{0},
};

/* Lengths are pixels at 1080p. */
#define CELLS ((struct pond_cells){6, 9})
#define RADIUS_PER_SIZE 66
#define BRISK_STROKE 18
#define SPRING 0.0125f

/* The palette runs from the deepest trough, through level water, to the highest crest. */
enum { PALETTE_SIDE = 256, PALETTE_SIZE = 2 * PALETTE_SIDE };

/* Each band lies inside the one before it. It begins at `depth`, 0 to 1, and comes in over `edge`.
 * The surface has 255 depths, so the greater a change of colour, the more it needs to look smooth.
 */
static const struct band {
	float depth, edge;
	uint8_t red, green, blue;
} BANDS[] = {
	{0.09f, 0.12f, 247, 182, 26},  {0.29f, 0.025f, 218, 155, 7}, {0.42f, 0.025f, 189, 136, 4},
	{0.54f, 0.045f, 127, 91, 3},   {0.65f, 0.045f, 68, 50, 2},   {0.78f, 0.11f, 247, 186, 35},
	{0.91f, 0.025f, 249, 196, 79},
};
#define SOFTEST_EDGE 0.17f
#define SHADOW_BRIGHTNESS 0.875f
#define SHADOW_OPACITY 0.4375f

struct fluid {
	struct pond pond;
	struct texture palette;
	struct oil oil;
	struct color background;
	bool on_top, colors_stale;
};

static float setting(const struct fluid *fluid, int key)
{
	return fluid->pond.env->settings->values[key].number;
}

static struct color band_color(const struct band *band, float hue, float saturation)
{
	struct color color = {band->red / 255.0f, band->green / 255.0f, band->blue / 255.0f, 1};
	return color_turned(color, hue, saturation);
}

/* `height` is -1 to 1; `ground` and the result are premultiplied. */
static struct color color_at(float height, float softness, const struct color *colors,
			     struct color ground)
{
	bool shadow = height > 0;
	float depth = fabsf(height);
	struct color color = ground;
	for (size_t i = 0; i < G_N_ELEMENTS(BANDS); i++) {
		struct color paint = color_mix((struct color){0, 0, 0, 1}, colors[i],
					       shadow ? SHADOW_BRIGHTNESS : 1);
		float edge = mixf(BANDS[i].edge, SOFTEST_EDGE, softness);
		color = color_mix(color, paint, ease((depth - BANDS[i].depth) / edge + 0.5f));
	}
	return shadow ? color_mix(ground, color, SHADOW_OPACITY) : color;
}

/* The background is part of the palette, which saves clearing and blending. */
static void paint_palette(struct fluid *fluid, struct gfx *gfx)
{
	struct color colors[G_N_ELEMENTS(BANDS)];
	for (size_t i = 0; i < G_N_ELEMENTS(BANDS); i++)
		colors[i] = band_color(&BANDS[i], setting(fluid, HUE), setting(fluid, SATURATION));

	uint8_t pixels[PALETTE_SIZE][4];
	for (int i = 0; i < PALETTE_SIZE; i++) {
		float height = (float)(i - PALETTE_SIDE) / (PALETTE_SIDE - 1);
		struct color color =
			color_at(height, setting(fluid, SOFTNESS), colors, fluid->background);
		color_to_bytes(color, pixels[i], 4);
	}
	texture_upload(&fluid->palette, gfx, (struct rect){0, 0, PALETTE_SIZE, 1}, pixels);
}

static void *create(const struct layer_env *env)
{
	program_get(env->gfx, "fluid-surface");
	program_get(env->gfx, "fluid");
	return pond_create(sizeof(struct fluid), env);
}

static void destroy(void *self)
{
	struct fluid *fluid = self;
	texture_finish(&fluid->palette, fluid->pond.env->gfx);
	oil_finish(&fluid->oil, fluid->pond.env->gfx);
	pond_destroy(fluid);
}

static void bind_water(const void *self, struct gfx *gfx)
{
	const struct fluid *fluid = self;
	gfx_bind(gfx, "u_water", &fluid->pond.surface);
	gfx_bind(gfx, "u_palette", fluid->on_top ? &fluid->oil.colors : &fluid->palette);
}

static void configure(void *self, const struct view *view)
{
	struct fluid *fluid = self;
	struct pond *pond = &fluid->pond;
	struct gfx *gfx = fluid->pond.env->gfx;
	pond_configure(pond, gfx, view, CELLS, setting(fluid, SPEED), setting(fluid, DAMPING));
	pond->style = (struct drop_style){
		.radius = fmaxf(setting(fluid, SIZE) * RADIUS_PER_SIZE * view->scale,
				4 * pond->waves.cell),
		.period = 56,
		.life = 14,
		.line = 0.62f,
		.drips = 0.1f,
		.drip_steps = 3,
		.brisk = BRISK_STROKE * view->scale,
		.swell = 0.25f,
	};
	pond->push = -0.4f * setting(fluid, STRENGTH);
	pond->spring = SPRING;
	pond->lens = (struct lens){"fluid", .bind = bind_water};

	fluid->background = view->background;
	fluid->colors_stale = true;
	if (!fluid->palette.id && oil_init(&fluid->oil, gfx, &pond->problem))
		texture_init(&fluid->palette, gfx,
			     &(struct texture_spec){.width = PALETTE_SIZE, .height = 1},
			     &pond->problem);
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct fluid *fluid = self;
	pond_update(&fluid->pond, tick, status);
	bool on_top = tick->over_scene || setting(fluid, ON_TOP) != 0;
	fluid->colors_stale |= on_top != fluid->on_top;
	fluid->pond.surface_stale |= on_top != fluid->on_top;
	fluid->on_top = on_top;
	status->opaque = !status->hidden && !on_top;
	status->blends = true;
	if (on_top)
		pond_cover(&fluid->pond, tick, status);
}

static void paint_colors(struct fluid *fluid, struct gfx *gfx)
{
	if (fluid->on_top)
		oil_paint(&fluid->oil, gfx, setting(fluid, HUE), setting(fluid, SATURATION),
			  setting(fluid, SOFTNESS));
	else
		paint_palette(fluid, gfx);
	fluid->colors_stale = false;
}

static void prepare(void *self, struct gfx *gfx)
{
	struct fluid *fluid = self;
	struct pond *pond = &fluid->pond;
	if (fluid->colors_stale && fluid->palette.id)
		paint_colors(fluid, gfx);
	if (!pond_prepare(pond, gfx, fluid->on_top ? "oil-surface" : "fluid-surface",
			  (uint8_t[4]){0}))
		return;
	if (fluid->on_top)
		oil_shade(&fluid->oil, gfx, pond);
	else
		pond_shade(pond, gfx);
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	const struct fluid *fluid = self;
	struct box view = box_of(fluid->pond.view);
	gfx_use(gfx, program_get(gfx, fluid->on_top ? "oil" : "fluid"),
		fluid->on_top ? BLEND_OVER : BLEND_NONE);
	bind_water(fluid, gfx);
	gfx_quad(gfx, view, pond_uv(&fluid->pond, view));
}

const struct layer_type fluid_effect = {
	.name = "fluid",
	.summary =
		"A trail of shimmering colour: bands behind a page or a cut-out, and a film of oil on a solid picture.",
	.params = params,
	.backdrop = true,
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.event = pond_event,
	.update = update,
	.prepare = prepare,
	.draw = draw,
};
