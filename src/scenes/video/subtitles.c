#include "scenes/video/subtitles.h"

#include <math.h>

#include "media/job.h"
#include "ui/widgets.h"
#include "wire/cues.h"
#include "wire/video.h"

/* A clip's own lie all through it, and a card takes minutes over a long film. So it is read in ever
 * longer stretches from its start, each of which arrives while the one before is playing. */
#define FIRST_STRETCH (10 * SECOND)
enum { STRETCH_GROWTH = 4 };
#define DEADLINE (300 * SECOND) /* and as long again as the stretch plays */

enum { MOST_AT_ONCE = 4, NO_TRACK = -1 };
/* In heights of the type. */
static const float PADDING_X = 0.5f, PADDING_Y = 0.2f, GAP = 0.25f, LONGEST_LINE = 27;

G_STATIC_ASSERT(sizeof((struct cue){0}.italics) == sizeof((struct label_style){0}.italics));

struct subtitles {
	struct canvas canvas;
	int video_key, key;
	char *path;                 /* of what they are read from */
	struct job *reading, *read; /* the second holds `cues` */
	int64_t stretch;
	const struct cues *cues; /* NULL for none */
	int track;

	int64_t from, until; /* the list holds between these places */
	struct box picture, covered, controls;
	const struct cue *shown[MOST_AT_ONCE], *next;
	int count;
};

static void *create(const struct layer_env *env)
{
	struct subtitles *subtitles = canvas_create(sizeof *subtitles, env);
	subtitles->video_key = settings_find(env->settings, "video");
	subtitles->key = settings_find(env->settings, "subtitles");
	return subtitles;
}

static void destroy(void *self)
{
	struct subtitles *subtitles = self;
	job_destroy(subtitles->reading);
	job_destroy(subtitles->read);
	g_free(subtitles->path);
	canvas_destroy(subtitles);
}

static const struct value *value_of(const struct subtitles *subtitles, int key)
{
	return &subtitles->canvas.env->settings->values[key];
}

/* The key that names the file that they are in. */
static int source_key(const struct subtitles *subtitles)
{
	return value_of(subtitles, subtitles->key)->given ? subtitles->key : subtitles->video_key;
}

static void warn(const struct subtitles *subtitles, int line, const char *cause)
{
	const struct layer_env *env = subtitles->canvas.env;
	int key = source_key(subtitles);
	struct error problem;
	if (line)
		error_set(&problem, "%s:%d: %s", value_of(subtitles, key)->text, line, cause);
	else
		settings_blame(env->settings, key, &problem, "the subtitles in \"%s\": %s",
			       value_of(subtitles, key)->text, cause);
	env->calls->warn(env->host, problem.text);
}

/* 0 for one that will not do. A forced track has only the words that are foreign to the film. */
static int merit(const struct cue_track *track, const char *language)
{
	bool speaks = language && strlen(track->language) == strcspn(language, "-") &&
		      g_str_has_prefix(language, track->language);
	if (language && *track->language && !speaks)
		return 0;
	return 1 + 8 * speaks + 4 * !track->unreadable + 2 * !track->forced + !!track->preferred;
}

static int best_track(const struct cues *cues, const char *language)
{
	int track = NO_TRACK;
	for (int i = 0, best = 0; cues && i < (int)cues->track_count; i++) {
		int its = merit(&cues->tracks[i], language);
		track = its > best ? i : track;
		best = MAX(best, its);
	}
	return track;
}

/* A forced track's words are in the full one too. */
static void warn_of_unshown_tracks(const struct subtitles *subtitles)
{
	const struct cues *cues = subtitles->cues;
	const char *const *language = subtitles->canvas.env->languages;
	bool shown[MOST_TRACKS] = {0};
	do {
		int track = best_track(cues, *language);
		if (track != NO_TRACK)
			shown[track] = true;
	} while (*language && *++language);
	g_autoptr(GString) list = g_string_new(NULL);
	for (unsigned i = 0; i < cues->track_count; i++) {
		const struct cue_track *track = &cues->tracks[i];
		if (!shown[i] && !track->forced)
			g_string_append_printf(list, "%s%u (%s)", list->len ? ", " : "", i + 1,
					       *track->language ? track->language : "no language");
	}
	g_autofree char *cause = g_strdup_printf(
		"no language of the show chooses track %s; list more `languages`, or set `subtitles`",
		list->str);
	if (list->len)
		warn(subtitles, 0, cause);
}

static void choose_track(struct subtitles *subtitles)
{
	const struct cues *cues = subtitles->cues;
	subtitles->track = best_track(cues, subtitles->canvas.env->house->language);
	subtitles->until = INT64_MIN;
	subtitles->count = 0;
	if (cues)
		warn_of_unshown_tracks(subtitles);
	if (subtitles->track != NO_TRACK && cues->tracks[subtitles->track].unreadable)
		warn(subtitles, 0,
		     "they are pictures or of an unknown kind; give an SRT file as `subtitles`");
}

static void on_read(void *data, const struct blob *result, const char *problem);

static void read_stretch(struct subtitles *subtitles, int64_t stretch)
{
	bool own = source_key(subtitles) == subtitles->video_key;
	const struct video_request request = {own ? VIDEO_TRACKS : VIDEO_SUBTITLES,
					      .until = stretch};
	subtitles->stretch = stretch;
	subtitles->reading = job_start(
		subtitles->canvas.env->media,
		&(struct job_spec){"vitrine-video", (const char *[]){subtitles->path, NULL},
				   &request, sizeof request, DEADLINE + stretch, CUES_MOST_BYTES,
				   .valid = cues_valid, .done = on_read, .data = subtitles});
}

static void on_read(void *data, const struct blob *result, const char *problem)
{
	struct subtitles *subtitles = data;
	if (!result) {
		warn(subtitles, 0, problem);
		g_clear_pointer(&subtitles->reading, job_destroy);
		return;
	}
	job_destroy(subtitles->read);
	subtitles->read = g_steal_pointer(&subtitles->reading);
	const struct cues *cues = subtitles->cues = result->bytes;
	choose_track(subtitles);
	if (cues->partial && subtitles->stretch < NEVER / 4 / STRETCH_GROWTH) {
		read_stretch(subtitles, subtitles->stretch * STRETCH_GROWTH);
	} else if (cues->fault_count) {
		g_autofree char *cause = g_strdup_printf(
			cues->fault_count > 1 ? "%s (and %u more of its cues are left out)" : "%s",
			cues->fault, cues->fault_count - 1);
		warn(subtitles, (int)cues->fault_line, cause);
	}
}

/* A clip is only searched once its decoder has found that there is something to find. */
static void follow_source(struct subtitles *subtitles, bool clip_has_some)
{
	bool own = source_key(subtitles) == subtitles->video_key;
	const char *path =
		own && !clip_has_some ? NULL : value_of(subtitles, source_key(subtitles))->path;
	if (g_strcmp0(path, subtitles->path) == 0)
		return;
	g_clear_pointer(&subtitles->reading, job_destroy);
	g_clear_pointer(&subtitles->read, job_destroy);
	g_free(subtitles->path);
	subtitles->path = g_strdup(path);
	subtitles->cues = NULL;
	choose_track(subtitles);
	if (path)
		read_stretch(subtitles, FIRST_STRETCH);
}

static void configure(void *self, const struct view *view)
{
	struct subtitles *subtitles = self;
	canvas_configure(subtitles, view);
	follow_source(subtitles,
		      video_scene_screening(subtitles->canvas.env->principal).has_subtitles);
	choose_track(subtitles);
}

/* An ASS script says a line again for each layer of its outline or glow. */
static bool is_shown(const struct subtitles *subtitles, const struct cue *cue)
{
	for (int i = 0; i < subtitles->count; i++)
		if (g_str_equal(cue_text(subtitles->cues, subtitles->shown[i]),
				cue_text(subtitles->cues, cue)))
			return true;
	return false;
}

/* Of more cues than there is room for, the latest are shown. */
static void find_cues(struct subtitles *subtitles, int64_t place)
{
	const struct cues *cues = subtitles->cues;
	subtitles->from = INT64_MIN;
	subtitles->until = NEVER;
	subtitles->next = NULL;
	subtitles->count = 0;
	subtitles->canvas.stale = true;
	for (uint32_t i = cues ? cues->count : 0; i-- > 0;) {
		const struct cue *cue = &cues->list[i];
		if (cue->track != subtitles->track)
			continue;
		if (cue->start > place) {
			subtitles->next = cue;
			subtitles->until = MIN(subtitles->until, cue->start);
		} else if (cue->end <= place) {
			subtitles->from = MAX(subtitles->from, cue->end);
		} else {
			subtitles->from = MAX(subtitles->from, cue->start);
			subtitles->until = MIN(subtitles->until, cue->end);
			if (subtitles->count < MOST_AT_ONCE && !is_shown(subtitles, cue))
				subtitles->shown[subtitles->count++] = cue;
		}
	}
}

static struct label_style style_of(const struct subtitles *subtitles, const struct cue *cue)
{
	const struct canvas *canvas = &subtitles->canvas;
	float width = (float)canvas->view.width, height = (float)canvas->view.height;
	float size = roundf(
		clampf(fminf(height / 22, width / 25), 20 * canvas->unit, 48 * canvas->unit));
	struct label_style style = {size, MEDIUM,
				    (int)fminf(width - 4 * PADDING_X * size, LONGEST_LINE * size),
				    (int)(height * 0.45f), .centred = true};
	memcpy(style.italics, cue->italics, sizeof style.italics);
	return style;
}

static float ceiling_of(struct box obstacle, float otherwise)
{
	return obstacle.height > 0 ? obstacle.y : otherwise;
}

/* Under a picture that leaves room there, else on its foot; and above whatever is in the way. */
static float find_foot(const struct subtitles *subtitles, float size)
{
	float height = (float)subtitles->canvas.view.height;
	float edge = subtitles->picture.y + subtitles->picture.height;
	float limit = fminf(ceiling_of(subtitles->covered, height - size / 2),
			    ceiling_of(subtitles->controls, height)) -
		      size / 2;
	return limit - edge > 4 * size ? edge + 4 * size : fminf(limit, edge - size);
}

static void list_cues(struct subtitles *subtitles)
{
	struct canvas *canvas = &subtitles->canvas;
	float head = 0, foot = 0, ceiling = 0;
	for (int i = 0; i < subtitles->count; i++) {
		const struct cue *cue = subtitles->shown[i];
		struct label_style style = style_of(subtitles, cue);
		const struct label *label =
			canvas_label(canvas, cue_text(subtitles->cues, cue), style);
		float size = style.size;
		if (i == 0) {
			head = subtitles->picture.y + size;
			foot = find_foot(subtitles, size);
		}
		struct box box = {0, 0, label->width + 2 * PADDING_X * size,
				  label->height + 2 * PADDING_Y * size};
		box.x = (canvas->view.width - box.width) / 2;
		box.y = cue->top ? head : fmaxf(foot - box.height, 0);
		if (i > 0 && box.height > foot - (cue->top ? head : ceiling))
			break;
		if (cue->top)
			ceiling = head += box.height + GAP * size;
		else
			foot = box.y - GAP * size;
		canvas_plate(canvas, box, size / 4,
			     color_with_alpha(canvas->palette.plate, canvas->palette.opacity));
		canvas_put(canvas, label, box, ALIGN_CENTRE, canvas->palette.text);
		if (label->cut || label->lacks_glyphs)
			warn(subtitles, 0,
			     label->cut ? "one is too long for the screen, and is cut short"
					: "no font has some of their characters");
	}
	if (subtitles->next)
		canvas_foresee(canvas, cue_text(subtitles->cues, subtitles->next),
			       style_of(subtitles, subtitles->next));
}

static void follow_box(struct subtitles *subtitles, struct box *known, struct box box)
{
	subtitles->canvas.stale |= subtitles->count > 0 && !box_equal(*known, box);
	*known = box;
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct subtitles *subtitles = self;
	struct canvas *canvas = &subtitles->canvas;
	struct screening film = video_scene_screening(canvas->env->principal);
	if (film.has_subtitles && !subtitles->path)
		follow_source(subtitles, true);
	if (film.place < subtitles->from || film.place >= subtitles->until)
		find_cues(subtitles, film.place);
	struct rect view = view_rect(&canvas->view);
	struct rect picture = rect_intersect(rect_nearest(tick->scene->artwork), view);
	follow_box(subtitles, &subtitles->picture, box_of(rect_empty(picture) ? view : picture));
	follow_box(subtitles, &subtitles->covered, tick->covered);
	follow_box(subtitles, &subtitles->controls, film.controls);
	if (canvas->stale) {
		canvas_begin(canvas);
		list_cues(subtitles);
		canvas_end(canvas, status);
	}
	status->waiting |= subtitles->reading != NULL;
	status->hidden = canvas_empty(canvas);
	status->extent = canvas_extent(canvas);
	/* Sound alone has no frames to wake it when it loops. */
	int64_t change = MIN(subtitles->until, film.length > film.place ? film.length : NEVER);
	if (subtitles->cues && film.running && change != NEVER)
		status->wake = tick->now + change - film.place;
}

static bool check(void *self)
{
	const struct subtitles *subtitles = self;
	return !subtitles->reading;
}

static void describe(const void *self, json_t *status)
{
	const struct subtitles *subtitles = self;
	if (!subtitles->cues)
		return;
	json_t *texts = json_array();
	for (int i = subtitles->count; i-- > 0;) {
		g_autofree char *text =
			g_utf8_make_valid(cue_text(subtitles->cues, subtitles->shown[i]), -1);
		json_array_append_new(texts, json_string(text));
	}
	json_object_set_new(status, "subtitles", texts);
}

const struct layer_type subtitles_layer = {
	.name = "subtitles",
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.update = update,
	.prepare = canvas_prepare,
	.draw = canvas_draw,
	.describe = describe,
	.check = check,
};
