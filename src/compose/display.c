#include "compose/display.h"

#include <cairo.h>

#include "backend/cec/television.h"
#include "base/alarm.h"
#include "base/problems.h"
#include "compose/arrange.h"

/* The mirror that screenshots come from is kept up to date only while someone looks. */
#define MIRROR_LASTS (5 * SECOND)

struct display {
	const struct gpu_profile *like;
	struct backend *backend;
	struct gfx *gfx;
	struct screen screen;
	struct compositor compositor;
	struct arrangement arrangement;
	uint64_t drawn;
	sd_event_source *unwatched;
	struct television *television; /* or NULL */
	bool dark;
};

static int on_unwatched(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED,
			void *data)
{
	struct display *display = data;
	texture_finish(&display->compositor.mirror.texture, display->gfx);
	return 0;
}

struct display *display_create(sd_event *loop, const struct backend_type *type,
			       const struct backend_config *config, const struct gpu_profile *like,
			       const struct backend_listener *listener, struct error *error)
{
	if (like)
		gpu_profile_impose(like);
	struct backend *backend = type->create(loop, config, listener, error);
	if (!backend)
		return NULL;
	struct display *display = g_new(struct display, 1);
	*display = (struct display){like, backend,
				    .unwatched = alarm_create(loop, on_unwatched, display)};
	if (config->uses_cec && type == &kms_backend)
		display->television = television_create(loop, config, listener);
	return display;
}

void display_destroy(struct display *display)
{
	if (!display)
		return;
	television_destroy(display->television);
	sd_event_source_disable_unref(display->unwatched);
	compositor_finish(&display->compositor);
	gfx_destroy(display->gfx);
	display->backend->type->destroy(display->backend);
	g_free(display);
}

bool display_fit(struct display *display, int quarter_turns)
{
	const struct output *output = display_output(display);
	television_light(display->television, output->connector);
	if (!output->has_context || output->width <= 0)
		return false;
	if (!display->gfx)
		display->gfx = gfx_create(display->like);
	display->screen = (struct screen){display->screen.framebuffer, output->width,
					  output->height, quarter_turns};
	display_repaint(display);
	return true;
}

const struct output *display_output(const struct display *display)
{
	return &display->backend->output;
}

struct gfx *display_gfx(const struct display *display)
{
	return display->gfx;
}

struct rect display_bounds(const struct display *display)
{
	const struct screen *screen = &display->screen;
	return screen->quarter_turns % 2 ? (struct rect){0, 0, screen->height, screen->width}
					 : (struct rect){0, 0, screen->width, screen->height};
}

void display_read_input(struct display *display)
{
	if (display->backend->type->read_input)
		display->backend->type->read_input(display->backend);
}

void display_set_power(struct display *display, bool on)
{
	if (display->dark == on && display->backend->type->set_power)
		display->backend->type->set_power(display->backend, on);
	display->dark = !on;
	television_light(display->television, display_output(display)->connector);
	television_switch(display->television, on);
}

json_t *display_list_touch(const struct display *display)
{
	json_t *names = display->backend->type->list_touch_devices ? json_array() : NULL;
	if (names)
		display->backend->type->list_touch_devices(display->backend, names);
	return names;
}

static json_t *describe_planes(const struct planes *planes)
{
	json_t *list = json_array();
	for (int i = 0; i < planes->count; i++) {
		const struct plane *plane = &planes->list[i];
		struct rect at = plane->place;
		json_array_append_new(list,
				      json_pack("{ss s[ii] s[iiii]}", "shows",
						plane->buffer ? "video" : "gl", "source",
						(int)plane->source.width, (int)plane->source.height,
						"place", at.x, at.y, at.width, at.height));
	}
	return list;
}

void display_describe(const struct display *display, json_t *status, GPtrArray *problems)
{
	const struct output *output = display_output(display);
	const struct gfx *gfx = display->gfx;
	if (output->problem[0])
		problems_note(problems, output->problem);
	television_describe(display->television, status, problems);
	json_object_update_new(
		status,
		json_pack("{ss so si ss? si sI so sb}", "output", output->name, "mode",
			  json_sprintf("%dx%d@%.0f", output->panel_width, output->panel_height,
				       output->refresh > 0 ? (double)SECOND / output->refresh : 60),
			  "rotate", display->screen.quarter_turns * 90, "gpu",
			  gfx ? gfx_caps(gfx)->renderer : NULL, "gl_objects",
			  gfx ? gfx_object_count(gfx) : 0, "frames_drawn",
			  (json_int_t)display->drawn, "planes",
			  describe_planes(&display->arrangement.planes), "software",
			  gfx && gfx_caps(gfx)->software));
}

void display_repaint(struct display *display)
{
	compositor_reset(&display->compositor, display->gfx, display_bounds(display));
	display->arrangement.division = display->compositor.division;
}

uint64_t display_frames_drawn(const struct display *display)
{
	return display->drawn;
}

bool display_present(struct display *display, struct stack stack)
{
	struct backend *backend = display->backend;
	struct compositor *compositor = &display->compositor;
	struct arrangement *arrangement = &display->arrangement;
	if (!compositor_prepare(compositor, &stack))
		return false;
	arrange(arrangement, compositor, &stack, &display->screen, backend);
	bool drawn = compositor_divide(compositor, &arrangement->division);
	if (drawn) {
		struct surface surface = backend->type->acquire(backend);
		display->screen.framebuffer = surface.framebuffer;
		compositor_draw(compositor, &stack, &display->screen, surface.age);
		display->drawn++;
	}
	backend->type->present(backend, &arrangement->planes, drawn);
	return true;
}

bool display_snapshot(struct display *display, struct stack stack, struct texture *picture)
{
	struct kept kept = {0};
	compositor_prepare(&display->compositor, &stack);
	bool taken = compositor_snapshot(&display->compositor, &stack, &kept, &(struct error){0});
	*picture = kept.texture;
	return taken;
}

/* Enlarges a picture of the surface to the panel, as the display would. */
static void scale_to_panel(const struct output *output, struct image *image)
{
	if (output->panel_width <= image->width || output->panel_height <= image->height)
		return;
	struct image large = {output->panel_width, output->panel_height};
	large.rgba = g_malloc0((size_t)large.width * large.height * 4);
	cairo_surface_t *from = cairo_image_surface_create_for_data(
		image->rgba, CAIRO_FORMAT_ARGB32, image->width, image->height, image->width * 4);
	cairo_surface_t *to = cairo_image_surface_create_for_data(
		large.rgba, CAIRO_FORMAT_ARGB32, large.width, large.height, large.width * 4);
	cairo_t *pen = cairo_create(to);
	cairo_scale(pen, (double)large.width / image->width, (double)large.height / image->height);
	cairo_set_source_surface(pen, from, 0, 0);
	cairo_pattern_set_extend(cairo_get_source(pen), CAIRO_EXTEND_PAD);
	cairo_set_operator(pen, CAIRO_OPERATOR_SOURCE);
	cairo_paint(pen);
	cairo_destroy(pen);
	cairo_surface_destroy(to);
	cairo_surface_destroy(from);
	g_free(image->rgba);
	*image = large;
}

void display_read(struct display *display, struct image *image)
{
	const struct screen *screen = &display->screen;
	const struct backend *backend = display->backend;
	if (backend->output.active && display->drawn)
		gfx_read_screen(display->gfx, screen, image);
	else
		*image = (struct image){screen->width, screen->height,
					g_malloc0_n((size_t)screen->width * screen->height, 4)};
	if (backend->output.active && backend->type->compose)
		backend->type->compose(backend, image);
	scale_to_panel(display_output(display), image);
}

bool display_capture(struct display *display, struct stack stack, bool lit, int longest_side,
		     struct image *image, struct error *error)
{
	struct gfx *gfx = display->gfx;
	struct compositor *compositor = &display->compositor;
	struct texture *mirror = &compositor->mirror.texture, copy = {0};
	compositor_prepare(compositor, &stack);
	/* The keys that light up in the service menu would spell the PIN. */
	stack = stack_below(stack, ROLE_SERVICE);
	alarm_set(display->unwatched, clock_now() + MIRROR_LASTS);
	if (!compositor_snapshot(compositor, &stack, &compositor->mirror, error))
		return false;

	struct screen screen = display->screen;
	struct box place = box_of(compositor->bounds);
	int longest = MAX(mirror->width, mirror->height);
	if (longest_side > 0) {
		int side = MIN(longest_side, longest);
		screen = (struct screen){.width = MAX(mirror->width * side / longest, 1),
					 .height = MAX(mirror->height * side / longest, 1)};
		place = (struct box){0, 0, screen.width, screen.height};
	}
	if (!texture_init(&copy, gfx,
			  &(struct texture_spec){screen.width, screen.height, .target = true},
			  error))
		return false;
	screen.framebuffer = copy.framebuffer;
	texture_set_smooth(mirror, longest_side > 0 && longest_side < longest);
	gfx_screen(gfx, &screen);
	gfx_clear(gfx, (struct color){0, 0, 0, 1});
	if (lit)
		gfx_copy(gfx, mirror, place, BOX_UNIT, BLEND_NONE);
	gfx_read_screen(gfx, &screen, image);
	texture_finish(&copy, gfx);
	if (longest_side == 0)
		scale_to_panel(display_output(display), image);
	return true;
}
