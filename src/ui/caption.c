/* A scene's caption and buttons, centred along the bottom edge. */
#include <math.h>

#include "layer/common.h"
#include "ui/overlays.h"
#include "ui/widgets.h"

/* In design units. */
static const float MARGIN = 40, GAP = 18, PADDING_X = 34, PADDING_Y = 14, LONGEST_LINE = 1240;

struct caption {
	struct form form;
	struct {
		char *text, *scene;
	} buttons[MAX_BUTTONS];
	int button_count;
	struct box keep_clear;
	bool warned;
};

/* The caption, if there is one, then the buttons: they run on like words in centred lines. */
struct flow {
	struct piece {
		const struct label *label;
		int button; /* or NO_TARGET */
		struct box box;
	} pieces[1 + MAX_BUTTONS];
	int count;
	float height;
};

static void *create(const struct layer_env *env)
{
	struct caption *caption = form_create(sizeof(*caption), env);
	struct error error;

	for (const struct value *value = &env->groups[0].values[COMMON_BUTTON];
	     value && caption->button_count < MAX_BUTTONS; value = value->next) {
		int i = caption->button_count;

		if (value->text && button_parse(value->text, &caption->buttons[i].text,
						&caption->buttons[i].scene, &error))
			caption->button_count++;
	}
	return caption;
}

static void destroy(void *self)
{
	struct caption *caption = self;

	for (int i = 0; i < caption->button_count; i++) {
		g_free(caption->buttons[i].text);
		g_free(caption->buttons[i].scene);
	}
	canvas_destroy(caption);
}

/* In the largest type that leaves most of the picture in view. */
static const struct label *fit_text(struct canvas *canvas, const char *text, float width)
{
	float unit = canvas->unit;

	for (int size = 36;; size -= 6) {
		struct label_style style = {
			size * unit, MEDIUM,
			fminf(width - 2 * PADDING_X * unit, LONGEST_LINE * unit),
			canvas->view.height * (size > 24 ? 0.2f : 0.4f), .centred = true};
		const struct label *label = canvas_label(canvas, text, style);

		if (!label->cut || size <= 24)
			return label;
	}
}

static void measure(struct caption *caption, struct flow *flow, float width)
{
	struct canvas *canvas = &caption->form.canvas;
	const char *text = canvas->env->groups[0].values[COMMON_CAPTION].text;
	float unit = canvas->unit;

	if (text && *text) {
		const struct label *label = fit_text(canvas, text, width);

		flow->pieces[flow->count++] = (struct piece){
			label,
			NO_TARGET,
			{0, 0, label->width + 2 * PADDING_X * unit,
			 fmaxf(label->height + 2 * PADDING_Y * unit, FINGER * unit)}};
	}
	for (int i = 0; i < caption->button_count; i++) {
		const struct label *label =
			widget_button_label(canvas, caption->buttons[i].text, width);

		flow->pieces[flow->count++] = (struct piece){
			label,
			i,
			{0, 0, fminf(widget_button_width(canvas, label), width), FINGER * unit}};
	}
}

/* How many pieces from `first` on fit in a line, and the width that they take. */
static int fill_line(const struct flow *flow, int first, float width, float gap, float *taken)
{
	int end = first + 1;

	*taken = flow->pieces[first].box.width;
	while (end < flow->count && *taken + gap + flow->pieces[end].box.width <= width)
		*taken += gap + flow->pieces[end++].box.width;
	return end - first;
}

static void arrange(struct flow *flow, float width, float unit)
{
	float gap = GAP * unit, taken;

	for (int first = 0; first < flow->count;) {
		struct piece *line = &flow->pieces[first];
		int count = fill_line(flow, first, width, gap, &taken);

		/* The caption shares its line with all of the buttons or with none. */
		if (line->button == NO_TARGET &&
		    (count < flow->count || line->box.height > 1.2f * FINGER * unit)) {
			count = 1;
			taken = line->box.width;
		}

		float x = (width - taken) / 2, height = line->box.height;

		flow->height += first ? gap : 0;
		for (int i = 0; i < count; i++) {
			line[i].box = (struct box){x, flow->height, line[i].box.width, height};
			x += line[i].box.width + gap;
		}
		flow->height += height;
		first += count;
	}
}

static void lay_out(struct caption *caption, struct flow *flow, float right)
{
	float unit = caption->form.canvas.unit, width = right - 2 * MARGIN * unit;

	*flow = (struct flow){0};
	measure(caption, flow, width);
	arrange(flow, width, unit);
	for (int i = 0; i < flow->count; i++) {
		flow->pieces[i].box.x += MARGIN * unit;
		flow->pieces[i].box.y +=
			caption->form.canvas.view.height - MARGIN * unit - flow->height;
	}
}

static bool overlaps(const struct flow *flow, struct box box)
{
	for (int i = 0; i < flow->count; i++)
		if (!rect_empty(rect_intersect(rect_around(flow->pieces[i].box), rect_around(box))))
			return true;
	return false;
}

static void warn_if_flawed(struct caption *caption, const struct flow *flow)
{
	const struct layer_env *env = caption->form.canvas.env;
	struct error error;

	for (int i = 0; i < flow->count && !caption->warned; i++) {
		const struct label *label = flow->pieces[i].label;
		int key = flow->pieces[i].button == NO_TARGET ? COMMON_CAPTION : COMMON_BUTTON;

		if (!label->cut && !label->lacks_glyphs)
			continue;
		settings_blame(
			&env->groups[0], key, &error, "a %s %s", common_params[key].name,
			label->cut
				? "is too long for this screen, and is cut short"
				: "has characters that no font has; put one in the show's fonts/ folder");
		env->calls->warn(env->host, error.text);
		caption->warned = true;
	}
}

static void compose(struct caption *caption)
{
	struct canvas *canvas = &caption->form.canvas;
	struct flow flow;

	lay_out(caption, &flow, canvas->view.width);
	warn_if_flawed(caption, &flow);
	if (overlaps(&flow, caption->keep_clear) && caption->keep_clear.x > 500 * canvas->unit)
		lay_out(caption, &flow, caption->keep_clear.x);
	for (const struct piece *piece = flow.pieces; piece < flow.pieces + flow.count; piece++) {
		if (piece->button == NO_TARGET) {
			widget_card(canvas, piece->box, 20 * canvas->unit, 0.84f);
			canvas_put(canvas, piece->label, piece->box, ALIGN_CENTRE, UI_LIGHT);
		} else {
			widget_button(&caption->form, piece->button, piece->label, piece->box,
				      BUTTON_LIGHT);
		}
	}
}

static bool event(void *self, const struct event *event)
{
	struct caption *caption = self;
	const struct layer_env *env = caption->form.canvas.env;
	struct action action = form_event(&caption->form, event);

	if (action.type == ACTION_CLICK)
		env->calls->go_to(env->host, caption->buttons[action.target.id].scene);
	return action.type != ACTION_NONE;
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct caption *caption = self;
	struct canvas *canvas = &caption->form.canvas;

	if (canvas->stale || tick->keep_clear.height != caption->keep_clear.height ||
	    tick->keep_clear.x != caption->keep_clear.x) {
		caption->keep_clear = tick->keep_clear;
		form_begin(&caption->form);
		compose(caption);
		canvas_end(canvas, status);
	}
	status->hidden = canvas_empty(canvas);
	status->extent = canvas_extent(canvas);
	status->covers = box_of(status->extent);
}

const struct layer_type caption_layer = {
	.name = "caption",
	.create = create,
	.destroy = destroy,
	.configure = canvas_configure,
	.event = event,
	.update = update,
	.prepare = canvas_prepare,
	.draw = canvas_draw,
};
