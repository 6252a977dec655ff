#include "ui/palette.h"

#define BLACK ((struct color){0, 0, 0, 1})
#define WHITE ((struct color){1, 1, 1, 1})

static bool reads(struct color ink, struct color ground)
{
	return color_contrast(ink, ground) >= 4.55f; /* WCAG's 4.5, once it is rounded to bytes */
}

static bool is_light(struct color color)
{
	return color_contrast(color, BLACK) > color_contrast(color, WHITE);
}

struct color palette_opposite(struct color color)
{
	return is_light(color) ? UI_DARK : UI_LIGHT;
}

/* A deep colour first grows as bright as it can, since white alone would make it grey. */
static struct color lightened(struct color color, float amount)
{
	float high = fmaxf(color.r, fmaxf(color.g, color.b));
	struct color vivid =
		high > 0 ? (struct color){color.r / high, color.g / high, color.b / high, 1}
			 : WHITE;

	return amount < 0.5f ? color_mix(color, vivid, 2 * amount)
			     : color_mix(vivid, WHITE, 2 * amount - 1);
}

/* Black or white, at worst, reads on anything. */
struct color palette_readable(struct color color, struct color ground)
{
	enum { STEPS = 32 };
	struct color trial = color;

	for (int step = 1; step <= STEPS && !reads(trial, ground); step++)
		trial = is_light(ground) ? color_mix(color, BLACK, (float)step / STEPS)
					 : lightened(color, (float)step / STEPS);
	return trial;
}

static void take_text(struct palette *palette, struct color text)
{
	struct color plate = palette_readable(palette_opposite(text), text);
	struct color worst_picture = is_light(text) ? WHITE : BLACK;
	struct color raised = color_mix(plate, text, 0.1f);

	palette->text = text;
	palette->plate = plate;
	palette->raised = reads(text, raised) ? raised : plate;
	palette->track = color_mix(plate, palette_opposite(plate), 0.25f);
	palette->quiet = palette_readable(color_mix(text, plate, 0.3f), plate);
	/* A pale plate looks soiled long before it is hard to read. */
	if (is_light(plate))
		palette->opacity = 0.94f;
	while (palette->opacity < 1 &&
	       !reads(text, color_mix(worst_picture, plate, palette->opacity)))
		palette->opacity = fminf(palette->opacity + 0.02f, 1);
}

struct coat palette_coat(const struct palette *palette, struct color fill)
{
	struct color ink = reads(palette->text, fill)    ? palette->text
			   : reads(palette->plate, fill) ? palette->plate
							 : palette_opposite(fill);

	return (struct coat){fill, palette_readable(ink, fill)};
}

struct palette palette_of(const struct house_style *house)
{
	struct palette palette = {UI_DARK,  UI_RAISED, UI_TRACK,
				  UI_LIGHT, UI_QUIET,  .opacity = 0.84f};
	bool has_accent = house->accent.a > 0;

	if (house->text.a > 0)
		take_text(&palette, color_with_alpha(house->text, 1));
	palette.accent =
		palette_coat(&palette, has_accent ? color_with_alpha(house->accent, 1) : UI_ACCENT);
	palette.bright = palette_readable(palette.accent.fill, palette.plate);

	struct coat pale =
		palette_coat(&palette, is_light(palette.text) ? palette.text : palette.plate);
	struct coat deep =
		palette_coat(&palette, is_light(palette.text) ? palette.plate : palette.text);

	palette.button = has_accent ? palette.accent : pale;
	palette.pressed = !has_accent                                             ? palette.accent
			  : color_contrast(pale.fill, palette.accent.fill) > 1.5f ? pale
										  : deep;
	return palette;
}
