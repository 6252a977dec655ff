/* The pictures and clips of a folder, or the pages of a PDF, one after another. */
#include <glib.h>

#include "layer/common.h"
#include "scenes/slides/carousel.h"
#include "scenes/slides/keys.h"
#include "scenes/slides/proof.h"

/* How long a slide stays for a visitor who has touched it, unless `each` is longer. */
#define PATIENCE (30 * SECOND)
#define QUICK_FADE (250 * MILLISECOND)
/* Time enough for another scene to take over, or for this one to be made again. */
#define HANDOVER (1500 * MILLISECOND)

static const struct param params[] = {
	[KEY_SLIDES] = {"slides", PARAM_FILE, NULL,
			"A folder of pictures, clips and PDFs, with its subfolders; or one PDF.",
			PARAM_REQUIRED | PARAM_OR_FOLDER, .label = "Folder or PDF"},
	[KEY_EACH] = {"each", PARAM_DURATION, "10s",
		      "How long a slide stays; 0 waits for a visitor. A clip plays to its end.",
		      PARAM_LIVE, 0, 86400, .label = "Time for each slide"},
	[KEY_ORDER] = {"order", PARAM_CHOICE, "name",
		       "By name, by the date taken, or shuffled afresh for each lap.",
		       .choices = PARAM_CHOICES("name", "date", "shuffle")},
	[KEY_FIT] = PARAM_FIT,
	[KEY_FADE] = {"fade", PARAM_DURATION, "0.8s", "How long one slide fades into the next.",
		      PARAM_LIVE, 0, 10, .label = "Fade time"},
	[KEY_LOOP] = {"loop", PARAM_FLAG, "yes",
		      "Start again after the last slide; with no, the playlist moves on."},
	[KEY_INDICATOR] = {"indicator", PARAM_FLAG, "yes",
			   "Shows which slide this is, along the bottom edge.", PARAM_LIVE,
			   .label = "Show which slide"},
	[KEY_VOLUME] = {"volume", PARAM_NUMBER, "1",
			"How loud clips are; 0 leaves their sound out.", PARAM_LIVE, 0, 1},
	{0},
};

/* A bookmark, as bytes. */
struct memory {
	uint64_t mark;
	struct place place;
	int64_t seed, from;
	int64_t since, held_until; /* `since` is NEVER if the slide has not been seen */
};

struct slides {
	const struct layer_env *env;
	struct view view;
	struct deck *deck;
	struct carousel carousel;
	struct proof proof;
	struct memory resumed; /* its card is -1 if there is none */

	bool shown, browsed;
	int64_t began, since; /* when the scene, and its slide, came on the screen */
	int64_t held_until;   /* for a visitor */
	bool chosen;          /* a visitor turned to this slide */
	bool finished;
};

static void *create(const struct layer_env *env)
{
	struct slides *slides = g_new(struct slides, 1);
	*slides = (struct slides){env, .deck = deck_open(env), .began = NEVER, .since = NEVER};
	slides->resumed =
		(struct memory){.place = NOWHERE, .seed = env->offline ? 0 : g_random_int()};
	return slides;
}

static void destroy(void *self)
{
	struct slides *slides = self;
	carousel_close(&slides->carousel);
	dissolve_finish(&slides->carousel.dissolve, slides->env->gfx);
	proof_finish(&slides->proof);
	deck_close(slides->deck);
	g_free(slides);
}

static void configure(void *self, const struct view *view)
{
	struct slides *slides = self;
	if (!rect_equal(view_rect(view), view_rect(&slides->view)))
		carousel_close(&slides->carousel);
	slides->view = *view;
	dissolve_configure(&slides->carousel.dissolve, slides->env->gfx, view);
}

static double setting(const struct slides *slides, int key)
{
	return slides->env->settings->values[key].number;
}

static int64_t time_of(const struct slides *slides, int key)
{
	return clock_from_seconds(setting(slides, key));
}

static void begin(struct slides *slides)
{
	struct carousel *carousel = &slides->carousel;
	const struct memory *resumed = &slides->resumed;
	carousel->sequence =
		(struct sequence){slides->deck, setting(slides, KEY_ORDER) == ORDER_SHUFFLE,
				  setting(slides, KEY_LOOP) != 0, (uint32_t)resumed->seed};
	struct place place = resumed->place.card < 0 ? sequence_first(&carousel->sequence)
						     : sequence_find(&carousel->sequence,
								     resumed->mark, resumed->place);
	bool same = place.card >= 0 && slides->deck->cards[place.card].mark == resumed->mark;
	carousel->spec = (struct slide_spec){slides->env, &slides->view, slides->deck, place,
					     same ? resumed->from : 0};
	slides->since = same ? resumed->since : NEVER;
	slides->held_until = resumed->held_until;
}

/* Its time is up then; or NEVER, for as long as that is not known. */
static int64_t end_of_slide(const struct slides *slides)
{
	const struct slide *slide = slides->carousel.shown;
	int64_t each = time_of(slides, KEY_EACH), end = slides->since + each;
	if (!each || (slide->video && slide->state != LAYER_FINISHED && slide->clip.laps == 0))
		return NEVER;
	if (slide->video && !slide->endless)
		return 0;
	/* No slide comes up just as the scene's own time runs out. */
	int64_t turn = clock_from_seconds(slides->env->groups[0].values[COMMON_DURATION].number);
	int64_t left = slides->began + turn - end;
	if (turn && !slides->env->in_zone && left >= -HANDOVER / 2 &&
	    left < MIN(each / 2, 2 * SECOND))
		end += left + MIN(HANDOVER, each);
	return end;
}

static void move_on(struct slides *slides, struct layer_status *status, int64_t now)
{
	struct carousel *carousel = &slides->carousel;
	const struct slide *slide = carousel->shown;
	if (carousel_turn(carousel, 1,
			  MIN(time_of(slides, KEY_FADE), time_of(slides, KEY_EACH) / 2)))
		return;
	slides->finished = !carousel->sequence.loops;
	if (slides->finished)
		return;
	/* All the others are broken, so no lap will end. */
	if (carousel_forgive(carousel)) {
		slides->since = now;
		status->wake = now;
	}
	if (slide->video && !slide->endless) {
		video_seek(slide->video, 0);
		status->wake = now;
	}
}

static void keep_time(struct slides *slides, const struct tick *tick, struct layer_status *status)
{
	struct carousel *carousel = &slides->carousel;
	int64_t now = tick->now, each = time_of(slides, KEY_EACH);
	bool returns = tick->shown && !slides->shown;
	slides->shown = tick->shown;
	if (!tick->shown)
		return;
	slides->began = MIN(slides->began, now);
	if (slides->since > now || (returns && now - slides->since > each + HANDOVER))
		slides->since = now;
	int64_t end = MAX(end_of_slide(slides), slides->held_until);
	slides->finished = false;
	if (now < end) {
		status->wake =
			MIN(status->wake, now < slides->held_until ? slides->held_until : end);
	} else if (!carousel->heading && !carousel->leafing.dragging) {
		slides->chosen = carousel->tapped = false;
		move_on(slides, status, now);
	}
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct slides *slides = self;
	struct carousel *carousel = &slides->carousel;
	status->state = deck_update(slides->deck, tick);
	status->problem = slides->deck->problem.text;
	if (status->state != LAYER_READY)
		return;
	if (!carousel->spec.deck)
		begin(slides);
	if (carousel_update(carousel, tick, status))
		slides->since = tick->now;
	if (status->state != LAYER_READY)
		return;
	bool heading = carousel->heading;
	keep_time(slides, tick, status);
	/* So that a slide which is ready comes up in this very frame. */
	if (!heading && carousel->heading && carousel_update(carousel, tick, status))
		slides->since = tick->now;
	if (status->state != LAYER_READY)
		return;

	const struct slide *slide = carousel->shown;
	bool runs = tick->shown && slide->video && !slide->endless && slide->state == LAYER_READY;
	status->busy =
		(runs && (slides->chosen || slide->place.lap == 0)) ||
		(!carousel->sequence.loops && !slides->finished && setting(slides, KEY_EACH) > 0);
	status->browsed = tick->now < slides->held_until;
	/* The playlist has had its say for this frame. */
	if (status->browsed != slides->browsed)
		status->wake = tick->now;
	slides->browsed = status->browsed;
	status->state = slides->finished ? LAYER_FINISHED : LAYER_READY;
	status->pages = setting(slides, KEY_INDICATOR) ? slides->deck->count : 0;
}

static void prepare(void *self, struct gfx *gfx)
{
	struct slides *slides = self;
	dissolve_prepare(&slides->carousel.dissolve, gfx, &slides->view);
}

static void draw(const void *self, struct gfx *gfx G_GNUC_UNUSED,
		 const struct texture *below G_GNUC_UNUSED)
{
	const struct slides *slides = self;
	if (slide_is_ready(slides->carousel.shown))
		carousel_draw(&slides->carousel);
}

static void draw_around(const void *self, struct gfx *gfx G_GNUC_UNUSED)
{
	slide_draw_around(((const struct slides *)self)->carousel.shown);
}

static void note_visit(struct slides *slides, const struct event *event)
{
	slides->since = MAX(slides->since, event->time);
	if (!event->phantom)
		slides->held_until = event->time + PATIENCE;
}

static bool turn(struct slides *slides, int step, const struct event *event)
{
	slides->chosen = !event->phantom;
	slides->carousel.tapped = event->type == EVENT_UP;
	return carousel_turn(&slides->carousel, step, MIN(time_of(slides, KEY_FADE), QUICK_FADE));
}

/* Page Down is the way on from a scene, so it is only kept by slides that have an end. */
static bool press_key(struct slides *slides, const struct event *event)
{
	const struct layer_env *env = slides->env;
	struct carousel *carousel = &slides->carousel;
	bool pages = !carousel->sequence.loops || !slides->deck->collection;
	int step = leafing_key(event, pages);
	if (!step || env->show_wide || env->groups[0].values[COMMON_GO].given)
		return false;
	if (step != leafing_key(event, false) &&
	    carousel->rank == (step > 0 ? slides->deck->count - 1 : 0))
		return false;
	if (!turn(slides, step, event))
		return false;
	note_visit(slides, event);
	return true;
}

static bool event(void *self, const struct event *event)
{
	struct slides *slides = self;
	const struct layer_env *env = slides->env;
	struct leafing *leafing = &slides->carousel.leafing;
	if (!slide_is_ready(slides->carousel.shown) || slides->deck->count < 2 ||
	    event->type == EVENT_HOVER)
		return false;
	if (event->type == EVENT_KEY)
		return press_key(slides, event);
	int step = leafing_follow(leafing, &slides->view, event);
	if (event->type != EVENT_CANCEL)
		note_visit(slides, event);
	if (step && !turn(slides, step, event) && !slides->carousel.sequence.loops &&
	    event->type == EVENT_UP && !event->phantom && !env->in_zone)
		env->calls->go_to(env->host, step > 0 ? "next" : "previous");
	return true;
}

static void describe(const void *self, json_t *status)
{
	const struct slides *slides = self;
	const struct slide *slide = slides->carousel.shown;
	if (!slide_is_ready(slide))
		return;
	const struct card *card = &slides->deck->cards[slide->place.card];
	g_autofree char *name = g_utf8_make_valid(card->name, -1);
	json_object_set_new(status, "slides",
			    json_pack("{si si ss so* ss?}", "slide", slides->carousel.rank + 1,
				      "count", slides->deck->count, "file", name, "page",
				      card->kind == CARD_PAGE ? json_integer(card->page + 1) : NULL,
				      "caption", slide->caption));
	if (slide->video)
		json_object_set_new(status, "video", video_describe(slide->video));
}

static GVariant *remember(const struct slides *slides, struct memory memory)
{
	if (memory.place.card < 0)
		return NULL;
	memory.mark = slides->deck->cards[memory.place.card].mark;
	memory.seed = slides->carousel.sequence.seed;
	return g_variant_ref_sink(
		g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, &memory, sizeof memory, 1));
}

static GVariant *bookmark(const void *self)
{
	const struct slides *slides = self;
	const struct slide *slide = slides->carousel.shown;
	if (!slide_is_ready(slide) || slides->finished)
		return NULL;
	bool midway = slide->video && slide->state == LAYER_READY;
	return remember(slides, (struct memory){.place = slide->place,
						.from = midway ? video_place(slide->video) : 0,
						.since = slides->since,
						.held_until = slides->held_until});
}

static GVariant *sequel(const void *self)
{
	const struct slides *slides = self;
	const struct slide *slide = slides->carousel.shown;
	if (!slide_is_ready(slide) ||
	    (slide->video && !slide->endless && slide->state == LAYER_READY))
		return bookmark(self);
	struct sequence sequence = slides->carousel.sequence;
	return remember(slides, (struct memory){.place = sequence_step(&sequence, slide->place, 1),
						.since = NEVER});
}

static void resume(void *self, GVariant *place)
{
	struct slides *slides = self;
	if (!g_variant_is_of_type(place, G_VARIANT_TYPE_BYTESTRING) ||
	    g_variant_get_size(place) != sizeof slides->resumed)
		return;
	g_variant_store(place, &slides->resumed);
	carousel_close(&slides->carousel);
	slides->carousel.spec.deck = NULL;
}

static bool check(void *self)
{
	struct slides *slides = self;
	return proof_advance(&slides->proof, slides->env, &slides->view, slides->deck);
}

const struct layer_type slides_scene = {
	.name = "slides",
	.summary = "A folder of pictures and clips, or a PDF's pages, one after another.",
	.params = params,
	.extensions = "pdf",
	.file_key = "slides",
	.demo = "1.0 down 0 0.74 0.52\n1.7 move 0 0.36 0.50\n1.7 up 0\n"
		"4.2 down 0 0.76 0.50\n4.6 move 0 0.42 0.52\n4.6 up 0\n"
		"7.2 down 0 0.86 0.50\n7.35 up 0\n",
	.worded = true,
	.paged = true,
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.event = event,
	.update = update,
	.prepare = prepare,
	.draw = draw,
	.draw_around = draw_around,
	.describe = describe,
	.bookmark = bookmark,
	.resume = resume,
	.sequel = sequel,
	.check = check,
};
