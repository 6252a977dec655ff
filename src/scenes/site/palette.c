#include "scenes/site/palette.h"

#include "layer/common.h"
#include "scenes/site/keys.h"

static const struct color DARK = {0x17 / 255.0f, 0x16 / 255.0f, 0x1a / 255.0f, 1};
static const struct color LIGHT = {0.96f, 0.95f, 0.93f, 1};
static const struct color BLACK = {0, 0, 0, 1}, WHITE = {1, 1, 1, 1};

static bool has_own_text(const struct layer_env *env)
{
	const struct value *text = &env->settings->values[SITE_TEXT];
	return text->given && (text->line > 0 || !color_equal(text->color, env->house->text));
}

/* The scene's own is obeyed. The show's was not chosen for this background, and may give way. */
static struct color text_color(const struct layer_env *env, struct color background)
{
	const struct value *text = &env->settings->values[SITE_TEXT];
	if (has_own_text(env) ||
	    (text->given && color_contrast(text->color, background) >= LEAST_CONTRAST))
		return text->color;
	return color_clearer(background, DARK, LIGHT);
}

static struct color readable(struct color accent, struct color text, struct color background)
{
	for (int step = 0; step < 10; step++) {
		struct color ink = color_mix(accent, text, step / 10.0f);
		if (color_contrast(ink, background) >= LEAST_CONTRAST)
			return ink;
	}
	return text;
}

/* All but the card and the lettering of a filled button blend with whatever is really beneath. */
struct palette palette_make(const struct layer_env *env, struct color background)
{
	struct color text = text_color(env, background);
	struct color accent = env->settings->values[SITE_ACCENT].color;
	bool paper_shows_text = color_contrast(text, background) >= LEAST_CONTRAST;
	return (struct palette){{
		[SHADE_TEXT] = text,
		[SHADE_MUTED] = color_with_alpha(text, 0.66f * text.a),
		[SHADE_ACCENT] = accent,
		[SHADE_ACCENT_INK] = paper_shows_text ? readable(accent, text, background) : accent,
		[SHADE_PALE_ACCENT] = color_with_alpha(accent, 0.24f),
		[SHADE_HAIRLINE] = color_with_alpha(text, 0.16f),
		[SHADE_PANEL] = color_with_alpha(text, 0.075f),
		[SHADE_BACKGROUND] = paper_shows_text ? color_with_alpha(background, 1)
						      : color_clearer(text, DARK, LIGHT),
		[SHADE_ON_ACCENT] = color_luma(accent) > 0.55f ? BLACK : WHITE,
		[SHADE_BLACK] = BLACK,
		[SHADE_WHITE] = WHITE,
	}};
}

struct color palette_tinted(const struct palette *palette, enum shade shade, uint32_t tint)
{
	struct color color = {(float)(tint >> 16) / 255, (float)(tint >> 8 & 255) / 255,
			      (float)(tint & 255) / 255, 1};
	if (tint == 0)
		return palette->of[shade];
	if (shade == SHADE_PALE_ACCENT || shade == SHADE_PANEL)
		return color_with_alpha(color, shade == SHADE_PANEL ? 0.13f : 0.32f);
	return readable(color, palette->of[SHADE_TEXT], palette->of[SHADE_BACKGROUND]);
}

void palette_check(const struct layer_env *env, struct color background)
{
	const struct value *text = &env->settings->values[SITE_TEXT];
	const struct value *paper = &env->groups[0].values[COMMON_BACKGROUND];
	float contrast = color_contrast(text->color, background);
	struct error error;

	/* On what another scene shows, there is no telling. */
	if (!text->given || contrast >= LEAST_CONTRAST || !paper->given)
		return;
	if (has_own_text(env))
		settings_blame(
			env->settings, SITE_TEXT, &error,
			"the text cannot be read on this background: their contrast is %.1f, and should be 3 or more",
			floorf(10 * contrast) / 10);
	else
		settings_blame(
			env->groups, COMMON_BACKGROUND, &error,
			"the show's text colour cannot be read on this background (their contrast is %.1f), so another is used; give the scene a text of its own",
			floorf(10 * contrast) / 10);
	env->calls->warn(env->host, error.text);
}
