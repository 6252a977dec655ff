#include "scenes/site/exhibits.h"

#include "base/problems.h"
#include "gfx/warmth.h"
#include "scenes/site/keys.h"
#include "scenes/site/source.h"

/* Each is a process and a few frames. */
enum { MAX_OPEN_VIDEOS = 6 };

/* In screens from what is seen. */
static const float LOAD_WITHIN = 0.8f, KEEP_WITHIN = 1.2f;

void exhibits_init(struct exhibits *exhibits, const struct layer_env *env,
		   const struct layout *layout)
{
	*exhibits = (struct exhibits){
		.env = env,
		.layout = layout,
		.all = g_new0(struct exhibit, layout->frames->len),
		.held = g_array_sized_new(FALSE, FALSE, sizeof(int), layout->frames->len),
	};
}

static int held_frame(const struct exhibits *exhibits, unsigned index)
{
	return g_array_index(exhibits->held, int, index);
}

static const struct reference *reference_of(const struct exhibits *exhibits, int frame)
{
	const struct layout *layout = exhibits->layout;
	return document_reference(layout->document, LAYOUT_ITEM(layout, frame, frame)->reference);
}

static struct rect rect_of(const struct exhibits *exhibits, int frame)
{
	const struct layout *layout = exhibits->layout;
	return LAYOUT_ITEM(layout, piece, LAYOUT_ITEM(layout, frame, frame)->piece)->rect;
}

static bool reaches(const struct exhibits *exhibits, int frame, struct rect area)
{
	return !rect_empty(rect_intersect(rect_of(exhibits, frame), area));
}

static void let_go(struct exhibits *exhibits, unsigned index)
{
	struct exhibit *exhibit = &exhibits->all[held_frame(exhibits, index)];
	exhibits->open_videos -= exhibit->video != NULL;
	g_clear_pointer(&exhibit->picture, picture_release);
	g_clear_pointer(&exhibit->video, video_close);
	exhibit->ready = false;
	g_array_remove_index_fast(exhibits->held, index);
}

void exhibits_finish(struct exhibits *exhibits)
{
	while (exhibits->held && exhibits->held->len > 0)
		let_go(exhibits, 0);
	g_clear_pointer(&exhibits->held, g_array_unref);
	g_clear_pointer(&exhibits->all, g_free);
}

static float volume_of(const struct exhibits *exhibits, int frame)
{
	return reference_of(exhibits, frame)->muted
		       ? 0
		       : (float)exhibits->env->settings->values[SITE_VOLUME].number;
}

struct loading {
	struct exhibits *exhibits;
	const struct exhibits_view *view;
};

/* A clip in sight takes the place of one that is not. */
static bool make_room_for_video(struct exhibits *exhibits, int frame, struct rect seen)
{
	for (unsigned i = exhibits->held->len;
	     i-- > 0 && exhibits->open_videos == MAX_OPEN_VIDEOS;) {
		int other = held_frame(exhibits, i);
		if (exhibits->all[other].video && reaches(exhibits, frame, seen) &&
		    !reaches(exhibits, other, seen))
			let_go(exhibits, i);
	}
	return exhibits->open_videos < MAX_OPEN_VIDEOS;
}

static void load(const struct piece *piece, void *data)
{
	const struct loading *loading = data;
	struct exhibits *exhibits = loading->exhibits;
	const struct layer_env *env = exhibits->env;
	const struct frame *frame = LAYOUT_ITEM(exhibits->layout, frame, piece->first);
	const struct reference *reference = reference_of(exhibits, piece->first);
	struct exhibit *exhibit = &exhibits->all[piece->first];

	if (exhibit->picture || exhibit->video || exhibit->failed)
		return;
	if (reference->kind == REFERENCE_PICTURE) {
		struct picture_spec spec = {reference->path,
					    frame->width,
					    frame->height,
					    PICTURE_COVER,
					    reference->crop,
					    .smooth = loading->view->smooth,
					    .folder = env->folder,
					    .background = loading->view->view->background,
					    .ground = loading->view->view->clear
							      ? PICTURE_GROUND_UNKNOWN
							      : PICTURE_GROUND_FREE};
		exhibit->picture = picture_request(env->media, &spec);
	} else if (make_room_for_video(exhibits, piece->first, loading->view->seen)) {
		struct video_options options = {true, env->offline,
						.volume = volume_of(exhibits, piece->first),
						.width = frame->width, .height = frame->height};
		exhibit->video = video_open(env->media, env->gfx, reference->path, &options);
		exhibits->open_videos++;
		exhibit->watched = true;
		exhibit->laps = 0;
	} else {
		return;
	}
	g_array_append_val(exhibits->held, piece->first);
}

static void fail(struct exhibits *exhibits, int frame, const char *cause)
{
	const struct reference *reference = reference_of(exhibits, frame);
	g_autoptr(GPtrArray) problems = problems_create();
	if (reference->kind == REFERENCE_CLIP)
		source_blame(problems, exhibits->layout->document, reference,
			     "cannot play \"%s\": %s", reference->address, cause);
	else
		source_blame(problems, exhibits->layout->document, reference, "%s", cause);
	exhibits->env->calls->warn(exhibits->env->host, problems->pdata[0]);
	exhibits->all[frame].failed = true;
}

struct progress {
	bool changed, waiting;
};

static struct progress update_picture(struct exhibits *exhibits, int frame)
{
	struct exhibit *exhibit = &exhibits->all[frame];
	enum picture_state state = picture_state(exhibit->picture);
	bool was_ready = exhibit->ready;
	if (state == PICTURE_FAILED)
		fail(exhibits, frame, picture_problem(exhibit->picture));
	exhibit->ready = state == PICTURE_READY;
	return (struct progress){exhibit->ready != was_ready, state == PICTURE_LOADING};
}

static struct progress update_video(struct exhibits *exhibits, int frame,
				    const struct exhibits_view *view, struct layer_status *status)
{
	struct exhibit *exhibit = &exhibits->all[frame];
	bool was_paused = exhibit->paused, was_ready = exhibit->ready;
	exhibit->paused = view->still != exhibit->toggled;
	video_set_volume(exhibit->video, volume_of(exhibits, frame));

	bool playing = view->playing && !exhibit->paused && reaches(exhibits, frame, view->seen);
	struct video_status video = video_update(exhibit->video, view->now, playing);
	if (video.state == VIDEO_FAILED)
		fail(exhibits, frame, video.problem);
	bool decoded = video.state == VIDEO_READY || video.state == VIDEO_FINISHED;
	/* Its first frame says which program draws it. */
	exhibit->ready = decoded && (was_ready || warmth_is_complete(exhibits->env->gfx));
	exhibit->aspect = exhibit->ready ? (float)video.width / (float)video.height : 1;
	status->wake = MIN(status->wake, video.wake);
	exhibit->watched &= video.laps == exhibit->laps;
	exhibit->laps = video.laps;
	status->busy |= playing && exhibit->watched && video.state == VIDEO_READY;
	bool changed = video.changed || exhibit->failed || exhibit->paused != was_paused ||
		       exhibit->ready != was_ready;
	return (struct progress){changed, video.waiting || decoded != exhibit->ready};
}

bool exhibits_update(struct exhibits *exhibits, const struct exhibits_view *view,
		     struct layer_status *status)
{
	struct rect seen = view->seen, drawn = rect_grow(seen, view->slack);
	struct rect kept = rect_grow(seen, (int)(KEEP_WITHIN * seen.height) + view->slack);
	struct loading loading = {exhibits, view};
	bool arrived = true;

	layout_each(exhibits->layout, PIECE_MEDIA, drawn, load, &loading);
	for (unsigned i = exhibits->held->len; i-- > 0;) {
		int frame = held_frame(exhibits, i);
		struct progress progress = exhibits->all[frame].video
						   ? update_video(exhibits, frame, view, status)
						   : update_picture(exhibits, frame);
		if (reaches(exhibits, frame, drawn)) {
			struct rect on_screen = rect_grow(rect_of(exhibits, frame), view->slack);
			on_screen.y += view->screen_top - seen.y;
			arrived &= !progress.waiting;
			if (progress.changed && view->shown)
				damage_add(&status->damage, on_screen);
		}
		if (exhibits->all[frame].failed || !reaches(exhibits, frame, kept))
			let_go(exhibits, i);
	}
	/* What is in sight has the helpers to itself. */
	if (arrived && view->shown)
		layout_each(exhibits->layout, PIECE_MEDIA,
			    rect_grow(seen, (int)(LOAD_WITHIN * seen.height)), load, &loading);
	return arrived;
}

void exhibits_attend(struct exhibits *exhibits)
{
	for (unsigned i = 0; i < exhibits->held->len; i++)
		exhibits->all[held_frame(exhibits, i)].watched = true;
}

void exhibits_toggle(struct exhibits *exhibits, int reference)
{
	for (unsigned frame = 0; frame < exhibits->layout->frames->len; frame++)
		if (LAYOUT_ITEM(exhibits->layout, frame, frame)->reference == reference)
			exhibits->all[frame].toggled ^= true;
}

size_t exhibits_describe(const struct exhibits *exhibits, json_t *clips)
{
	size_t bytes = 0;
	for (unsigned i = 0; i < exhibits->held->len; i++) {
		const struct exhibit *exhibit = &exhibits->all[held_frame(exhibits, i)];
		if (exhibit->video) {
			json_array_append_new(clips, video_describe(exhibit->video));
		} else if (exhibit->ready) {
			const struct texture *texture = picture_texture(exhibit->picture);
			bytes += (size_t)4 * texture->width * texture->height;
		}
	}
	return bytes;
}
