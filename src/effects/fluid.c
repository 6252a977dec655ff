/* The waves as bands of colour: seven in the troughs, and seven shadows on the crests. */
#include <glib.h>
#include <math.h>

#include "effects/pond.h"

enum { HUE, SATURATION, SOFTNESS, STRENGTH, SPEED, SIZE, DAMPING };

static const struct param params[] = {
	[HUE] = {"hue", PARAM_NUMBER, "4.28",
		 "Turns the colours round the wheel, in radians: 0 is gold, 2.1 turquoise and 4.28 magenta.",
		 PARAM_PANEL, 0, 6.2832},
	[SATURATION] = {"saturation", PARAM_NUMBER, "1.5", "How vivid the colours are; 0 is grey.",
			PARAM_PANEL, 0, 3},
	[SOFTNESS] = {"softness", PARAM_NUMBER, "0", "How far each band melts into the next.",
		      PARAM_PANEL, 0, 1},
	[STRENGTH] = POND_PARAM_STRENGTH("10"),
	[SPEED] = POND_PARAM_SPEED("5"),
	[SIZE] = {"size", PARAM_NUMBER, "2", "The width of the trail.", PARAM_PANEL, 0.5, 4},
	[DAMPING] = POND_PARAM_DAMPING("0.9875"),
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
	struct color background;
	bool over_scene, palette_stale;
};

static float setting(const struct fluid *fluid, int key)
{
	return fluid->pond.env->settings->values[key].number;
}

/* Turned about the grey axis, then moved away from its own brightness. */
static struct color band_color(const struct band *band, float hue, float saturation)
{
	float r = band->red / 255.0f, g = band->green / 255.0f, b = band->blue / 255.0f;
	float keep = cosf(hue), cross = sinf(hue) / sqrtf(3), grey = (r + g + b) / 3 * (1 - keep);
	struct color turned = {r * keep + (b - g) * cross + grey, g * keep + (r - b) * cross + grey,
			       b * keep + (g - r) * cross + grey, 1};
	float luma = color_luma(turned);
	struct color vivid = color_mix((struct color){luma, luma, luma, 1}, turned, saturation);
	return (struct color){clampf(vivid.r, 0, 1), clampf(vivid.g, 0, 1), clampf(vivid.b, 0, 1),
			      1};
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

/* As a backdrop the background is part of the palette, which saves clearing and blending. */
static void paint_palette(struct fluid *fluid, struct gfx *gfx)
{
	struct color colors[G_N_ELEMENTS(BANDS)];
	for (size_t i = 0; i < G_N_ELEMENTS(BANDS); i++)
		colors[i] = band_color(&BANDS[i], setting(fluid, HUE), setting(fluid, SATURATION));
	struct color ground = fluid->over_scene ? (struct color){0} : fluid->background;

	uint8_t pixels[PALETTE_SIZE][4];
	for (int i = 0; i < PALETTE_SIZE; i++) {
		float height = (float)(i - PALETTE_SIDE) / (PALETTE_SIDE - 1);
		struct color color = color_at(height, setting(fluid, SOFTNESS), colors, ground);
		color_to_bytes(color, pixels[i], 4);
	}
	texture_upload(&fluid->palette, gfx, (struct rect){0, 0, PALETTE_SIZE, 1}, pixels);
	fluid->palette_stale = false;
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
	pond_destroy(fluid);
}

static void bind_water(const void *self, struct gfx *gfx)
{
	const struct fluid *fluid = self;
	gfx_bind(gfx, "u_water", &fluid->pond.surface);
	gfx_bind(gfx, "u_palette", &fluid->palette);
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
	fluid->palette_stale = true;
	if (!fluid->palette.id)
		texture_init(&fluid->palette, gfx,
			     &(struct texture_spec){.width = PALETTE_SIZE, .height = 1},
			     &pond->problem);
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct fluid *fluid = self;
	pond_update(&fluid->pond, tick, status);
	fluid->palette_stale |= tick->over_scene != fluid->over_scene;
	fluid->over_scene = tick->over_scene;
	status->opaque = !status->hidden && !tick->over_scene;
	status->blends = true;
	if (tick->over_scene)
		pond_cover(&fluid->pond, tick, status);
}

static void prepare(void *self, struct gfx *gfx)
{
	struct fluid *fluid = self;
	if (fluid->palette_stale && fluid->palette.id)
		paint_palette(fluid, gfx);
	if (pond_prepare(&fluid->pond, gfx, "fluid-surface", (uint8_t[4]){0}))
		pond_shade(&fluid->pond, gfx);
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	const struct fluid *fluid = self;
	struct box view = box_of(fluid->pond.view);
	gfx_use(gfx, program_get(gfx, "fluid"), fluid->over_scene ? BLEND_OVER : BLEND_NONE);
	bind_water(fluid, gfx);
	gfx_quad(gfx, view, pond_uv(&fluid->pond, view));
}

const struct layer_type fluid_effect = {
	.name = "fluid",
	.summary =
		"A trail of shimmering colour, behind a page or a cut-out and on top of a solid picture.",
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
