/* What the player itself has to say: why nothing plays, and a banner over the show. */
#include <math.h>

#include "ui/overlays.h"
#include "ui/widgets.h"

struct notice {
	struct canvas canvas;
	char *name, *cause, *banner;
	float progress;
};

static void *create(const struct layer_env *env)
{
	return canvas_create(sizeof(struct notice), env);
}

static void destroy(void *self)
{
	struct notice *notice = self;

	g_free(notice->name);
	g_free(notice->cause);
	g_free(notice->banner);
	canvas_destroy(notice);
}

static void replace(struct notice *notice, char **kept, const char *text)
{
	if (g_strcmp0(*kept, text) == 0)
		return;
	g_free(*kept);
	*kept = g_strdup(text);
	notice->canvas.stale = true;
}

void notice_set_cause(void *layer, const char *unit_name, const char *cause)
{
	struct notice *notice = layer;

	replace(notice, &notice->name, unit_name ? unit_name : "");
	replace(notice, &notice->cause, cause);
}

void notice_set_banner(void *layer, const char *text, float progress)
{
	struct notice *notice = layer;

	replace(notice, &notice->banner, text && *text ? text : NULL);
	notice->canvas.stale |= notice->progress != progress;
	notice->progress = progress;
}

bool notice_is_ready(const void *layer)
{
	const struct notice *notice = layer;

	return !notice->canvas.behind || !canvas_empty(&notice->canvas);
}

static void compose_cause(struct notice *notice)
{
	struct canvas *canvas = &notice->canvas;
	const struct view *view = &canvas->view;
	float unit = canvas->unit, gap = 30 * unit;
	float width = fminf(view->width - 120 * unit, 1100 * unit);
	const struct label *lines[] = {
		canvas_label(canvas, notice->name,
			     (struct label_style){64 * unit, SEMIBOLD, width}),
		canvas_label(canvas, "This screen has nothing to show at the moment.",
			     (struct label_style){32 * unit, REGULAR, width, 100 * unit, true}),
		canvas_label(
			canvas, notice->cause,
			(struct label_style){24 * unit, REGULAR, width, 0.4f * view->height, true}),
	};
	float height = lines[0]->height + lines[1]->height + lines[2]->height + 3 * gap;
	struct box box = {0, 0.47f * (view->height - height), view->width, lines[0]->height};

	canvas_plate(canvas, view_box(view), 0, UI_DARK);
	canvas_put(canvas, lines[0], box, ALIGN_CENTRE, UI_LIGHT);
	box = (struct box){0, box.y + box.height + gap / 2, view->width, lines[1]->height};
	canvas_put(canvas, lines[1], box, ALIGN_CENTRE, UI_LIGHT);
	box = (struct box){0, box.y + box.height + 2.5f * gap, view->width, lines[2]->height};
	canvas_plate(canvas,
		     (struct box){box_centre(box).x - gap, box.y - 1.25f * gap, 2 * gap,
				  fmaxf(3 * unit, 1)},
		     0, UI_ACCENT);
	canvas_put(canvas, lines[2], box, ALIGN_CENTRE, UI_QUIET);
}

static void compose_banner(struct notice *notice)
{
	struct canvas *canvas = &notice->canvas;
	float unit = canvas->unit, padding = 34 * unit, edge = 20 * unit;
	bool has_bar = notice->progress >= 0;
	struct label_style style = {30 * unit, MEDIUM,
				    fminf(canvas->view.width - 4 * padding, 1100 * unit),
				    0.3f * canvas->view.height, .centred = true};
	const struct label *label = canvas_label(canvas, notice->banner, style);
	float width = fmaxf(label->width, has_bar ? 480 * unit : 0);
	struct box text = {(canvas->view.width - width) / 2, 3 * edge, width, label->height};

	widget_card(canvas,
		    (struct box){text.x - padding, 2 * edge, width + 2 * padding,
				 text.height + 2 * edge + (has_bar ? 32 * unit : 0)},
		    edge, 0.94f);
	canvas_put(canvas, label, text, ALIGN_CENTRE, UI_LIGHT);
	if (has_bar)
		widget_bar(canvas,
			   (struct box){text.x, text.y + text.height + 16 * unit, width,
					fmaxf(10 * unit, 1)},
			   notice->progress);
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct notice *notice = self;

	(void)tick;
	if (notice->canvas.stale) {
		canvas_begin(&notice->canvas);
		if (notice->cause)
			compose_cause(notice);
		if (notice->banner)
			compose_banner(notice);
		canvas_end(&notice->canvas, status);
	}
	status->hidden = canvas_empty(&notice->canvas);
	status->opaque = notice->cause && !notice->canvas.behind;
}

const struct layer_type notice_layer = {
	.name = "notice",
	.create = create,
	.destroy = destroy,
	.configure = canvas_configure,
	.update = update,
	.prepare = canvas_prepare,
	.draw = canvas_draw,
};
