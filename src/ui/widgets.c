#include "ui/widgets.h"

#include <math.h>

#include "layer/common.h"

static const float BUTTON_PADDING = 34;

void widget_card(struct canvas *canvas, struct box box, float radius, float opacity)
{
	canvas_rimmed(canvas, box, radius, color_with_alpha(canvas->palette.plate, opacity),
		      canvas->unit, color_with_alpha(canvas->palette.track, opacity));
}

void widget_icon(struct canvas *canvas, enum icon icon, struct point centre, struct color color)
{
	/* Each is two strokes. */
	static const struct point shapes[][4] = {
		[ICON_LEFT] = {{4, -10}, {-6, 0}, {-6, 0}, {4, 10}},
		[ICON_RIGHT] = {{-4, -10}, {6, 0}, {6, 0}, {-4, 10}},
		[ICON_CLOSE] = {{-9, -9}, {9, 9}, {-9, 9}, {9, -9}},
		[ICON_TICK] = {{-9, 1}, {-3, 7}, {-3, 7}, {9, -7}},
		[ICON_PLUS] = {{-9, 0}, {9, 0}, {0, -9}, {0, 9}},
		[ICON_MINUS] = {{-9, 0}, {0, 0}, {0, 0}, {9, 0}},
	};
	struct point at[4];

	for (int i = 0; i < 4; i++)
		at[i] = (struct point){centre.x + shapes[icon][i].x * canvas->unit,
				       centre.y + shapes[icon][i].y * canvas->unit};
	canvas_stroke(canvas, at[0], at[1], 3.5f * canvas->unit, color);
	canvas_stroke(canvas, at[2], at[3], 3.5f * canvas->unit, color);
}

static float edge_width(const struct canvas *canvas)
{
	return fmaxf(roundf(2 * canvas->unit), 1);
}

void widget_ring(struct canvas *canvas, struct box box, float radius, float width)
{
	struct color accent = canvas->palette.accent.fill;
	float edge = edge_width(canvas);

	canvas_rimmed(canvas, box, radius, UI_CLEAR, width + 2 * edge, palette_opposite(accent));
	canvas_rimmed(canvas, box_grow(box, -edge), radius - edge, UI_CLEAR, width, accent);
}

void widget_focus(struct canvas *canvas, struct box box, float radius, struct target_state state)
{
	float edge = edge_width(canvas);

	if (state.focused)
		widget_ring(canvas, box_grow(box, 4 * edge), radius + 4 * edge, 2 * edge);
}

void widget_highlight(struct canvas *canvas, struct box box, float radius,
		      struct target_state state)
{
	float glow = state.pressed ? 0.16f : state.hovered ? 0.08f : 0;

	canvas_rimmed(canvas, box, radius, color_with_alpha(canvas->palette.text, glow),
		      state.focused ? 3 * canvas->unit : 0, canvas->palette.bright);
}

void widget_bar(struct canvas *canvas, struct box box, float fraction)
{
	canvas_plate(canvas, box, box.height, canvas->palette.track);
	box.width = fmaxf(box.width * clampf(fraction, 0, 1), box.height);
	canvas_plate(canvas, box, box.height, canvas->palette.bright);
}

const struct label *widget_button_label(struct canvas *canvas, const char *text, float most_width)
{
	float unit = canvas->unit;

	return canvas_label(
		canvas, text,
		(struct label_style){28 * unit, SEMIBOLD, most_width - BUTTON_PADDING * unit});
}

float widget_button_width(const struct canvas *canvas, const struct label *label)
{
	return fmaxf(label->width + 2 * BUTTON_PADDING * canvas->unit,
		     1.5f * FINGER * canvas->unit);
}

void widget_button(struct form *form, int id, const struct label *label, struct box box,
		   enum button_look look)
{
	struct canvas *canvas = &form->canvas;
	struct target_state state = form_add(form, id, TARGET_BUTTON, box);
	const struct palette *palette = &canvas->palette;
	bool light = look == BUTTON_LIGHT;
	struct coat coat = state.pressed ? palette->pressed
			   : light       ? palette->button
					 : (struct coat){palette->raised, palette->text};

	if (state.hovered) {
		coat.fill = color_mix(coat.fill, palette->pressed.fill, 0.22f);
		coat.ink = palette_readable(coat.ink, coat.fill);
	}
	canvas_rimmed(canvas, box, box.height / 2, coat.fill, light ? 2 * canvas->unit : 0,
		      color_with_alpha(palette_opposite(palette->button.fill), 0.7f));
	canvas_put(canvas, label, box, ALIGN_CENTRE, coat.ink);
	widget_focus(canvas, box, box.height / 2, state);
}

void widget_icon_button(struct form *form, int id, enum icon icon, struct box box)
{
	struct canvas *canvas = &form->canvas;

	widget_highlight(canvas, box_grow(box, -8 * canvas->unit), box.height,
			 form_add(form, id, TARGET_BUTTON, box));
	widget_icon(canvas, icon, box_centre(box), canvas->palette.text);
}

bool widget_warn(const struct canvas *canvas, const struct label *label, int key, const char *room)
{
	const struct layer_env *env = canvas->env;
	const char *name = common_params[key].name;
	struct error error;

	if (label->cut)
		settings_blame(&env->groups[0], key, &error,
			       "a %s is too long for %s, and is cut short", name, room);
	else if (label->lacks_glyphs)
		settings_blame(
			&env->groups[0], key, &error,
			"a %s has characters that no font has; put one in the show's fonts/ folder",
			name);
	else
		return false;
	env->calls->warn(env->host, error.text);
	return true;
}
