#include "scenes/text/keys.h"

#include "layer/common.h"

#define LIGHT ((struct color){1, 1, 1, 1})
#define DARK ((struct color){0.05f, 0.05f, 0.06f, 1})
#define SHADOW_OPACITY 0.65f

/* In design units, and in pixels. */
enum { READABLE = 16, READABLE_PIXELS = 8 };

const struct param text_params[] = {
	[TEXT_WORDS] =
		{"words", PARAM_TEXT, NULL,
		 "A line to show. `\\n` starts another; `{time}`, `{date}`, `{weekday}`, `{day}` and `{short-date}` are filled in.",
		 PARAM_REPEATS | PARAM_WORDS},
	[TEXT_FILE] = {"file", PARAM_FILE, NULL, "A plain text file, in place of `words`.",
		       PARAM_WORDS, .label = "Text file"},
	[TEXT_ALIGN] = {"align", PARAM_CHOICE, "auto",
			"Where lines stand; `auto` is the side on which their script begins.",
			PARAM_LIVE,
			.choices = PARAM_CHOICES("auto", "left", "centre", "right", "center"),
			.label = "Alignment"},
	[TEXT_SIZE] =
		{"size", PARAM_NUMBER, NULL,
		 "The largest type to use, in pixels of a 1080p screen; left out, as large as fits.",
		 PARAM_LIVE, 8, 2000, .label = "Largest size"},
	[TEXT_FONT] =
		{"font", PARAM_TEXT, NULL,
		 "A font family, installed or in the show's fonts folder; left out, the show's.",
		 PARAM_INHERITED},
	[TEXT_WEIGHT] = {"weight", PARAM_CHOICE, "medium", "How heavy the letters are.", PARAM_LIVE,
			 .choices = PARAM_CHOICES("thin", "light", "regular", "medium", "semibold",
						  "bold", "black")},
	[TEXT_COLOR] =
		{"text", PARAM_COLOR, NULL,
		 "The letters' colour; left out, the show's, or one that suits the background.",
		 PARAM_LIVE | PARAM_INHERITED, .label = "Text colour"},
	[TEXT_SHADOW] =
		{"shadow", PARAM_FLAG, NULL,
		 "A soft edge that keeps letters readable over a picture; left out, yes unless there is a `background`.",
		 PARAM_LIVE},
	[TEXT_TICKER] = {"ticker", PARAM_FLAG, "no", "Runs the lines past, one after another.",
			 PARAM_LIVE, .label = "Run as a ticker"},
	[TEXT_SPEED] = {"speed", PARAM_NUMBER, "1", "A ticker's pace; 2 is twice the usual.",
			PARAM_LIVE, 0.25, 4, .label = "Ticker speed"},
	[TEXT_SEPARATOR] = {"separator", PARAM_TEXT, "•", "What stands between a ticker's lines.",
			    .label = "Ticker separator"},
	[TEXT_CLOCK] = {"clock", PARAM_CHOICE, "auto",
			"The hours of `{time}`; `auto` is the language's custom.",
			.choices = PARAM_CHOICES("auto", "12", "24"), .label = "12 or 24 hours"},
	[TEXT_SECONDS] = {"seconds", PARAM_FLAG, "no", "Shows the seconds in `{time}`.",
			  .label = "Show seconds"},
	{0},
};

bool text_has_background(const struct layer_env *env)
{
	return env->groups[0].values[COMMON_BACKGROUND].given;
}

static struct color standing_out_from(struct color color)
{
	return color_clearer(color, LIGHT, DARK);
}

static void choose_colors(struct type_style *style, const struct layer_env *env,
			  struct color background)
{
	const struct value *values = env->settings->values;
	style->ink =
		values[TEXT_COLOR].given ? values[TEXT_COLOR].color : standing_out_from(background);
	style->accent = env->house->accent.a > 0 ? env->house->accent : style->ink;
	bool shadow = values[TEXT_SHADOW].given ? values[TEXT_SHADOW].number != 0
						: !text_has_background(env);
	settings_decide(env->settings, TEXT_COLOR, (struct value){.color = style->ink});
	settings_decide(env->settings, TEXT_SHADOW, (struct value){.number = shadow});
	if (!shadow)
		return;
	/* In the background's own colour, it shows only where a picture lies between. */
	style->shadow = color_with_alpha(color_contrast(style->ink, background) >= 4.5f
						 ? background
						 : standing_out_from(style->ink),
					 SHADOW_OPACITY);
}

static struct rect free_area(const struct view *view, struct box covered, int most_side)
{
	struct rect area = view_rect(view);
	if (covered.width > 0 && covered.y > (float)view->height / 3)
		area.height = MIN(area.height, (int)covered.y);
	int width = CLAMP(area.width, 1, most_side), height = CLAMP(area.height, 1, most_side);
	return (struct rect){(area.width - width) / 2, (area.height - height) / 2, width, height};
}

struct type_style text_style(const struct layer_env *env, const struct view *view,
			     struct box covered)
{
	static const int weights[] = {100, 300, 400, 500, 600, 700, 900};
	static const enum type_align aligns[] = {TYPE_NATURAL, TYPE_LEFT, TYPE_CENTRE, TYPE_RIGHT,
						 TYPE_CENTRE};
	const struct value *values = env->settings->values;
	const char *font = values[TEXT_FONT].text;
	struct type_style style = {
		.font = font && *font ? g_intern_string(font) : NULL,
		.language = g_intern_string(env->house->language),
		.separator = g_intern_string(values[TEXT_SEPARATOR].text),
		.form = values[TEXT_TICKER].number == 0 ? FORM_BLOCK
			: view->reduce_motion           ? FORM_PAGES
							: FORM_RIBBON,
		.align = aligns[(int)values[TEXT_ALIGN].number],
		.weight = weights[(int)values[TEXT_WEIGHT].number],
		.area = free_area(view, covered, gfx_caps(env->gfx)->max_texture),
		.most_size = values[TEXT_SIZE].given ? (float)values[TEXT_SIZE].number * view->unit
						     : INFINITY,
		.readable_size = fmaxf(READABLE * view->unit, READABLE_PIXELS),
	};
	choose_colors(&style, env, view->background);
	return style;
}
