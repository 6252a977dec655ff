/* A model in pen. Its shading is drawn off-screen, where there is a depth buffer and the size may
 * be reduced; the lines are then ruled over that at the screen's own size, so they stay crisp. */
#include <glib.h>

#include "gfx/pen.h"
#include "media/model-files.h"
#include "scenes/hatch/solids.h"
#include "scenes/model/coats.h"
#include "scenes/registry.h"
#include "scenes/stand/stand.h"

enum { SPACING = STAND_KEYS, OUTLINE, INK, LINES };
enum { SPHERE, TEAPOT };
enum { BANDS = 16 };
enum { TEXELS = 2048 * 2048 }; /* of all its textures: lines show no finer detail */

static const struct param params[] = {
	[STAND_MODEL] = {"model", PARAM_FILE, "teapot",
			 "A built-in model, or an OBJ, STL, PLY, glTF or GLB file.",
			 .choices = PARAM_CHOICES("sphere", "teapot")},
	[STAND_UP] = PARAM_STAND_UP,
	[STAND_SPIN] = PARAM_STAND_SPIN,
	[SPACING] = PARAM_PEN_SPACING,
	[OUTLINE] =
		{"outline", PARAM_FLAG, NULL,
		 "Also draws the silhouette and creases; left out, yes for a file and no for a built-in model.",
		 PARAM_PANEL, .label = "Outline"},
	[INK] = {"ink", PARAM_COLOR, "#000000",
		 "The colour of the lines; the paper is the background.", PARAM_PANEL,
		 .label = "Ink"},
	[LINES] =
		{"lines", PARAM_CHOICE, NULL,
		 "Engraved lines swell to solid ink and show a file's colours as tones; even ones are four layers of one width. Left out, engraved for a file and even for a built-in model.",
		 .choices = PEN_LINES_CHOICES, .label = "Lines"},
	{0},
};

struct hatch {
	const struct layer_env *env;
	const struct value *values;
	struct stand stand;
	struct mesh_data *solid; /* a built-in model */

	enum pen_lines lines;
	bool painted, warm;
	struct coats coats;

	struct program *surface_program;
	struct texture surface, traced;
	bool surface_stale;
	struct pen pen;
};

static void ask_for_mesh(struct hatch *hatch)
{
	struct stand *stand = &hatch->stand;
	if (hatch->values[STAND_MODEL].path) {
		stand_load(stand,
			   (struct model_colors){hatch->painted ? TEXELS : 0, hatch->painted});
		return;
	}
	g_free(hatch->solid);
	hatch->solid =
		(stand->round ? solid_sphere : solid_teapot)(stand->view.tier == TIER_FULL ? 2 : 1);
	stand_place(stand, hatch->solid);
}

/* The size of the surface, over the view's. */
static float reduction(const struct hatch *hatch)
{
	const struct view *view = &hatch->stand.view;
	float factor = view->tier == TIER_FULL ? 1 : fmaxf(0.5f * view->detail, 1 / 3.0f);
	factor = fminf(1, factor / view->scale); /* those are fractions of 1080p */
	return fminf(factor, (float)gfx_caps(hatch->env->gfx)->max_texture /
				     MAX(view->width, view->height));
}

static bool make_target(struct hatch *hatch, struct texture *target, bool smooth, bool depth)
{
	float factor = reduction(hatch);
	const struct view *view = &hatch->stand.view;
	struct texture_spec spec = {(int)(view->width * factor), (int)(view->height * factor),
				    .smooth = smooth, .depth = depth};
	return stand_size_target(&hatch->stand, target, spec);
}

static void make_surface(struct hatch *hatch)
{
	const struct pen_style *style = &hatch->pen.style;
	bool smooth = !style->traced && (reduction(hatch) < 1 || style->outline);
	if (make_target(hatch, &hatch->surface, smooth, true) && style->traced)
		make_target(hatch, &hatch->traced, true, false);
}

static void *hatch_create(const struct layer_env *env)
{
	struct hatch *hatch = g_new0(struct hatch, 1);
	hatch->env = env;
	hatch->values = env->settings->values;
	stand_init(&hatch->stand, env);
	/* A sphere looks the same from every side, so it need never be redrawn for a turn. */
	hatch->stand.round =
		!hatch->values[STAND_MODEL].path && hatch->values[STAND_MODEL].number == SPHERE;
	const char *path = hatch->values[STAND_MODEL].path;
	hatch->lines = hatch->values[LINES].given ? (enum pen_lines)hatch->values[LINES].number
		       : path                     ? PEN_ENGRAVED
						  : PEN_EVEN;
	hatch->painted = path && hatch->lines == PEN_ENGRAVED && model_has_colors(path);
	hatch->surface_program = program_get(env->gfx, "surface");
	return hatch;
}

static void hatch_destroy(void *self)
{
	struct hatch *hatch = self;
	struct gfx *gfx = hatch->env->gfx;
	pen_finish(&hatch->pen, gfx);
	coats_finish(&hatch->coats, gfx);
	texture_finish(&hatch->surface, gfx);
	texture_finish(&hatch->traced, gfx);
	stand_finish(&hatch->stand);
	g_free(hatch->solid);
	g_free(hatch);
}

static void hatch_configure(void *self, const struct view *view)
{
	struct hatch *hatch = self;
	bool needs_mesh = stand_configure(&hatch->stand, view);

	/* Its lit side is blank paper, so an unfamiliar object cannot be made out without one. */
	if (!hatch->values[OUTLINE].given)
		hatch->env->settings->values[OUTLINE].number =
			hatch->values[STAND_MODEL].path != NULL;
	struct pen_style style = {
		.lines = hatch->lines,
		.spacing = pen_spacing(&hatch->env->settings->values[SPACING], hatch->lines),
		.outline = hatch->values[OUTLINE].number != 0,
		.cut_out = view->clear,
		.ink = hatch->values[INK].color,
		.paper = view->background,
		.brightness = {1, 0, 0},
		.contrast = {0.8f, 2.8f, 3},
	};
	/* A traced line is as wide as a texel or so, which suits only one near the pen's own width.
	 */
	float texel = 1 / (reduction(hatch) * view->scale);
	style.traced = style.outline && !style.cut_out && reduction(hatch) <= 0.75f && texel < 2.1f;
	struct error error;
	if (!pen_init(&hatch->pen, hatch->env->gfx, &style, view_rect(view), view->scale, &error))
		stand_fail(&hatch->stand, error.text);
	else
		make_surface(hatch);
	if (needs_mesh)
		ask_for_mesh(hatch);
}

static bool hatch_event(void *self, const struct event *event)
{
	struct hatch *hatch = self;
	return turntable_event(&hatch->stand.table, event);
}

/* How far outside a shape the pen may read, or be swayed by it, in pixels of the view. */
static int blur_margin(const struct hatch *hatch)
{
	return (int)ceilf(hatch->pen.reach + 1.5f * hatch->stand.view.width / hatch->surface.width);
}

static void hatch_update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct hatch *hatch = self;
	struct stand *stand = &hatch->stand;
	struct error error;
	if (stand_receive(stand) && hatch->painted &&
	    !coats_init(&hatch->coats, hatch->env->gfx, stand->model, LIGHTING_PEN, &error))
		stand_fail(stand, error.text);
	if (!stand_is_ready(stand, status))
		return;
	if (!hatch->warm && !(hatch->warm = coats_warm(&hatch->coats, hatch->env->gfx))) {
		status->state = LAYER_LOADING;
		return;
	}
	static const char *const PLAIN[] = {"fill", "hatch", NULL};
	static const char *const TRACED[] = {"fill", "hatch-traced", NULL};
	const struct pen_style *style = &hatch->pen.style;
	status->opaque = !style->cut_out;
	status->see_through = style->cut_out;
	status->shaders = style->traced ? TRACED : style->outline || style->cut_out ? NULL : PLAIN;
	status->one_coat = status->shaders != NULL;
	if (!stand_turn(stand, tick, status))
		return;
	stand_damage(stand, rect_grow(rect_around(shape_bounds(&stand->shape)), blur_margin(hatch)),
		     status);
	hatch->surface_stale = true;
}

/* The view in pieces. The pen costs several times what paper does, so it keeps to the model. */
struct pieces {
	struct rect inked[BANDS], paper[2 * BANDS + 2];
};

static struct pieces cut_view(const struct hatch *hatch, int margin)
{
	struct rect view = view_rect(&hatch->stand.view);
	struct rect box = rect_intersect(rect_grow(hatch->stand.bounds, margin), view);
	int under = box.y + box.height;
	struct pieces pieces = {
		.paper = {{0, 0, view.width, box.y}, {0, under, view.width, view.height - under}}};
	for (int i = 0; i < BANDS; i++) {
		int top = box.height * i / BANDS, bottom = box.height * (i + 1) / BANDS;
		struct rect band = {box.x, box.y + top, box.width, bottom - top};
		struct rect inked =
			shape_within(&hatch->stand.shape, blur_margin(hatch) + margin, band);
		int left = rect_empty(inked) ? 0 : inked.x, right = left + inked.width;
		pieces.inked[i] = inked;
		pieces.paper[2 * i + 2] = (struct rect){0, band.y, left, band.height};
		pieces.paper[2 * i + 3] =
			(struct rect){right, band.y, view.width - right, band.height};
	}
	return pieces;
}

static void hatch_prepare(void *self, struct gfx *gfx)
{
	struct hatch *hatch = self;
	if (!hatch->surface_stale || hatch->stand.failed)
		return;
	hatch->surface_stale = false;
	/* All of it: a tiled GPU would have to load a part. */
	gfx_target(gfx, &hatch->surface, view_box(&hatch->stand.view));
	gfx_clear(gfx, (struct color){1, 0.5f, 0, 1}); /* bright, level and far away */
	if (hatch->painted) {
		coats_draw(&hatch->coats, gfx, &hatch->stand.mesh, &hatch->stand.pose);
	} else {
		gfx_use(gfx, hatch->surface_program, BLEND_NONE);
		gfx_set1(gfx, "u_ambient", hatch->lines == PEN_EVEN ? 0.2f : PEN_GRAZED);
		mesh_draw(&hatch->stand.mesh, gfx, &hatch->stand.pose);
	}
	if (!hatch->pen.style.traced)
		return;
	struct pieces pieces = cut_view(hatch, 0);
	pen_trace(&hatch->pen, gfx, &hatch->surface, &hatch->traced, pieces.inked, BANDS);
}

static void hatch_draw(const void *self, struct gfx *gfx, const struct texture *below)
{
	const struct hatch *hatch = self;
	(void)below;
	if (hatch->stand.failed || !hatch->warm)
		return;
	struct pieces pieces = cut_view(hatch, lens_reach(gfx));
	if (!hatch->pen.style.cut_out)
		pen_draw_blank(&hatch->pen, gfx, pieces.paper, G_N_ELEMENTS(pieces.paper));
	pen_draw(&hatch->pen, gfx, hatch->pen.style.traced ? &hatch->traced : &hatch->surface,
		 pieces.inked, BANDS);
}

static void hatch_describe(const void *self, json_t *status)
{
	const struct hatch *hatch = self;
	stand_describe(&hatch->stand, status);
}

const struct layer_type hatch_scene = {
	.name = "hatch",
	.summary = "A 3D model in cross-hatched pen, to spin, turn and zoom.",
	.params = params,
	.background = "#ffffff",
	.extensions = MODEL_EXTENSIONS,
	.file_key = "model",
	.demo = STAND_DEMO,
	.create = hatch_create,
	.destroy = hatch_destroy,
	.configure = hatch_configure,
	.event = hatch_event,
	.update = hatch_update,
	.prepare = hatch_prepare,
	.draw = hatch_draw,
	.describe = hatch_describe,
};
