#include "scenes/slides/slide.h"

#include "base/path.h"
#include "gfx/warmth.h"
#include "process/worker.h"
#include "scenes/picture-care.h"
#include "scenes/slides/keys.h"
#include "scenes/surround.h"

/* Counted: the worker holds it too, and then uses nothing but `found`. */
struct opening {
	struct slide slide;
	struct slide_spec spec;
	bool closed;
	struct {
		char *show, *name, *caption_name;
		char *path, *caption;
		enum file_kind kind;
		struct error problem, caption_problem;
	} found;
	struct picture *picture;
	struct clip_fit fit;
	bool announced;     /* a clip's shader has been listed */
	struct box content; /* where the picture's texture or the clip lies */
	struct box drawn;   /* and how much of that is drawn */
};

static void finish(void *data)
{
	struct opening *opening = data;
	g_free(opening->found.show);
	g_free(opening->found.name);
	g_free(opening->found.caption_name);
	g_free(opening->found.path);
	g_free(opening->found.caption);
}

static const struct card *card_of(const struct opening *opening)
{
	return &opening->spec.deck->cards[opening->spec.place.card];
}

static void fail(struct opening *opening, const char *problem)
{
	deck_blame(opening->spec.env, card_of(opening), problem, &opening->slide.problem);
	opening->slide.state = LAYER_FAILED;
}

static void find(void *data)
{
	struct opening *opening = data;
	__auto_type found = &opening->found;
	found->path = path_resolve(found->show, found->show, found->name, &found->problem);
	found->kind = found->path ? file_facts_at(found->path).kind : FILE_OTHER;
	if (found->caption_name)
		found->caption = collection_read_caption(found->show, found->caption_name,
							 &found->caption_problem);
}

static void request(struct opening *opening)
{
	const struct layer_env *env = opening->spec.env;
	const struct value *values = env->settings->values;
	const struct view *view = opening->spec.view;
	struct slide *slide = &opening->slide;
	enum fit fit = (enum fit)values[KEY_FIT].number;
	if (opening->found.caption && *opening->found.caption)
		slide->caption = opening->found.caption;
	if (opening->found.caption_problem.text[0])
		env->calls->warn(env->host, opening->found.caption_problem.text);
	slide->endless = opening->found.kind == FILE_ANIMATION ||
			 (opening->spec.deck->count == 1 && values[KEY_LOOP].number);
	if (!opening->found.path)
		fail(opening, opening->found.problem.text);
	else if (deck_is_moving(card_of(opening), opening->found.kind))
		slide->video = video_open(env->media, env->gfx, opening->found.path,
					  &(struct video_options){
						  .loop = slide->endless,
						  .offline = env->offline,
						  .for_plane = true,
						  .volume = values[KEY_VOLUME].number,
						  .width = view->width,
						  .height = view->height,
						  .fit = fit,
						  .from = opening->spec.from,
					  });
	else
		opening->picture = picture_request(
			env->media, &(struct picture_spec){
					    .path = opening->found.path,
					    .page = card_of(opening)->page,
					    .width = view->width,
					    .height = view->height,
					    .fit = (enum picture_fit)fit,
					    .blur = surround_is_blur(env, fit),
					    .background = view->background,
					    .ground = care_ground(env, view),
					    .folder = env->folder,
					    .leafs = card_of(opening)->kind == CARD_PAGE,
				    });
}

static void after_finding(void *data)
{
	struct opening *opening = data;
	if (!opening->closed) {
		request(opening);
		opening->spec.env->calls->wake(opening->spec.env->host);
	}
	g_rc_box_release_full(opening, finish);
}

struct slide *slide_open(struct slide_spec spec)
{
	struct opening *opening = g_rc_box_new(struct opening);
	const struct collection *collection = spec.deck->collection;
	const char *name = spec.deck->cards[spec.place.card].name;
	const char *caption =
		collection ? collection_caption(collection, name, spec.env->house->language) : NULL;
	*opening = (struct opening){
		{spec.place, LAYER_LOADING},
		spec,
		.found = {g_strdup(spec.env->folder), g_strdup(name), g_strdup(caption)}};
	worker_run(spec.env->worker, find, after_finding, g_rc_box_acquire(opening));
	return &opening->slide;
}

void slide_close(struct slide *slide)
{
	struct opening *opening = (struct opening *)slide;
	if (!slide)
		return;
	opening->closed = true;
	video_close(slide->video);
	picture_release(opening->picture);
	clip_fit_finish(&opening->fit);
	g_rc_box_release_full(opening, finish);
}

static struct box common_part(struct box a, struct box b)
{
	return box_of(rect_intersect(rect_nearest(a), rect_nearest(b)));
}

static void update_picture(struct opening *opening)
{
	const struct picture *picture = opening->picture;
	struct slide *slide = &opening->slide;
	if (picture_state(picture) == PICTURE_FAILED)
		fail(opening, picture_problem(picture));
	if (picture_state(picture) != PICTURE_READY)
		return;
	if (slide->state != LAYER_READY)
		care_warn(opening->spec.env, KEY_SLIDES, picture);
	slide->state = LAYER_READY;
	slide->artwork = picture_artwork(picture);
	opening->content = opening->drawn = picture_place(picture);
	/* A background that is chosen while the scene plays hides the blur. */
	if (picture_info(picture).blurred && !surround_is_blur(opening->spec.env, FIT_AUTO))
		opening->drawn = common_part(opening->content, slide->artwork);
	slide->cover = picture_info(picture).transparent ? (struct box){0} : opening->drawn;
}

static void update_clip(struct opening *opening, int64_t now, bool playing)
{
	const struct layer_env *env = opening->spec.env;
	const struct value *values = env->settings->values;
	struct slide *slide = &opening->slide;
	struct box screen = view_box(opening->spec.view);
	video_set_volume(slide->video, values[KEY_VOLUME].number);
	const struct video_status *clip = &slide->clip;
	slide->clip = video_update(slide->video, now, playing);
	clip_warn(env, KEY_SLIDES, strrchr(opening->found.path, '/') + 1, slide->video);
	if (clip->state == VIDEO_FAILED || clip->sound_only)
		fail(opening, clip->sound_only ? "it has sound, but no picture" : clip->problem);
	if (slide->state == LAYER_FAILED || clip->state == VIDEO_LOADING)
		return;
	enum fit fit = clip_fit_settle(&opening->fit, env, opening->found.path, opening->spec.view,
				       (enum fit)values[KEY_FIT].number, clip);
	/* Its first frame tells which program it needs, and the scene may be playing by then. An
	 * effect hears of that only after this update. */
	if (!opening->announced) {
		opening->announced = true;
		env->calls->wake(env->host);
		return;
	}
	if (fit == FIT_AUTO || (slide->state == LAYER_LOADING && !warmth_is_complete(env->gfx)))
		return;
	slide->state = clip->state == VIDEO_FINISHED ? LAYER_FINISHED : LAYER_READY;
	slide->artwork = opening->content =
		box_of(rect_nearest(box_fit(clip->width, clip->height, screen, fit)));
	opening->drawn = common_part(opening->content, screen);
	slide->cover = !clip->opaque          ? (struct box){0}
		       : opening->fit.on_blur ? screen
					      : opening->drawn;
}

void slide_update(struct slide *slide, int64_t now, bool playing)
{
	struct opening *opening = (struct opening *)slide;
	if (slide->state == LAYER_FAILED)
		return;
	if (opening->picture)
		update_picture(opening);
	else if (slide->video)
		update_clip(opening, now, playing);
}

bool slide_fills(const struct slide *slide)
{
	return box_equal(slide->cover, view_box(((const struct opening *)slide)->spec.view));
}

static struct box moved(struct box box, float offset)
{
	return (struct box){box.x + offset, box.y, box.width, box.height};
}

struct look {
	struct gfx *gfx;
	float offset, opacity;
};

/* A part of a texture that lies over `whole`. */
static void draw_texture(struct look look, const struct texture *texture, struct box whole,
			 struct box part, bool opaque)
{
	struct box place = moved(part, look.offset), uv = box_within(whole, part);
	if (part.width <= 0 || part.height <= 0)
		return;
	if (opaque && look.opacity >= 1)
		gfx_copy(look.gfx, texture, place, uv, BLEND_NONE);
	else
		gfx_fade(look.gfx, texture, place, uv, look.opacity);
}

static void draw_blur(const struct opening *opening, struct look look, struct box part)
{
	struct box screen = view_box(opening->spec.view), sides[4];
	int count = opening->fit.on_blur ? surround_sides(screen, opening->drawn, sides) : 0;
	for (int i = 0; i < count; i++)
		draw_texture(look, picture_texture(opening->fit.blur), screen,
			     common_part(sides[i], part), true);
}

void slide_draw(const struct slide *slide, struct box part, float offset, float opacity)
{
	const struct opening *opening = (const struct opening *)slide;
	struct look look = {opening->spec.env->gfx, offset, opacity};
	struct box seen = common_part(opening->drawn, part);
	if (opening->picture) {
		draw_texture(look, picture_texture(opening->picture), opening->content, seen,
			     slide->cover.width > 0);
		return;
	}
	if (opening->fit.ground)
		gfx_fill(look.gfx, moved(part, offset),
			 color_with_alpha(ground_color(opening->fit.ground), opacity));
	draw_blur(opening, look, part);
	clip_draw_part(slide->video, look.gfx, moved(seen, offset),
		       box_within(opening->content, seen), opacity);
}

void slide_draw_around(const struct slide *slide)
{
	const struct opening *opening = (const struct opening *)slide;
	draw_blur(opening, (struct look){opening->spec.env->gfx, 0, 1},
		  view_box(opening->spec.view));
}
