#include "scenes/shader/inlets.h"

#include "media/picture.h"
#include "media/video.h"

enum { MOST_SIDE = 4096 };

struct inlet {
	struct picture *picture; /* until it has been copied */
	struct video *video;
	struct texture texture;
	int width, height;
	int64_t length;
	bool stale;
};

struct inlets {
	const struct layer_env *env;
	const struct piece *piece;
	struct program *straighten;
	unsigned count;
	struct inlet each[]; /* as the recipe's media */
};

static const struct medium *medium_at(const struct inlets *inlets, unsigned index)
{
	return inlets->piece->recipe.media->pdata[index];
}

static int largest_side(const struct inlets *inlets)
{
	return MIN(MOST_SIDE, gfx_caps(inlets->env->gfx)->max_texture);
}

static void open_inlet(struct inlets *inlets, unsigned index)
{
	const struct layer_env *env = inlets->env;
	const struct medium *medium = medium_at(inlets, index);
	struct inlet *inlet = &inlets->each[index];
	inlet->stale = true;
	if (medium->moves) {
		inlet->video = video_open(env->media, env->gfx, medium->path,
					  &(struct video_options){.loop = true,
								  .offline = env->offline,
								  .seekable = true,
								  .width = largest_side(inlets),
								  .height = largest_side(inlets),
								  .fit = FIT_CONTAIN});
	} else {
		inlet->picture = picture_request(
			env->media,
			&(struct picture_spec){medium->path, MOST_SIDE, MOST_SIDE, PICTURE_WHOLE});
		inlets->straighten = program_get(env->gfx, "straighten");
	}
}

struct inlets *inlets_create(const struct layer_env *env, const struct piece *piece)
{
	unsigned count = piece->recipe.media->len;
	struct inlets *inlets = g_malloc0(sizeof *inlets + count * sizeof *inlets->each);
	*inlets = (struct inlets){env, piece, .count = count};
	for (unsigned i = 0; i < count; i++)
		if (piece->media[i].any)
			open_inlet(inlets, i);
	return inlets;
}

void inlets_destroy(struct inlets *inlets)
{
	for (unsigned i = 0; inlets && i < inlets->count; i++) {
		picture_release(inlets->each[i].picture);
		video_close(inlets->each[i].video);
		texture_finish(&inlets->each[i].texture, inlets->env->gfx);
	}
	g_free(inlets);
}

static enum layer_state follow_picture(const struct inlets *inlets, unsigned index,
				       struct error *error)
{
	const struct picture *picture = inlets->each[index].picture;
	if (picture_state(picture) == PICTURE_FAILED) {
		error_set(error, "%s%s", medium_at(inlets, index)->place, picture_problem(picture));
		return LAYER_FAILED;
	}
	return picture_state(picture) == PICTURE_READY && program_is_warm(inlets->straighten)
		       ? LAYER_READY
		       : LAYER_LOADING;
}

static enum layer_state follow_clip(struct inlets *inlets, unsigned index,
				    const struct video_status *clip, struct error *error)
{
	const struct medium *medium = medium_at(inlets, index);
	struct inlet *inlet = &inlets->each[index];
	if (clip->state == VIDEO_FAILED || clip->sound_only) {
		error_set(error, "%scannot play \"%s\": %s", medium->place,
			  strrchr(medium->path, '/') + 1,
			  clip->sound_only ? "it has sound, but no picture" : clip->problem);
		return LAYER_FAILED;
	}
	if (clip->state == VIDEO_LOADING)
		return LAYER_LOADING;
	double shrink = MIN(1, (double)largest_side(inlets) / MAX(clip->width, clip->height));
	if (!inlet->width) {
		inlet->width = MAX(1, (int)(clip->width * shrink));
		inlet->height = MAX(1, (int)(clip->height * shrink));
	}
	inlet->length = clip->length;
	inlet->stale |= clip->changed;
	return inlet->texture.id || program_is_warm(program_get(inlets->env->gfx,
								*video_shaders(inlet->video)))
		       ? LAYER_READY
		       : LAYER_LOADING;
}

struct inlets_status inlets_update(struct inlets *inlets, int64_t now, bool playing,
				   struct error *error)
{
	struct inlets_status status = {LAYER_READY, .wake = NEVER};
	for (unsigned i = 0; i < inlets->count && status.state != LAYER_FAILED; i++) {
		struct inlet *inlet = &inlets->each[i];
		enum layer_state state = LAYER_READY;
		if (inlet->picture) {
			state = follow_picture(inlets, i, error);
		} else if (inlet->video) {
			struct video_status clip = video_update(inlet->video, now, playing);
			state = follow_clip(inlets, i, &clip, error);
			status.changed |= clip.changed;
			status.waiting |= clip.waiting;
			status.wake = MIN(status.wake, clip.wake);
		}
		status.state = MAX(status.state, state);
	}
	return status;
}

static bool draw_inlet(struct inlets *inlets, unsigned index, struct error *error)
{
	struct gfx *gfx = inlets->env->gfx;
	const struct medium *medium = medium_at(inlets, index);
	struct inlet *inlet = &inlets->each[index];
	struct texture_spec spec = {inlet->width, inlet->height,
				    .mipmaps = inlets->piece->media[index].mipmaps, .target = true};
	if (!inlet->texture.id && !texture_init(&inlet->texture, gfx, &spec, error))
		return error_prefix(error, "%s", medium->place);
	struct box whole = {0, 0, inlet->width, inlet->height};
	gfx_target(gfx, &inlet->texture,
		   medium->flipped ? (struct box){0, whole.height, whole.width, -whole.height}
				   : whole);
	gfx_clear(gfx, (struct color){0});
	if (inlet->video) {
		video_draw(inlet->video, whole);
	} else {
		gfx_use(gfx, inlets->straighten, BLEND_NONE);
		gfx_bind(gfx, "u_texture", picture_texture(inlet->picture));
		gfx_quad(gfx, whole, BOX_UNIT);
	}
	if (inlets->piece->media[index].mipmaps)
		texture_make_mipmaps(&inlet->texture, gfx);
	return true;
}

bool inlets_draw(struct inlets *inlets, struct error *error)
{
	for (unsigned i = 0; i < inlets->count; i++) {
		struct inlet *inlet = &inlets->each[i];
		if (inlet->picture) {
			inlet->width = picture_texture(inlet->picture)->width;
			inlet->height = picture_texture(inlet->picture)->height;
		}
		if (inlet->stale && inlets->piece->media[i].sampled &&
		    !draw_inlet(inlets, i, error))
			return false;
		inlet->stale = false;
		picture_release(g_steal_pointer(&inlet->picture));
	}
	return true;
}

struct inlet_facts inlets_facts(struct inlets *inlets, const struct medium *medium)
{
	struct inlet *inlet = &inlets->each[medium->index];
	return (struct inlet_facts){&inlet->texture,
				    inlet->width,
				    inlet->height,
				    inlet->video,
				    inlet->video ? clock_seconds(video_place(inlet->video)) : 0,
				    clock_seconds(inlet->length)};
}
