/* The reveal scene: a finger paints one picture over another, or over a pen sketch of itself. */

#include <glib.h>

#include "layer/layer.h"
#include "media/picture.h"
#include "scenes/picture-care.h"
#include "scenes/reveal/brushes.h"
#include "scenes/surround.h"

enum {
	IMAGE,
	BASE,
	FIT,
	PAINT,
	EDGE,
	RADIUS,
	FEATHER,
	RIM,
	RIM_WIDTH,
	FADE,
	ZOOM,
	SHIFT,
	INK,
	DETAIL
};

#define ROUGH_RADIUS 0.2295
#define SOFT_RADIUS 0.1
#define CRISP_RADIUS 0.16

static const struct param params[] = {
	[IMAGE] = {"image", PARAM_FILE, NULL, "The picture that visitors paint into being.",
		   PARAM_REQUIRED, .label = "Picture"},
	[BASE] = {"base", PARAM_FILE, NULL,
		  "The picture that is there first; left out, a pen sketch of the image.",
		  .label = "Picture beneath"},
	[FIT] = PARAM_FIT,
	[PAINT] = {"paint", PARAM_CHOICE, "stay",
		   "Paint stays, dries away, or is only a spotlight under the finger.", PARAM_PANEL,
		   .choices = PARAM_CHOICES("stay", "fade", "spotlight"), .label = "Paint"},
	[EDGE] =
		{"edge", PARAM_CHOICE, "rough",
		 "A ragged edge that follows the picture's colours, a soft circle, or a crisp one; a crisp spotlight is a lens.",
		 PARAM_PANEL, .choices = PARAM_CHOICES("rough", "soft", "crisp"), .label = "Edge"},
	[RADIUS] =
		{"radius", PARAM_NUMBER, G_STRINGIFY(ROUGH_RADIUS),
		 "How far the brush can reach, as a fraction of the height; left out, it goes by "
		 "the shorter side, and a soft edge takes " G_STRINGIFY(
			 SOFT_RADIUS) " and a crisp one " G_STRINGIFY(CRISP_RADIUS) ".",
		 PARAM_PANEL, 0.01, 1, .label = "Brush size"},
	[FEATHER] = {"feather", PARAM_NUMBER, "0.8",
		     "With edge = soft, the share of the radius that fades.", PARAM_LIVE, 0.1, 1},
	[RIM] = {"rim", PARAM_COLOR, "white", "The line round a lens.", PARAM_LIVE,
		 .label = "Lens rim"},
	[RIM_WIDTH] = {"rim-width", PARAM_NUMBER, "3",
		       "In pixels at 1080p; 0 leaves a lens with no rim or shadow.", PARAM_LIVE, 0,
		       8},
	[FADE] = {"fade", PARAM_DURATION, "5s", "With paint = fade, how long a stroke takes to go.",
		  PARAM_LIVE, 0.1, 600, .label = "Drying time"},
	[ZOOM] = {"zoom", PARAM_NUMBER, "1", "Enlarges both pictures about their centre.", 0, 0.1,
		  10},
	[SHIFT] = {"shift", PARAM_NUMBER, "0",
		   "Moves both pictures up by this fraction of their height.", 0, -1, 1,
		   .label = "Move up by"},
	[INK] = {"ink", PARAM_COLOR, NULL,
		 "The sketch's pen; left out, dark on a light background and light on a dark one.",
		 .label = "Sketch colour"},
	[DETAIL] = {"detail", PARAM_NUMBER, "0.5",
		    "The sketch, from a few bold strokes to fine ones that keep every texture.", 0,
		    0, 1, .label = "Sketch detail"},
	{0},
};

struct pair {
	struct picture *base, *image;
};

struct reveal {
	const struct layer_env *env;
	struct view view;
	struct pair shown, coming; /* after a resize the old pair stays up until the new is ready */
	struct error problem;

	struct brushes brushes;
	struct paint paint;
	/* Writing to a texture waits for the frame that reads it, so two take turns. */
	struct texture levels, spare_levels;
	struct rect spare_lacks; /* points of the grid */
	struct program *copy, *edge;
	const char *shaders[2]; /* the name of `edge`, for layer_status */
};

static const struct value *setting(const struct reveal *reveal, int key)
{
	return &reveal->env->settings->values[key];
}

static void release(struct pair *pair)
{
	picture_release(pair->base);
	picture_release(pair->image);
	*pair = (struct pair){0};
}

static struct picture_spec spec_for(const struct reveal *reveal, int key)
{
	enum fit fit = (enum fit)setting(reveal, FIT)->number;
	return (struct picture_spec){.path = setting(reveal, key)->path,
				     .width = reveal->view.width,
				     .height = reveal->view.height,
				     .fit = (enum picture_fit)fit,
				     .blur = surround_is_blur(reveal->env, fit),
				     .zoom = (float)setting(reveal, ZOOM)->number,
				     .shift = (float)setting(reveal, SHIFT)->number,
				     .survey_block = key == IMAGE ? reveal->paint.color_block : 0,
				     .pad = true,
				     .flatten = true,
				     .background = reveal->view.background,
				     .folder = reveal->env->folder};
}

static void request_pictures(struct reveal *reveal)
{
	struct media *media = reveal->env->media;
	bool sketched = !setting(reveal, BASE)->path;
	struct picture_spec spec = spec_for(reveal, sketched ? IMAGE : BASE);
	struct pair pair = {0};
	if (sketched) {
		const struct color sepia = {0.13f, 0.11f, 0.1f, 1},
				   chalk = {0.92f, 0.91f, 0.87f, 1};
		spec.blur = false; /* a print has bare margins */
		pair.image = picture_request(media, &spec);
		spec.sketch = true;
		spec.detail = (float)setting(reveal, DETAIL)->number;
		spec.survey_block = 0;
		spec.ink = setting(reveal, INK)->given          ? setting(reveal, INK)->color
			   : color_luma(spec.background) > 0.4f ? sepia
								: chalk;
	}
	pair.base = picture_request(media, &spec);
	release(&reveal->coming);
	reveal->coming = pair;
}

/* An image is laid exactly over its base, whatever its own size, so it waits to know that. */
static void request_image_over_base(struct reveal *reveal)
{
	struct picture_info base = picture_info(reveal->coming.base);
	struct picture_spec spec = spec_for(reveal, IMAGE);
	spec.aspect = (float)base.width / base.height;
	spec.fit = base.covers ? PICTURE_COVER : PICTURE_CONTAIN;
	spec.blur = base.blurred;
	spec.flatten = false;
	reveal->coming.image = picture_request(reveal->env->media, &spec);
}

static bool is_ready(struct reveal *reveal, const struct picture *picture, int key)
{
	if (picture && picture_state(picture) == PICTURE_FAILED && !reveal->problem.text[0])
		settings_blame(reveal->env->settings, key, &reveal->problem, "%s",
			       picture_problem(picture));
	return picture && picture_state(picture) == PICTURE_READY;
}

static void take_pictures(struct reveal *reveal, struct layer_status *status)
{
	struct pair *coming = &reveal->coming;
	bool has_base = is_ready(reveal, coming->base, setting(reveal, BASE)->path ? BASE : IMAGE);
	if (has_base && !coming->image)
		request_image_over_base(reveal);
	if (is_ready(reveal, coming->image, IMAGE) && has_base) {
		release(&reveal->shown);
		reveal->shown = *coming;
		*coming = (struct pair){0};
		care_warn(reveal->env, IMAGE, reveal->shown.image);
		if (setting(reveal, BASE)->path)
			care_warn(reveal->env, BASE, reveal->shown.base);
		paint_set_colors(&reveal->paint, picture_survey(reveal->shown.image));
		damage_add_all(&status->damage);
	}
}

static void *create(const struct layer_env *env)
{
	struct reveal *reveal = g_new0(struct reveal, 1);
	reveal->env = env;
	reveal->copy = program_get(env->gfx, "copy");
	/* The panel can change from one edge to another between two frames. */
	for (const char *const *name = edge_shaders; *name; name++)
		program_foresee(env->gfx, *name);
	return reveal;
}

static void destroy(void *self)
{
	struct reveal *reveal = self;
	release(&reveal->shown);
	release(&reveal->coming);
	paint_finish(&reveal->paint);
	texture_finish(&reveal->levels, reveal->env->gfx);
	texture_finish(&reveal->spare_levels, reveal->env->gfx);
	g_free(reveal);
}

static void make_levels(struct reveal *reveal, struct texture *levels)
{
	const struct paint *paint = &reveal->paint;
	struct texture_spec spec = {paint->columns, paint->rows, TEXTURE_ALPHA, .smooth = true,
				    .pixels = paint->level};
	struct error error;
	if (!texture_init(levels, reveal->env->gfx, &spec, &error))
		settings_blame(reveal->env->settings, IMAGE, &reveal->problem, "%s", error.text);
}

static bool is_lens(const struct reveal *reveal)
{
	return setting(reveal, EDGE)->number == EDGE_CRISP &&
	       setting(reveal, PAINT)->number == PAINT_SPOTLIGHT;
}

static struct edge_spec wanted_edge(const struct reveal *reveal)
{
	static const double usual_radius[] = {ROUGH_RADIUS, SOFT_RADIUS, CRISP_RADIUS};
	const struct view *view = &reveal->view;
	enum edge_kind kind = (enum edge_kind)setting(reveal, EDGE)->number;
	double radius = setting(reveal, RADIUS)->number * view->height;
	if (!setting(reveal, RADIUS)->given && setting(reveal, RADIUS)->number == ROUGH_RADIUS)
		radius = usual_radius[kind] * MIN(view->width, view->height);
	double rim = is_lens(reveal) ? setting(reveal, RIM_WIDTH)->number * view->scale : 0;
	return (struct edge_spec){kind, (float)radius, (float)setting(reveal, FEATHER)->number,
				  (float)rim};
}

static void configure_paint(struct reveal *reveal)
{
	const struct view *view = &reveal->view;
	struct paint *paint = &reveal->paint;
	struct brushes *brushes = &reveal->brushes;
	enum manner manner = (enum manner)setting(reveal, PAINT)->number;
	struct edge_spec edge = wanted_edge(reveal);

	int old_cell = paint->cell;
	bool resized = view->width != paint->width || view->height != paint->height;
	paint_configure(paint, view->width, view->height, edge, manner == PAINT_STAY);
	bool new_grid = resized || paint->cell != old_cell;
	if (old_cell && (manner != brushes->manner || (new_grid && manner == PAINT_SPOTLIGHT)))
		paint_clear(paint);
	if (resized)
		memset(brushes->pointers, 0, sizeof brushes->pointers);
	if (is_lens(reveal))
		brushes_rest(brushes, (struct point){view->width / 2.0f, view->height / 2.0f});
	brushes->manner = manner;
	brushes->fade_seconds = setting(reveal, FADE)->number;
	brushes->drying_step = (view->tier == TIER_FULL ? 33 : 66) * MILLISECOND;
	/* On a fine grid it would cost four times as much, and hardly show. */
	brushes->drifting = edge.kind == EDGE_ROUGH && !paint->fine && !view->reduce_motion;
	brushes->stirred = true;

	reveal->shaders[0] = edge_shader(&paint->edge);
	reveal->edge = program_get(reveal->env->gfx, reveal->shaders[0]);
	if (new_grid) {
		make_levels(reveal, &reveal->levels);
		make_levels(reveal, &reveal->spare_levels);
		reveal->spare_lacks = (struct rect){0};
	}
}

static void configure(void *self, const struct view *view)
{
	struct reveal *reveal = self;
	struct view old = reveal->view;
	reveal->view = *view;
	configure_paint(reveal);
	if (view->width != old.width || view->height != old.height ||
	    view->background.r != old.background.r || view->background.g != old.background.g ||
	    view->background.b != old.background.b)
		request_pictures(reveal);
}

static bool event(void *self, const struct event *event)
{
	struct reveal *reveal = self;
	if (event->type == EVENT_WHEEL || event->type == EVENT_KEY || !reveal->paint.level)
		return false;
	brushes_event(&reveal->brushes, &reveal->paint, event);
	return true;
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct reveal *reveal = self;
	take_pictures(reveal, status);
	if (reveal->problem.text[0]) {
		status->state = LAYER_FAILED;
		status->problem = reveal->problem.text;
		return;
	}
	status->state = reveal->shown.base ? LAYER_READY : LAYER_LOADING;
	status->opaque = reveal->shown.base;
	if (reveal->shown.base)
		status->artwork = picture_artwork(reveal->shown.base);
	status->shaders = reveal->shaders;
	status->waiting = reveal->coming.base;
	status->wake = brushes_update(&reveal->brushes, &reveal->paint, tick->now);
	paint_settle(&reveal->paint, &status->damage);
}

static void prepare(void *self, struct gfx *gfx)
{
	struct reveal *reveal = self;
	struct paint *paint = &reveal->paint;
	if (rect_empty(paint->changed_points) || reveal->problem.text[0])
		return;
	struct rect lacks = rect_union(reveal->spare_lacks, paint->changed_points);
	int top = lacks.y / BAND * BAND, bottom = in_whole_bands(lacks.y + lacks.height);
	struct texture fresh = reveal->spare_levels;
	texture_upload(&fresh, gfx, (struct rect){0, top, paint->columns, bottom - top},
		       paint->level + (size_t)top * paint->columns);
	reveal->spare_levels = reveal->levels;
	reveal->levels = fresh;
	reveal->spare_lacks = paint->changed_points;
	paint->changed_points = (struct rect){0};
}

static inline struct vertex corner(const struct paint *paint, int tile_x, int tile_y)
{
	float column = tile_x * CELLS_A_TILE, row = tile_y * CELLS_A_TILE;
	struct point at = {column * paint->cell, row * paint->cell};
	return (struct vertex){at,
			       {at.x / paint->width, at.y / paint->height},
			       {(column + 0.5f) / paint->columns, (row + 0.5f) / paint->rows}};
}

/* The tiles that hold any of these pixels. */
static struct rect tiles_under(const struct paint *paint, struct rect pixels)
{
	pixels = rect_intersect(pixels, (struct rect){0, 0, paint->width, paint->height});
	int side = paint->mosaic.side, x = pixels.x / side, y = pixels.y / side;
	return (struct rect){x, y, (pixels.x + pixels.width + side - 1) / side - x,
			     (pixels.y + pixels.height + side - 1) / side - y};
}

/* Covers the stale tiles of one kind inside the clip, a quad to each run along a row. */
static void draw_tiles(const struct paint *paint, struct gfx *gfx, enum tile_kind kind,
		       struct staleness stale)
{
	struct rect clip = tiles_under(paint, gfx_clip(gfx)), all = tiles_under(paint, stale.all);
	struct vertex vertices[6 * 256];
	int count = 0, right = clip.x + clip.width;
	for (int y = clip.y; y < clip.y + clip.height; y++) {
		const struct tile *tiles = paint->mosaic.tiles + (size_t)y * paint->mosaic.columns;
		int all_end = y >= all.y && y < all.y + all.height ? all.x + all.width : 0;
		for (int x = clip.x; x < right; x++) {
			if (tiles[x].kind != kind)
				continue;
			int first = x;
			while (x < right && tiles[x].kind == kind &&
			       (tiles[x].changed >= stale.since || (x >= all.x && x < all_end)))
				x++;
			if (x == first)
				continue;
			struct vertex *quad = vertices + count;
			quad[0] = corner(paint, first, y);
			quad[1] = quad[4] = corner(paint, x, y);
			quad[2] = quad[3] = corner(paint, first, y + 1);
			quad[5] = corner(paint, x, y + 1);
			count += 6;
			if (count == G_N_ELEMENTS(vertices)) {
				gfx_triangles(gfx, vertices, count);
				count = 0;
			}
		}
	}
	gfx_triangles(gfx, vertices, count);
}

static void patch(const void *self, struct gfx *gfx, struct staleness stale)
{
	const struct reveal *reveal = self;
	if (!reveal->shown.base)
		return;
	const struct texture *base = picture_texture(reveal->shown.base);
	const struct texture *image = picture_texture(reveal->shown.image);
	gfx_use(gfx, reveal->copy, BLEND_NONE);
	gfx_bind(gfx, "u_texture", base);
	draw_tiles(&reveal->paint, gfx, TILE_BARE, stale);
	gfx_bind(gfx, "u_texture", image);
	draw_tiles(&reveal->paint, gfx, TILE_PAINTED, stale);

	gfx_use(gfx, reveal->edge, BLEND_NONE);
	gfx_bind(gfx, "u_base", base);
	gfx_bind(gfx, "u_image", image);
	gfx_bind(gfx, "u_levels", &reveal->levels);
	gfx_set(gfx, "u_shape", reveal->paint.edge.shape, 4);
	if (reveal->paint.edge.kind == EDGE_CRISP)
		gfx_set_color(gfx, "u_rim", setting(reveal, RIM)->color);
	draw_tiles(&reveal->paint, gfx, TILE_EDGE, stale);
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	patch(self, gfx, (struct staleness){.all = gfx_clip(gfx)});
}

static const char demo[] = "0.4 down 0 0.22 0.62\n"
			   "0.9 move 0 0.27 0.47\n"
			   "1.3 move 0 0.34 0.39\n"
			   "1.7 move 0 0.42 0.38\n"
			   "2.1 move 0 0.49 0.45\n"
			   "2.5 move 0 0.55 0.55\n"
			   "2.9 move 0 0.62 0.60\n"
			   "3.3 move 0 0.70 0.56\n"
			   "3.8 move 0 0.77 0.43\n"
			   "4.0 up 0\n"
			   "5.0 down 0 0.80 0.76\n"
			   "5.6 move 0 0.66 0.82\n"
			   "6.2 move 0 0.48 0.83\n"
			   "6.8 move 0 0.32 0.79\n"
			   "7.0 up 0\n";

const struct layer_type reveal_scene = {
	.name = "reveal",
	.summary = "A finger paints a picture into being.",
	.params = params,
	.background = "#f4eee0",
	.demo = demo,
	.slow_without = "base",
	.self_contained = true,
	.lasting = true,
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.event = event,
	.update = update,
	.prepare = prepare,
	.draw = draw,
	.patch = patch,
};
