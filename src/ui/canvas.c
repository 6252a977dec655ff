#include "ui/canvas.h"

#include <math.h>
#include <string.h>

#include "ui/mark.h"

void *canvas_create(size_t size, const struct layer_env *env)
{
	struct canvas *canvas = g_malloc0(size);

	canvas->env = env;
	canvas->marks = g_array_new(FALSE, FALSE, sizeof(struct mark));
	canvas->previous = g_array_new(FALSE, FALSE, sizeof(struct mark));
	canvas->lettering = lettering_create(env);
	return canvas;
}

void canvas_destroy(void *layer)
{
	struct canvas *canvas = layer;

	lettering_destroy(canvas->lettering);
	g_array_unref(canvas->marks);
	g_array_unref(canvas->previous);
	g_free(canvas);
}

void canvas_configure(void *layer, const struct view *view)
{
	struct canvas *canvas = layer;

	canvas->view = *view;
	canvas->unit = view->unit;
	canvas->palette = palette_of(canvas->env->house);
	canvas->stale = true;
}

static void swap_lists(struct canvas *canvas)
{
	GArray *spare = canvas->previous;

	canvas->previous = canvas->marks;
	canvas->marks = spare;
}

void canvas_begin(struct canvas *canvas)
{
	swap_lists(canvas);
	g_array_set_size(canvas->marks, 0);
	canvas->opacity = 1;
	canvas->stale = false;
	lettering_begin(canvas->lettering);
}

static const struct mark *mark_at(const GArray *marks, guint index)
{
	return &g_array_index(marks, struct mark, index);
}

static bool same_mark(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct mark)) == 0;
}

static void compare_lists(const struct canvas *canvas, struct damage *damage)
{
	const GArray *old = canvas->previous, *new = canvas->marks;
	guint old_end = old->len, new_end = new->len;

	while (old_end && new_end &&
	       same_mark(mark_at(old, old_end - 1), mark_at(new, new_end - 1))) {
		old_end--;
		new_end--;
	}
	for (guint i = 0; i < MAX(old_end, new_end); i++) {
		if (i < old_end && i < new_end && same_mark(mark_at(old, i), mark_at(new, i)))
			continue;
		if (i < old_end)
			damage_add(damage, mark_at(old, i)->bounds);
		if (i < new_end)
			damage_add(damage, mark_at(new, i)->bounds);
	}
}

/* Not asked for in create(): most overlays are never seen. */
static bool programs_are_warm(const struct canvas *canvas)
{
	struct gfx *gfx = canvas->env->gfx;
	bool plates = canvas_empty(canvas) || program_is_warm(program_get(gfx, "plate"));
	bool labels =
		lettering_is_empty(canvas->lettering) || program_is_warm(program_get(gfx, "label"));

	return plates && labels;
}

void canvas_end(struct canvas *canvas, struct layer_status *status)
{
	enum lettering_state labels = lettering_state(canvas->lettering);

	canvas->behind = !programs_are_warm(canvas) || labels == LETTERING_LACKING;
	if (canvas->behind) {
		swap_lists(canvas);
	} else {
		compare_lists(canvas, &status->damage);
		lettering_show(canvas->lettering);
		canvas->has_shown = true;
	}
	if (canvas->behind || labels != LETTERING_READY)
		canvas->stale = status->waiting = true;
	if (!canvas->has_shown)
		status->state = LAYER_LOADING;
}

bool canvas_empty(const struct canvas *canvas)
{
	return canvas->marks->len == 0;
}

struct rect canvas_extent(const struct canvas *canvas)
{
	struct rect extent = {0};

	for (guint i = 0; i < canvas->marks->len; i++)
		extent = rect_union(extent, mark_at(canvas->marks, i)->bounds);
	return extent;
}

static void add_mark(struct canvas *canvas, struct mark mark)
{
	mark.color.a *= canvas->opacity;
	mark.second.a *= canvas->opacity;
	if (!rect_empty(mark.bounds))
		g_array_append_val(canvas->marks, mark);
}

void canvas_rimmed(struct canvas *canvas, struct box box, float radius, struct color fill,
		   float rim_width, struct color rim)
{
	struct rect bounds = {lroundf(box.x), lroundf(box.y), lroundf(box.width),
			      lroundf(box.height)};

	radius = fminf(roundf(radius), MIN(bounds.width, bounds.height) / 2.0f);
	add_mark(canvas,
		 (struct mark){.type = MARK_PLATE,
			       .bounds = bounds,
			       .radius = radius,
			       .rim_width = rim_width > 0
						    ? fminf(fmaxf(roundf(rim_width), 1), radius)
						    : 0,
			       .color = fill,
			       .second = rim_width > 0 ? rim : fill});
}

void canvas_plate(struct canvas *canvas, struct box box, float radius, struct color fill)
{
	canvas_rimmed(canvas, box, radius, fill, 0, fill);
}

void canvas_gradient(struct canvas *canvas, struct point from, struct point to, float width,
		     struct color start, struct color end)
{
	struct box span = {fminf(from.x, to.x), fminf(from.y, to.y), fabsf(to.x - from.x),
			   fabsf(to.y - from.y)};

	add_mark(canvas, (struct mark){.type = MARK_STROKE,
				       .bounds = rect_around(box_grow(span, width / 2 + 1)),
				       .from = from,
				       .to = to,
				       .radius = fmaxf(width, 1) / 2,
				       .color = start,
				       .second = end});
}

void canvas_stroke(struct canvas *canvas, struct point from, struct point to, float width,
		   struct color color)
{
	canvas_gradient(canvas, from, to, width, color, color);
}

static struct label_style in_house_style(const struct canvas *canvas, struct label_style style)
{
	style.font = canvas->env->house->font;
	style.language = canvas->env->house->language;
	return style;
}

const struct label *canvas_label(struct canvas *canvas, const char *text, struct label_style style)
{
	return lettering_get(canvas->lettering, text, in_house_style(canvas, style));
}

void canvas_foresee(struct canvas *canvas, const char *text, struct label_style style)
{
	lettering_foresee(canvas->lettering, text, in_house_style(canvas, style));
}

void canvas_put(struct canvas *canvas, const struct label *label, struct box box, enum align align,
		struct color color)
{
	struct rect bounds = label->ink;

	bounds.x += lroundf(box.x + (box.width - label->width) * align / 2);
	bounds.y += lroundf(box.y + (box.height - label->height) / 2);
	add_mark(canvas, (struct mark){label, MARK_LABEL, bounds, .color = color});
}

void canvas_text(struct canvas *canvas, const char *text, float size, int weight, struct box box,
		 enum align align, struct color color)
{
	struct label_style style = {size * canvas->unit, weight, lroundf(box.width)};

	canvas_put(canvas, canvas_label(canvas, text, style), box, align, color);
}

void canvas_prepare(void *layer, struct gfx *gfx)
{
	lettering_prepare(((struct canvas *)layer)->lettering, gfx);
}

void canvas_draw(const void *layer, struct gfx *gfx, const struct texture *below)
{
	const struct canvas *canvas = layer;
	struct rect clip = gfx_clip(gfx);

	(void)below;
	for (guint i = 0; i < canvas->marks->len; i++) {
		const struct mark *mark = mark_at(canvas->marks, i);

		if (!rect_empty(rect_intersect(mark->bounds, clip)))
			mark_draw(mark, gfx);
	}
}
