#include "scenes/clip-fit.h"

#include "scenes/picture-care.h"
#include "scenes/surround.h"

void clip_fit_finish(struct clip_fit *clip)
{
	picture_release(clip->blur);
	*clip = (struct clip_fit){0};
}

/* The blur also tells whether a clip with room for transparency, as every GIF has, uses it. */
enum fit clip_fit_settle(struct clip_fit *clip, const struct layer_env *env, const char *path,
			 const struct view *view, enum fit asked, const struct video_status *video)
{
	enum fit fit = fit_choose(video->width, video->height, view_box(view), asked);
	bool wants_blur = fit == FIT_CONTAIN && surround_is_blur(env, asked);
	clip->on_blur = false;
	clip->ground = GROUND_OWN;
	if (!wants_blur && (asked != FIT_AUTO || video->opaque || fit == FIT_CONTAIN))
		return fit;
	if (!clip->blur)
		clip->blur = picture_blur_clip(env->media, path, wants_blur ? view->width : 1,
					       wants_blur ? view->height : 1);
	if (picture_state(clip->blur) == PICTURE_LOADING)
		return FIT_AUTO;
	if (picture_state(clip->blur) == PICTURE_FAILED && !clip->warned) {
		struct error problem;
		settings_blame(env->settings, 0, &problem, "it plays with no blur around it: %s",
			       picture_problem(clip->blur));
		env->calls->warn(env->host, problem.text);
		clip->warned = true;
	}
	if (care_ground(env, view) == PICTURE_GROUND_FREE)
		clip->ground = picture_info(clip->blur).ground;
	if (picture_state(clip->blur) == PICTURE_FAILED || picture_info(clip->blur).transparent)
		return FIT_CONTAIN;
	clip->on_blur = wants_blur;
	return fit;
}

void clip_draw_part(struct video *video, struct gfx *gfx, struct box place, struct box part,
		    float opacity)
{
	if (place.width <= 0 || place.height <= 0)
		return;
	struct vertex vertices[6];
	for (int i = 0; i < 6; i++)
		vertices[i] = video_vertex(video, box_vertex(place, i), box_vertex(part, i));
	video_use(video, opacity);
	gfx_triangles(gfx, vertices, 6);
}

void clip_warn(const struct layer_env *env, int key, const char *name, struct video *video)
{
	for (struct error note, warning; video_take_note(video, name, &note);) {
		settings_blame(env->settings, key, &warning, "%s", note.text);
		env->calls->warn(env->host, warning.text);
	}
}
