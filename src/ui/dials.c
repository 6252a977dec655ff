#include "ui/dials.h"

#include <math.h>
#include <stdio.h>

#include "base/spelling.h"

/* In design units. */
static const float INSET = 18, KNOB = 16, TEXT_SIZE = 24, CHOICE_WIDTH = 250;

enum { KEY_STEPS = 20 };

static bool is_slider(struct dial dial)
{
	enum param_type type = dial_param(dial)->type;

	return type != PARAM_FLAG && type != PARAM_CHOICE && type != PARAM_COLOR;
}

void dial_name(struct dial dial, char *name, size_t size)
{
	const struct param *param = dial_param(dial);

	spelling_as_words(param->label ? param->label : param->name, name, size);
}

float dial_height(struct dial dial)
{
	return is_slider(dial) ? SLIDER_HEIGHT : FINGER;
}

/* Enough for about a hundred stops or more along the slider. */
static int decimals(const struct param *param)
{
	double wanted = ceil(2 - log10(param->max - param->min));

	return param->type == PARAM_INTEGER ? 0 : (int)clampf(wanted, 0, 5);
}

static int choice_count(const struct param *param)
{
	return g_strv_length((char **)param->choices);
}

static struct box inside(const struct canvas *canvas, struct box row)
{
	return (struct box){row.x + INSET * canvas->unit, row.y,
			    row.width - 2 * INSET * canvas->unit, row.height};
}

struct box slider_travel(const struct canvas *canvas, struct box row)
{
	float inset = (INSET + KNOB) * canvas->unit;

	return (struct box){row.x + inset, roundf(row.y + 64 * canvas->unit), row.width - 2 * inset,
			    0};
}

float slider_moved(const struct canvas *canvas, const struct action *action, float from)
{
	struct box line = slider_travel(canvas, action->target.box);

	return clampf(action->type == ACTION_STEP ? from + (float)action->step / KEY_STEPS
						  : (action->at.x - line.x) / line.width,
		      0, 1);
}

struct box slider_begin(struct form *form, int id, const char *name, struct box row, bool *pressed)
{
	struct canvas *canvas = &form->canvas;
	struct target_state state = {0};
	struct box text = inside(canvas, row);

	if (id != NO_TARGET)
		state = form_add(form, id, TARGET_SLIDER, row);
	*pressed = state.pressed;
	state.pressed = false;
	widget_highlight(canvas, row, 14 * canvas->unit, state);
	text.height = 52 * canvas->unit;
	canvas_text(canvas, name, TEXT_SIZE, MEDIUM,
		    (struct box){text.x, text.y, text.width * 0.75f, text.height}, ALIGN_LEFT,
		    canvas->palette.text);
	return text;
}

void slider_knob(struct canvas *canvas, struct box row, float fraction, bool pressed,
		 struct color fill)
{
	struct box line = slider_travel(canvas, row);
	struct point centre = {line.x + line.width * fraction, line.y};
	float radius = roundf((pressed ? KNOB + 4 : KNOB) * canvas->unit);

	canvas_rimmed(canvas, box_about(centre, radius), radius, fill, 4 * canvas->unit,
		      canvas->palette.text);
}

static void compose_slider(struct form *form, int id, struct dial dial, const char *name,
			   struct box row)
{
	struct canvas *canvas = &form->canvas;
	const struct param *param = dial_param(dial);
	double number = dial_value(dial)->number;
	float fraction = clampf((number - param->min) / (param->max - param->min), 0, 1);
	float half = fmaxf(roundf(4 * canvas->unit), 1);
	struct box line = slider_travel(canvas, row);
	bool pressed;
	struct box text = slider_begin(form, id, name, row, &pressed);
	struct label_style style = {TEXT_SIZE * canvas->unit, REGULAR, text.width,
				    .counter = id + 1};
	char figures[32];

	snprintf(figures, sizeof(figures), "%.*f%s", decimals(param), number,
		 param->type == PARAM_DURATION ? " s" : "");
	canvas_put(canvas, canvas_label(canvas, figures, style), text, ALIGN_RIGHT,
		   canvas->palette.quiet);
	widget_bar(canvas, (struct box){text.x, line.y - half, text.width, 2 * half},
		   (line.x - text.x + line.width * fraction) / text.width);
	slider_knob(canvas, row, fraction, pressed, canvas->palette.text);
}

static void compose_choice(struct canvas *canvas, struct dial dial, struct box box)
{
	float arrow = 24 * canvas->unit, y = box_centre(box).y;
	char word[64];

	spelling_as_words(dial_param(dial)->choices[(int)dial_value(dial)->number], word,
			  sizeof(word));
	canvas_plate(canvas, box, box.height, canvas->palette.raised);
	widget_icon(canvas, ICON_LEFT, (struct point){box.x + arrow, y}, canvas->palette.quiet);
	widget_icon(canvas, ICON_RIGHT, (struct point){box.x + box.width - arrow, y},
		    canvas->palette.quiet);
	canvas_text(canvas, word, TEXT_SIZE, MEDIUM, box_grow(box, -1.6f * arrow), ALIGN_CENTRE,
		    canvas->palette.text);
}

/* A name on the left, and the value on the right. */
static void compose_row(struct form *form, int id, struct dial dial, const char *name,
			struct box row)
{
	struct canvas *canvas = &form->canvas;
	enum param_type type = dial_param(dial)->type;
	float unit = canvas->unit, height = roundf((type == PARAM_CHOICE ? 50 : 38) * unit);
	float width =
		type == PARAM_FLAG ? height : (type == PARAM_COLOR ? 84 : CHOICE_WIDTH) * unit;
	struct box text = inside(canvas, row);
	struct box box = {text.x + text.width - width, row.y + (row.height - height) / 2, width,
			  height};

	if (id != NO_TARGET)
		widget_highlight(canvas, row, 14 * unit,
				 form_add(form, id,
					  type == PARAM_CHOICE ? TARGET_STEPPER : TARGET_BUTTON,
					  row));
	text.width -= width + 8 * unit;
	canvas_text(canvas, name, TEXT_SIZE, MEDIUM, text, ALIGN_LEFT, canvas->palette.text);
	if (type == PARAM_CHOICE) {
		compose_choice(canvas, dial, box);
	} else if (type == PARAM_COLOR) {
		canvas_rimmed(canvas, box, height, color_with_alpha(dial_value(dial)->color, 1),
			      2 * unit, canvas->palette.quiet);
	} else if (dial_value(dial)->number) {
		canvas_rimmed(canvas, box, 10 * unit, canvas->palette.accent.fill, 2 * unit,
			      canvas->palette.bright);
		widget_icon(canvas, ICON_TICK, box_centre(box), canvas->palette.accent.ink);
	} else {
		canvas_rimmed(canvas, box, 10 * unit, UI_CLEAR, 3 * unit, canvas->palette.quiet);
	}
}

void dial_compose(struct form *form, int id, struct dial dial, struct box row)
{
	const struct param *param = dial_param(dial);
	float opacity = form->canvas.opacity;
	char name[64];

	if (param->applies && !param->applies(dial.settings)) {
		form->canvas.opacity *= 0.3f;
		id = NO_TARGET;
	}
	dial_name(dial, name, sizeof(name));
	(is_slider(dial) ? compose_slider : compose_row)(form, id, dial, name, row);
	form->canvas.opacity = opacity;
}

void dial_set(const struct form *form, struct dial dial, const struct value *value)
{
	const struct layer_env *env = form->canvas.env;

	env->calls->set(env->host, dial.settings, dial.index, value);
}

static double slider_number(const struct form *form, struct dial dial, const struct action *action)
{
	const struct param *param = dial_param(dial);
	double span = param->max - param->min, stops = pow(10, decimals(param));
	double number = dial_value(dial)->number;

	if (action->type == ACTION_STEP)
		number += action->step * fmax(span / KEY_STEPS, 1 / stops);
	else
		number = param->min + span * slider_moved(&form->canvas, action, 0);
	/* Adding zero turns -0 into 0. */
	return fmax(param->min, fmin(round(number * stops) / stops, param->max)) + 0.0;
}

static double choice_number(const struct form *form, struct dial dial, const struct action *action)
{
	struct box text = inside(&form->canvas, action->target.box);
	float left_arrow = text.x + text.width - CHOICE_WIDTH * form->canvas.unit;
	bool back = fabsf(action->at.x - left_arrow) < FINGER * form->canvas.unit;
	int step = action->type == ACTION_STEP ? action->step : back ? -1 : 1;
	int count = choice_count(dial_param(dial));

	return ((int)dial_value(dial)->number + step + count) % count;
}

void dial_act(struct form *form, struct dial dial, const struct action *action)
{
	struct value value = *dial_value(dial);

	if (is_slider(dial))
		value.number = slider_number(form, dial, action);
	else if (dial_param(dial)->type == PARAM_CHOICE)
		value.number = choice_number(form, dial, action);
	else
		value.number = !value.number;
	if (value.number != dial_value(dial)->number)
		dial_set(form, dial, &value);
}
