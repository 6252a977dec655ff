#include "scenes/video/sleeve.h"

#include <math.h>

#include "media/picture.h"
#include "scenes/picture-care.h"
#include "scenes/surround.h"
#include "ui/widgets.h"

enum { WAVE_BARS = 31 };

/* The card is designed at this size, and scaled to fit. */
static const float CARD_WIDTH = 1000, CARD_HEIGHT = 1080;
static const float WAVE_HEIGHT = 220, BAR_PITCH = 24, BAR_WIDTH = 11;

struct sleeve {
	struct canvas canvas;
	struct sleeve_keys keys;
	char *title, *artist;
	bool pictured; /* until that fails */
	struct picture *picture;
	bool shown;
};

static char *title_of_file(const char *path)
{
	char *name = g_filename_display_basename(path), *dot = strrchr(name, '.');
	if (dot && dot > name)
		*dot = '\0';
	return g_strdelimit(name, "_", ' ');
}

struct sleeve *sleeve_create(const struct layer_env *env, struct sleeve_keys keys,
			     const struct video_status *sound)
{
	const struct value *values = env->settings->values;
	struct sleeve *sleeve = canvas_create(sizeof *sleeve, env);
	sleeve->keys = keys;
	sleeve->title =
		*sound->title ? g_strdup(sound->title) : title_of_file(values[keys.sound].path);
	sleeve->artist = g_strdup(sound->artist);
	sleeve->pictured = values[keys.image].path || sound->has_cover;
	return sleeve;
}

void sleeve_destroy(struct sleeve *sleeve)
{
	picture_release(sleeve->picture);
	g_free(sleeve->title);
	g_free(sleeve->artist);
	canvas_destroy(sleeve);
}

void sleeve_configure(struct sleeve *sleeve, const struct view *view)
{
	const struct layer_env *env = sleeve->canvas.env;
	const struct value *values = env->settings->values;
	bool resized = !rect_equal(view_rect(view), view_rect(&sleeve->canvas.view));
	canvas_configure(sleeve, view);
	if (!sleeve->pictured || !resized)
		return;
	enum fit fit = (enum fit)values[sleeve->keys.fit].number;
	const struct picture_spec image = {values[sleeve->keys.image].path,
					   view->width,
					   view->height,
					   (enum picture_fit)fit,
					   .blur = surround_is_blur(env, fit),
					   .background = view->background,
					   .ground = care_ground(env, view),
					   .folder = env->folder};
	picture_release(sleeve->picture);
	sleeve->picture = image.path ? picture_request(env->media, &image)
				     : picture_cover_of(env->media, values[sleeve->keys.sound].path,
							view->width, view->height, fit, image.blur);
	sleeve->shown = false;
}

/* An emblem, and not a measurement: each title has its own. */
static void compose_wave(struct sleeve *sleeve, struct point centre, float scale,
			 struct color color)
{
	float phase = (float)(g_str_hash(sleeve->title) % 628) / 100;
	float width = fmaxf(roundf(BAR_WIDTH * scale), 1),
	      pitch = fmaxf(roundf(BAR_PITCH * scale), 2);
	for (int i = -WAVE_BARS / 2; i <= WAVE_BARS / 2; i++) {
		float swell = 0.5f + 0.5f * cosf(2 * (float)G_PI * i / (WAVE_BARS + 1));
		float beat =
			0.68f + 0.2f * sinf(0.9f * i + phase) + 0.12f * sinf(2.3f * i + 3 * phase);
		float height = width + 2 * roundf(WAVE_HEIGHT * scale * swell * beat / 2);
		canvas_plate(&sleeve->canvas,
			     (struct box){roundf(centre.x - width / 2) + i * pitch,
					  centre.y - height / 2, width, height},
			     width, color_with_alpha(color, 0.45f + 0.55f * swell));
	}
}

static bool paints_ground(const struct sleeve *sleeve)
{
	return !sleeve->canvas.env->groups[0].values[COMMON_BACKGROUND].given;
}

/* It stands a little high, since controls, subtitles and buttons gather at the bottom. */
static void compose_card(struct sleeve *sleeve)
{
	struct canvas *canvas = &sleeve->canvas;
	const struct palette *palette = &canvas->palette;
	struct box all = view_box(&canvas->view);
	struct color ground = paints_ground(sleeve) ? palette->plate : canvas->view.background;
	float scale = fminf(all.width / CARD_WIDTH, all.height / CARD_HEIGHT), gap = 36 * scale;
	float width = fminf(0.86f * all.width, 1500 * scale);
	const struct label *title = canvas_label(
		canvas, sleeve->title,
		(struct label_style){76 * scale, SEMIBOLD, width, 220 * scale, .centred = true});
	const struct label *artist =
		canvas_label(canvas, sleeve->artist,
			     (struct label_style){42 * scale, REGULAR, width, .centred = true});
	float wave = WAVE_HEIGHT * scale, below = *sleeve->artist ? gap / 2 + artist->height : 0;
	float top = 0.42f * all.height - (wave + gap + title->height + below) / 2;
	if (paints_ground(sleeve))
		canvas_plate(canvas, all, 0, ground);
	compose_wave(sleeve, (struct point){all.width / 2, top + wave / 2}, scale,
		     palette_readable(palette->bright, ground));
	top += wave + gap;
	canvas_put(canvas, title, (struct box){0, top, all.width, title->height}, ALIGN_CENTRE,
		   palette_readable(palette->text, ground));
	top += title->height + gap / 2;
	canvas_put(canvas, artist, (struct box){0, top, all.width, artist->height}, ALIGN_CENTRE,
		   palette_readable(palette->quiet, ground));
}

static void give_up_picture(struct sleeve *sleeve)
{
	const struct layer_env *env = sleeve->canvas.env;
	bool given = env->settings->values[sleeve->keys.image].path;
	const char *problem = picture_problem(sleeve->picture);
	struct error error;
	settings_blame(env->settings, given ? sleeve->keys.image : sleeve->keys.sound, &error,
		       "it plays over a plain card: %s", problem);
	env->calls->warn(env->host, error.text);
	g_clear_pointer(&sleeve->picture, picture_release);
	sleeve->pictured = sleeve->shown = false;
}

void sleeve_update(struct sleeve *sleeve, struct layer_status *status)
{
	if (sleeve->picture && picture_state(sleeve->picture) == PICTURE_FAILED)
		give_up_picture(sleeve);
	if (sleeve->picture && !sleeve->shown)
		care_warn(sleeve->canvas.env, sleeve->keys.image, sleeve->picture);
	if (!sleeve->picture) {
		if (sleeve->canvas.stale) {
			canvas_begin(&sleeve->canvas);
			compose_card(sleeve);
			canvas_end(&sleeve->canvas, status);
		}
		status->opaque = paints_ground(sleeve);
		status->see_through = !status->opaque;
		return;
	}
	if (picture_state(sleeve->picture) == PICTURE_LOADING) {
		status->state = LAYER_LOADING;
		return;
	}
	if (!sleeve->shown)
		damage_add_all(&status->damage);
	sleeve->shown = true;
	status->artwork = picture_artwork(sleeve->picture);
	status->see_through = picture_info(sleeve->picture).transparent;
	status->opaque = status->one_coat =
		!status->see_through && rect_holds(rect_nearest(picture_place(sleeve->picture)),
						   view_rect(&sleeve->canvas.view));
}

void sleeve_prepare(struct sleeve *sleeve, struct gfx *gfx)
{
	canvas_prepare(sleeve, gfx);
}

void sleeve_draw(const struct sleeve *sleeve, struct gfx *gfx)
{
	if (sleeve->shown)
		gfx_copy(gfx, picture_texture(sleeve->picture), picture_place(sleeve->picture),
			 BOX_UNIT,
			 picture_info(sleeve->picture).transparent ? BLEND_OVER : BLEND_NONE);
	else
		canvas_draw(sleeve, gfx, NULL);
}
