/* Water that lies on the scene: its slopes bend the picture, catch the light and cast shadows. */
#include <math.h>

#include "effects/pond.h"

enum { STRENGTH, SPEED, SIZE, DAMPING, DISPLACEMENT, LIGHT, SHADOW, LOOK };
enum look { LOOK_WATER, LOOK_GREY, LOOK_RAW };

static const struct param params[] = {
	[STRENGTH] = POND_PARAM_STRENGTH("7.5"),
	[SPEED] = POND_PARAM_SPEED("5"),
	[SIZE] = {"size", PARAM_NUMBER, "1.25", "The distance between rings.", PARAM_PANEL, 0.5,
		  2.5},
	[DAMPING] = POND_PARAM_DAMPING("0.989"),
	[DISPLACEMENT] = {"displacement", PARAM_NUMBER, "1.5", "How far waves bend the picture.",
			  PARAM_PANEL, 0, 5, .label = "Bending"},
	[LIGHT] = {"light", PARAM_NUMBER, "5", "How brightly waves catch the light.", PARAM_PANEL,
		   0, 10},
	[SHADOW] = {"shadow", PARAM_NUMBER, "2.5", "How dark the far sides of waves are.",
		    PARAM_LIVE, 0, 10},
	[LOOK] =
		{"look", PARAM_CHOICE, "water",
		 "Water, or the waves' heights laid over the scene in grey, or the simulation's raw colours.",
		 PARAM_LIVE, .choices = PARAM_CHOICES("water", "grey", "raw")},
	{0},
};

/* Lengths are pixels at 1080p. */
#define FINEST_CELL 5
#define SHORTEST_WAVE 15
#define WAVELENGTH_PER_SIZE 32
#define SHIFT_PER_DISPLACEMENT 13
/* Waves need the first to travel well, and the second for glints with no steps in them. */
#define SHORTEST_WAVE_CELLS 6
#define SMOOTH_WAVE_CELLS 8
#define RINGS 4.5f
#define LONGEST_DROP_STEPS 100
/* The height of a wave that counts as steep. */
#define STEEP 14

struct ripple {
	struct pond pond;
	enum look look;
	float wavelength; /* view pixels */
	bool smooth, precise;
};

static float setting(const struct ripple *ripple, int key)
{
	return ripple->pond.env->settings->values[key].number;
}

static const char *surface_shader(const struct ripple *ripple)
{
	return ripple->look == LOOK_WATER ? "ripple-surface" : "ripple-heights";
}

static void *create(const struct layer_env *env)
{
	return pond_create(sizeof(struct ripple), env);
}

static void bind_water(const void *self, struct gfx *gfx)
{
	gfx_bind(gfx, "u_water", &((const struct pond *)self)->surface);
}

static void configure(void *self, const struct view *view)
{
	struct ripple *ripple = self;
	struct pond *pond = &ripple->pond;
	struct gfx *gfx = ripple->pond.env->gfx;
	float wavelength = SHORTEST_WAVE + setting(ripple, SIZE) * WAVELENGTH_PER_SIZE;
	struct pond_cells cells = {FINEST_CELL, fmaxf(wavelength / SMOOTH_WAVE_CELLS, FINEST_CELL)};
	pond_configure(pond, gfx, view, cells, setting(ripple, SPEED), setting(ripple, DAMPING));

	ripple->look = (enum look)setting(ripple, LOOK);
	float shift = setting(ripple, DISPLACEMENT) * SHIFT_PER_DISPLACEMENT * view->scale;
	pond->lens = (struct lens){"ripple", .reach = shift, .bind = bind_water};
	ripple->wavelength =
		fmaxf(wavelength * view->scale, SHORTEST_WAVE_CELLS * pond->waves.cell);
	/* An fp16 coordinate is up to half a pixel out, which only nearest sampling hides. */
	ripple->precise = gfx_caps(gfx)->precision_bits > 10;
	ripple->smooth = view->tier == TIER_FULL && ripple->precise;

	float period = ripple->wavelength / pond->speed, turn = 2 * (float)M_PI / period;
	pond->style = (struct drop_style){
		.radius = 0.48f * ripple->wavelength,
		.period = period,
		.life = (int)fminf(RINGS * period, fmaxf(LONGEST_DROP_STEPS, period)),
		.line = 0.24f,
		.drips = 0.55f,
		.drip_steps = (int)lroundf(2 * period),
		.lift = -0.45f,
		.brisk = 5 * pond->speed,
	};
	/* In proportion to the water's stiffness, so that size and speed leave the height alone. */
	pond->push = 14 * setting(ripple, STRENGTH) * turn * turn;
	pond->spring = fminf(0.04f * turn * turn, WAVES_MOST_SPRING);

	program_get(gfx, surface_shader(ripple));
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct ripple *ripple = self;
	pond_update(&ripple->pond, tick, status);
	if (ripple->look != LOOK_WATER)
		return;
	status->reach = (int)ceilf(ripple->pond.lens.reach) + 1;
	status->smooth_below = ripple->smooth;
	status->needs_copy = ripple->smooth || !ripple->precise;
	pond_cover(&ripple->pond, tick, status);
}

static void prepare(void *self, struct gfx *gfx)
{
	static const uint8_t UNBENT[4] = {128, 128, 128, 0}, CLEAR[4] = {0};
	struct ripple *ripple = self;
	const uint8_t *level = ripple->look == LOOK_WATER ? UNBENT : CLEAR;
	if (!pond_prepare(&ripple->pond, gfx, surface_shader(ripple), level))
		return;

	float cells_per_radian = ripple->wavelength / ripple->pond.waves.cell / (2 * (float)M_PI);
	gfx_set1(gfx, "u_slope", cells_per_radian / (2 * STEEP));
	gfx_set1(gfx, "u_height", 1.0f / STEEP);
	gfx_set1(gfx, "u_light", setting(ripple, LIGHT) / 5);
	gfx_set1(gfx, "u_glint", powf(setting(ripple, LIGHT) / 5, 1 / 6.0f)); /* sharpened later */
	gfx_set1(gfx, "u_shadow", setting(ripple, SHADOW) / 2.5f);
	gfx_set1(gfx, "u_raw", ripple->look == LOOK_RAW);
	pond_shade(&ripple->pond, gfx);
}

/* For the looks with no lens. */
static void draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	const struct pond *pond = self;
	struct box view = box_of(pond->view);
	gfx_copy(gfx, &pond->surface, view, pond_uv(pond, view), BLEND_OVER);
}

const struct layer_type ripple_effect = {
	.name = "ripple",
	.summary = "Water over the scene: a tap spreads in rings, and a stroke leaves a wake.",
	.params = params,
	.create = create,
	.destroy = pond_destroy,
	.configure = configure,
	.event = pond_event,
	.update = update,
	.prepare = prepare,
	.draw = draw,
};
