#include "effects/oil.h"

#include <math.h>

#include "effects/noise.h"

/* Thickness runs across the table of colours, and strength down it. */
enum { THICKNESSES = 256 };
enum { CLEAR, FILM, GLEAM, ROWS };

/* From the thinnest film to the thickest: rounds of colour, and bright lines with clearer gaps.
 * Three lines to a round put one on every gold, which would turn olive in a gap. More lines
 * would show the steps between thicknesses. */
#define ORDERS (FRINGES / 3.0f)
#define ORDERS_WHEN_SOFT 1.2f
#define FRINGES 6
#define BETWEEN_FRINGES 0.48f
/* The hue that leaves the colours as they are. */
#define NATURAL_HUE 4.28f

/* The film adds more light than it holds back: it glows on black, and still tints white. */
#define GLOW 0.7f
#define OPACITY 0.56f
#define GLEAM_WHITENESS 0.35f

/* One repeat of the marbling, in shorter sides, and the steps in which it drifts by that much. */
#define MARBLING 1.5f
enum { DRIFT_STEPS = 3600 };
/* Makes the slope of a steep wave 1. */
#define SLOPE 0.0013f

bool oil_init(struct oil *oil, struct gfx *gfx, struct error *error)
{
	program_foresee(gfx, "oil-surface");
	program_foresee(gfx, "oil");
	return noise_init(&oil->noise, gfx, error) &&
	       texture_init(&oil->colors, gfx,
			    &(struct texture_spec){THICKNESSES, ROWS, .smooth = true}, error);
}

void oil_finish(struct oil *oil, struct gfx *gfx)
{
	texture_finish(&oil->colors, gfx);
	texture_finish(&oil->noise, gfx);
}

struct color color_turned(struct color color, float hue, float saturation)
{
	float r = color.r, g = color.g, b = color.b;
	float keep = cosf(hue), cross = sinf(hue) / sqrtf(3), grey = (r + g + b) / 3 * (1 - keep);
	struct color turned = {r * keep + (b - g) * cross + grey, g * keep + (r - b) * cross + grey,
			       b * keep + (g - r) * cross + grey, 1};
	float luma = color_luma(turned);
	struct color vivid = color_mix((struct color){luma, luma, luma, 1}, turned, saturation);
	return (struct color){clampf(vivid.r, 0, 1), clampf(vivid.g, 0, 1), clampf(vivid.b, 0, 1),
			      1};
}

/* The colours of one order of interference, which come round again as the film thickens. */
static struct color film_color(float order)
{
	static const struct color COLORS[] = {
		{0.98f, 0.82f, 0.58f, 1}, {0.95f, 0.48f, 0.66f, 1}, {0.6f, 0.45f, 0.92f, 1},
		{0.4f, 0.62f, 0.95f, 1},  {0.42f, 0.84f, 0.84f, 1},
	};
	enum { COUNT = G_N_ELEMENTS(COLORS) };
	float place = order * COUNT;
	int before = (int)place;
	return color_mix(COLORS[before % COUNT], COLORS[(before + 1) % COUNT],
			 place - (float)before);
}

void oil_paint(struct oil *oil, struct gfx *gfx, float hue, float saturation, float softness)
{
	uint8_t pixels[ROWS][THICKNESSES][4] = {0};
	for (int i = 0; i < THICKNESSES; i++) {
		float order = mixf(ORDERS, ORDERS_WHEN_SOFT, softness) * (float)i / THICKNESSES;
		struct color light = color_turned(film_color(order), hue - NATURAL_HUE, saturation);
		float fringe =
			0.5f + 0.5f * cosf(2 * (float)M_PI * FRINGES * (float)i / THICKNESSES);
		float amount = mixf(BETWEEN_FRINGES, 1, mixf(fringe, 0.5f, softness));
		struct color film = color_mix(
			(struct color){0}, color_with_alpha(light, OPACITY / GLOW), GLOW * amount);
		color_to_bytes(film, pixels[FILM][i], 4);
		color_to_bytes(color_mix(film, (struct color){1, 1, 1, OPACITY}, GLEAM_WHITENESS),
			       pixels[GLEAM][i], 4);
	}
	texture_upload(&oil->colors, gfx, (struct rect){0, 0, THICKNESSES, ROWS}, pixels);
}

void oil_shade(const struct oil *oil, struct gfx *gfx, const struct pond *pond)
{
	struct box space = pond->waves.space;
	float repeat = MARBLING * MIN(pond->view.width, pond->view.height);
	float drift = (float)(pond->step % DRIFT_STEPS) / DRIFT_STEPS;
	gfx_bind(gfx, "u_noise", &oil->noise);
	gfx_set1(gfx, "u_slope", SLOPE * repeat / pond->waves.cell);
	gfx_quad2(gfx, space, BOX_UNIT,
		  (struct box){0, -drift, space.width / repeat, space.height / repeat});
}
