#include "ui/picker.h"

#include <math.h>

enum { SWATCH_COLUMNS = 6, SWATCH_LINES = 2, SWATCHES = SWATCH_LINES * SWATCH_COLUMNS };

static struct color from_hsv(const float hsv[3])
{
	float rgb[3];

	for (int i = 0; i < 3; i++) {
		float sector = fmodf(5 - 2 * i + 6 * hsv[0], 6);
		float level = hsv[2] * (1 - hsv[1] * clampf(fminf(sector, 4 - sector), 0, 1));

		rgb[i] = roundf(255 * level) / 255;
	}
	return (struct color){rgb[0], rgb[1], rgb[2], 1};
}

static bool same_color(struct color a, struct color b)
{
	return fabsf(a.r - b.r) + fabsf(a.g - b.g) + fabsf(a.b - b.b) < 0.5f / 255;
}

/* Takes up a colour that the sliders did not choose. */
static void picker_follow(struct picker *picker, struct color color)
{
	float high = fmaxf(color.r, fmaxf(color.g, color.b));
	float spread = high - fminf(color.r, fminf(color.g, color.b));

	if (same_color(color, from_hsv(picker->hsv)))
		return;
	if (spread > 0) {
		float sector = high == color.r   ? 6 + (color.g - color.b) / spread
			       : high == color.g ? 2 + (color.b - color.r) / spread
						 : 4 + (color.r - color.g) / spread;

		picker->hsv[0] = fmodf(sector, 6) / 6;
	}
	picker->hsv[1] = high > 0 ? spread / high : 0;
	picker->hsv[2] = high;
}

static struct color swatch(int index)
{
	static const uint32_t colors[SWATCHES] = {0xffffff, 0xffd43b, 0xff922b, 0xf03e3e,
						  0xf783ac, 0xae3ec9, 0x111318, 0x2c3e50,
						  0x3b5bdb, 0x4dabf7, 0x12b886, 0x94d82d};
	uint32_t rgb = colors[index];

	return (struct color){(rgb >> 16) / 255.0f, (rgb >> 8 & 255) / 255.0f, (rgb & 255) / 255.0f,
			      1};
}

static void compose_swatches(struct form *form, int first_id, struct color chosen, int line,
			     struct box area)
{
	struct canvas *canvas = &form->canvas;
	float unit = canvas->unit, width = area.width / SWATCH_COLUMNS;

	for (int column = 0; column < SWATCH_COLUMNS; column++) {
		int i = line * SWATCH_COLUMNS + column;
		struct box cell = {area.x + column * width, area.y, width, area.height};
		struct point centre = {roundf(box_centre(cell).x), roundf(box_centre(cell).y)};

		widget_highlight(canvas, box_about(centre, roundf(34 * unit)), width,
				 form_add(form, first_id + i, TARGET_BUTTON, cell));
		canvas_rimmed(canvas, box_about(centre, roundf(26 * unit)), width, swatch(i), unit,
			      color_mix(swatch(i), canvas->palette.text, 0.3f));
		if (same_color(swatch(i), chosen))
			widget_icon(canvas, ICON_TICK, centre,
				    color_luma(chosen) > 0.5f ? UI_DARK : UI_LIGHT);
	}
}

/* The track shows the colour that each place on it would give; for the hue, at full strength. */
static void compose_part(const struct picker *picker, struct form *form, int id, int part,
			 struct box row)
{
	static const char *const names[] = {"Hue", "Saturation", "Brightness"};
	struct canvas *canvas = &form->canvas;
	struct box line = slider_travel(canvas, row);
	float hsv[3] = {picker->hsv[0], part ? picker->hsv[1] : 1, part ? picker->hsv[2] : 1};
	float width = 2 * roundf(7 * canvas->unit);
	struct color knob = from_hsv(hsv);
	int stretches = part ? 1 : 6;
	bool pressed;

	slider_begin(form, id, names[part], row, &pressed);
	canvas_plate(canvas, box_grow(line, width / 2 + 1), width, canvas->palette.track);
	for (int i = 0; i < stretches; i++) {
		struct point ends[2];
		struct color colors[2];

		for (int end = 0; end < 2; end++) {
			hsv[part] = (float)(i + end) / stretches;
			ends[end] = (struct point){line.x + line.width * hsv[part], line.y};
			colors[end] = from_hsv(hsv);
		}
		canvas_gradient(canvas, ends[0], ends[1], width, colors[0], colors[1]);
	}
	slider_knob(canvas, row, picker->hsv[part], pressed, knob);
}

float picker_line_height(int line)
{
	return line < SWATCH_LINES ? FINGER : SLIDER_HEIGHT;
}

void picker_compose(struct picker *picker, struct form *form, int first_id, struct dial dial,
		    int line, struct box box)
{
	int part = line - SWATCH_LINES;

	picker_follow(picker, dial_value(dial)->color);
	if (part < 0)
		compose_swatches(form, first_id, dial_value(dial)->color, line, box);
	else
		compose_part(picker, form, first_id + SWATCHES + part, part, box);
}

void picker_act(struct picker *picker, struct form *form, int first_id, struct dial dial,
		const struct action *action)
{
	struct value value = *dial_value(dial);
	int index = action->target.id - first_id, part = index - SWATCHES;

	/* Nothing would come of a new hue for a grey, or of more saturation for black. */
	for (int later = part + 1; part >= 0 && later < 3; later++)
		if (picker->hsv[later] < 0.1f)
			picker->hsv[later] = 0.7f;
	if (part >= 0)
		picker->hsv[part] = slider_moved(&form->canvas, action, picker->hsv[part]);
	value.color =
		color_with_alpha(part >= 0 ? from_hsv(picker->hsv) : swatch(index), value.color.a);
	form->canvas.stale = true;
	/* A colour that was never given may be standing in for the show's own. */
	if (!value.given || !same_color(value.color, dial_value(dial)->color))
		dial_set(form, dial, &value);
}
