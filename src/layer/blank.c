#include "layer/blank.h"

static void *create(const struct layer_env *env G_GNUC_UNUSED)
{
	return g_new0(struct view, 1);
}

static void configure(void *self, const struct view *view)
{
	*(struct view *)self = *view;
}

static void hide(void *self G_GNUC_UNUSED, const struct tick *tick G_GNUC_UNUSED,
		 struct layer_status *status)
{
	status->hidden = status->see_through = true;
}

static void cover(void *self G_GNUC_UNUSED, const struct tick *tick, struct layer_status *status)
{
	status->hidden = tick->scene->opaque;
	status->opaque = true;
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	const struct view *view = self;
	gfx_fill(gfx, view_box(view), view->background);
}

const struct layer_type blank_scene = {
	.name = "blank",
	.self_contained = true,
	.adapts = true,
	.create = create,
	.destroy = g_free,
	.configure = configure,
	.update = hide,
};

const struct layer_type ground_layer = {
	.name = "ground",
	.create = create,
	.destroy = g_free,
	.configure = configure,
	.update = cover,
	.draw = draw,
};
