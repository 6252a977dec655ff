/* A scene's caption and buttons, centred along the bottom edge; and what a paged scene says of its
 * page. */
#include <math.h>

#include "layer/common.h"
#include "ui/overlays.h"
#include "ui/pager.h"
#include "ui/room.h"
#include "ui/widgets.h"

/* In design units. */
static const float MARGIN = 40, LEAST_MARGIN = 8, GAP = 18, PADDING_X = 34, PADDING_Y = 14;
static const float LONGEST_LINE = 1240;

enum { MOST_BUTTONS = 2 * MAX_BUTTONS }; /* the scene's and the show's */

struct button {
	char *text, *target;
};

struct caption {
	struct form form;
	/* Of struct button. Those on the screen stay, and lead where they did, until the labels of
	 * those that are wanted are ready. */
	GArray *wanted, *shown;
	struct box keep_clear, covers;
	bool warned;
	char *page_text; /* these as in layer_status */
	int page, pages;
};

/* The page's caption, the scene's, then the buttons: they run on like words in centred lines. */
struct flow {
	struct piece {
		const struct label *label;
		int button; /* or NO_TARGET */
		struct box box;
		bool of_page; /* it has a line to itself, so that the buttons stay put */
	} pieces[2 + MOST_BUTTONS];
	int count;
	float height;
};

static void *create(const struct layer_env *env)
{
	return form_create(sizeof(struct caption), env);
}

static void destroy(void *self)
{
	struct caption *caption = self;

	g_clear_pointer(&caption->wanted, g_array_unref);
	g_clear_pointer(&caption->shown, g_array_unref);
	g_free(caption->page_text);
	canvas_destroy(caption);
}

static void button_finish(void *data)
{
	struct button *button = data;

	g_free(button->text);
	g_free(button->target);
}

static void configure(void *self, const struct view *view)
{
	struct caption *caption = self;
	struct button button;

	canvas_configure(caption, view);
	caption->warned = false;
	g_clear_pointer(&caption->wanted, g_array_unref);
	caption->wanted = g_array_new(FALSE, FALSE, sizeof(button));
	g_array_set_clear_func(caption->wanted, button_finish);
	for (const struct value *value = &caption->form.canvas.env->groups[0].values[COMMON_BUTTON];
	     value && caption->wanted->len < MOST_BUTTONS; value = value->next)
		if (value->text &&
		    button_parse(value->text, &button.text, &button.target, &(struct error){0}))
			g_array_append_val(caption->wanted, button);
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

static struct piece text_piece(struct canvas *canvas, const char *text, float width, bool of_page)
{
	const struct label *label = fit_text(canvas, text, width);
	float unit = canvas->unit;

	return (struct piece){label,
			      NO_TARGET,
			      {0, 0, label->width + 2 * PADDING_X * unit,
			       fmaxf(label->height + 2 * PADDING_Y * unit, FINGER * unit)},
			      of_page};
}

static void measure(struct caption *caption, struct flow *flow, float width)
{
	struct canvas *canvas = &caption->form.canvas;
	const char *text = canvas->env->groups[0].values[COMMON_CAPTION].text;
	float unit = canvas->unit;

	if (caption->page_text)
		flow->pieces[flow->count++] = text_piece(canvas, caption->page_text, width, true);
	if (text && *text && !canvas->env->in_zone)
		flow->pieces[flow->count++] = text_piece(canvas, text, width, false);
	for (int i = 0; i < (int)caption->wanted->len; i++) {
		const struct label *label = widget_button_label(
			canvas, g_array_index(caption->wanted, struct button, i).text, width);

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
		if (line->button == NO_TARGET && (line->of_page || first + count < flow->count ||
						  line->box.height > 1.2f * FINGER * unit)) {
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

/* The margin gives way in a shallow zone, or to bring the buttons within reach. */
static float bottom_margin(const struct canvas *canvas, const struct flow *flow)
{
	float spare = (room_of(&canvas->view, 0, false).height - flow->height) / 2;
	float reachable = room_of(&canvas->view, 0, true).height;

	for (int i = 0; i < flow->count; i++)
		if (flow->pieces[i].button != NO_TARGET)
			spare = fminf(spare, reachable - flow->height + flow->pieces[i].box.y);
	return clampf(floorf(spare), fmaxf(LEAST_MARGIN * canvas->unit, 2), MARGIN * canvas->unit);
}

static float side_margin(const struct canvas *canvas)
{
	return fminf(MARGIN * canvas->unit, canvas->view.width / 16.0f);
}

bool caption_try(struct canvas *canvas, const char *text)
{
	lettering_begin(canvas->lettering);

	const struct label *label =
		fit_text(canvas, text, canvas->view.width - 2 * side_margin(canvas));
	bool ready = lettering_state(canvas->lettering) == LETTERING_READY;

	if (ready)
		pager_warn(canvas, label, text);
	canvas_prepare(canvas, canvas->env->gfx);
	return ready;
}

static void lay_out(struct caption *caption, struct flow *flow, float right)
{
	const struct canvas *canvas = &caption->form.canvas;
	float unit = canvas->unit, margin = side_margin(canvas);
	float width = right - 2 * margin;

	*flow = (struct flow){0};
	measure(caption, flow, width);
	arrange(flow, width, unit);

	float top = room_of(&canvas->view, 0, false).height - bottom_margin(canvas, flow) -
		    flow->height;

	for (int i = 0; i < flow->count; i++) {
		flow->pieces[i].box.x += margin;
		flow->pieces[i].box.y += top;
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
	for (int i = 0; i < flow->count && !caption->warned; i++)
		caption->warned =
			flow->pieces[i].of_page
				? pager_warn(&caption->form.canvas, flow->pieces[i].label,
					     caption->page_text)
				: widget_warn(&caption->form.canvas, flow->pieces[i].label,
					      flow->pieces[i].button == NO_TARGET ? COMMON_CAPTION
										  : COMMON_BUTTON,
					      caption->form.canvas.env->in_zone ? "its zone"
										: "this screen");
}

/* Returns what it covers, but for the focus ring, which comes and goes. */
static struct box compose(struct caption *caption)
{
	struct canvas *canvas = &caption->form.canvas;
	struct box panel = room_of_panel(canvas, caption->keep_clear);
	struct rect covers = {0};
	struct flow flow;

	lay_out(caption, &flow, canvas->view.width);
	warn_if_flawed(caption, &flow);
	if (overlaps(&flow, panel) && panel.x > 500 * canvas->unit)
		lay_out(caption, &flow, panel.x);
	for (const struct piece *piece = flow.pieces; piece < flow.pieces + flow.count; piece++) {
		covers = rect_union(covers, rect_around(piece->box));
		if (piece->button == NO_TARGET) {
			widget_card(canvas, piece->box, 20 * canvas->unit, canvas->palette.opacity);
			canvas_put(canvas, piece->label, piece->box, ALIGN_CENTRE,
				   canvas->palette.text);
		} else {
			widget_button(&caption->form, piece->button, piece->label, piece->box,
				      BUTTON_LIGHT);
		}
	}
	pager_put(canvas, caption->page, caption->pages, bottom_margin(canvas, &flow));
	return box_of(covers);
}

static bool event(void *self, const struct event *event)
{
	struct caption *caption = self;
	const struct layer_env *env = caption->form.canvas.env;
	struct action action = form_event(&caption->form, event);

	if (action.type == ACTION_CLICK)
		env->calls->go_to(
			env->host,
			g_array_index(caption->shown, struct button, action.target.id).target);
	return action.type != ACTION_NONE;
}

static void relist(struct caption *caption, struct layer_status *status)
{
	struct form *form = &caption->form, before = *form;

	form_begin(form);

	struct box covers = compose(caption);

	canvas_end(&form->canvas, status);
	if (form->canvas.behind) {
		memcpy(form->targets, before.targets, sizeof(form->targets));
		form->target_count = before.target_count;
		return;
	}
	caption->covers = covers;
	if (caption->shown != caption->wanted) {
		g_clear_pointer(&caption->shown, g_array_unref);
		caption->shown = g_array_ref(caption->wanted);
	}
}

static void follow_page(struct caption *caption, const struct layer_status *scene)
{
	if (g_strcmp0(scene->caption, caption->page_text) != 0) {
		g_free(caption->page_text);
		caption->page_text = g_strdup(scene->caption);
		caption->warned = false;
	} else if (scene->page == caption->page && scene->pages == caption->pages) {
		return;
	}
	caption->page = scene->page;
	caption->pages = scene->pages;
	caption->form.canvas.stale = true;
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct caption *caption = self;
	struct canvas *canvas = &caption->form.canvas;

	if (tick->scene)
		follow_page(caption, tick->scene);
	if (canvas->stale || !box_equal(tick->keep_clear, caption->keep_clear)) {
		caption->keep_clear = tick->keep_clear;
		relist(caption, status);
	}
	status->hidden = canvas_empty(canvas);
	status->extent = canvas_extent(canvas);
	status->covers = caption->covers;
}

const struct layer_type caption_layer = {
	.name = "caption",
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.event = event,
	.update = update,
	.prepare = canvas_prepare,
	.draw = canvas_draw,
	.stop = form_stop,
	.focus = form_focus,
};
