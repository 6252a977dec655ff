#include "scenes/slides/carousel.h"

#include <math.h>

#include "gfx/warmth.h"

/* In fractions of the view's width: how far the first and the last slide can be pulled. */
#define GIVE 0.12

static bool has_effects(const struct layer_env *env)
{
	return env->group_count > 2;
}

static struct side *side_of(struct carousel *carousel, int step)
{
	struct side *side = &carousel->sides[step > 0];
	if (!side->known)
		side->place = sequence_step(&carousel->sequence, carousel->shown->place, step);
	side->known = true;
	return side;
}

static void close_side(struct carousel *carousel, struct side *side)
{
	if (side->slide == carousel->dissolve.slides[0])
		dissolve_stop(&carousel->dissolve);
	side->used = false;
	g_clear_pointer(&side->slide, slide_close);
}

void carousel_close(struct carousel *carousel)
{
	if (carousel->shown)
		carousel->spec.place = carousel->shown->place;
	if (slide_is_ready(carousel->shown) && carousel->shown->video)
		carousel->spec.from = video_place(carousel->shown->video);
	g_clear_pointer(&carousel->shown, slide_close);
	for (struct side *side = carousel->sides; side < carousel->sides + 2; side++) {
		close_side(carousel, side);
		side->known = false;
	}
	carousel->heading = 0;
	carousel->offset = 0;
	carousel->leafing = (struct leafing){0};
}

bool carousel_turn(struct carousel *carousel, int step, int64_t fade)
{
	int way = carousel->heading ?: step;
	struct side *side = side_of(carousel, way);
	struct place to = carousel->heading ? sequence_step(&carousel->sequence, side->place, step)
					    : side->place;
	if (to.card < 0)
		return carousel->heading != 0;
	bool returns = to.card == carousel->shown->place.card;
	side->place = to;
	side->known = !returns;
	carousel->heading = returns ? 0 : way;
	carousel->fade = fade;
	return true;
}

static struct slide *open_slide(const struct carousel *carousel, struct place place, int64_t from)
{
	struct slide_spec spec = carousel->spec;
	spec.place = place;
	spec.from = from;
	return slide_open(spec);
}

static void give_up(struct carousel *carousel, const struct slide *slide)
{
	const struct layer_env *env = carousel->spec.env;
	const struct deck *deck = carousel->spec.deck;
	carousel->problem = slide->problem;
	deck->cards[slide->place.card].broken = true;
	deck->cards[slide->place.card].crowded = strstr(slide->problem.text, ERROR_CROWDED) != NULL;
	if (deck->count > 1)
		env->calls->warn(env->host, slide->problem.text);
}

bool carousel_forgive(struct carousel *carousel)
{
	const struct deck *deck = carousel->spec.deck;
	bool any = false;
	for (struct card *card = deck->cards; card < deck->cards + deck->count; card++) {
		any |= card->broken && card->crowded;
		card->broken &= !card->crowded;
	}
	if (any)
		carousel->sides[0].known = carousel->sides[1].known = false;
	return any;
}

/* Until it has a slide that has not failed, or there is none. */
static void update_shown(struct carousel *carousel, const struct tick *tick)
{
	if (!carousel->shown && carousel->spec.place.card >= 0)
		carousel->shown = open_slide(carousel, carousel->spec.place, carousel->spec.from);
	if (!carousel->shown)
		return;
	bool was_ready = slide_is_ready(carousel->shown);
	slide_update(carousel->shown, tick->now, tick->shown && was_ready);
	if (!was_ready && slide_is_ready(carousel->shown)) {
		carousel->rank = sequence_rank(&carousel->sequence, carousel->shown->place);
		slide_update(carousel->shown, tick->now, tick->shown);
	}
	if (carousel->shown->state != LAYER_FAILED)
		return;
	if (!carousel->spec.deck->cards[carousel->shown->place.card].broken)
		give_up(carousel, carousel->shown);
	struct place next = sequence_step(&carousel->sequence, carousel->shown->place, 1);
	/* A clip that breaks down leaves its last frame until the next slide is ready. */
	if (was_ready && next.card >= 0) {
		carousel->shown->state = LAYER_FINISHED;
		carousel->shown->endless = false;
		return;
	}
	carousel_close(carousel);
	carousel->spec.from = 0;
	carousel->spec.place = next.card >= 0 ? next : sequence_first(&carousel->sequence);
	if (carousel->spec.place.card >= 0)
		carousel->shown = open_slide(carousel, carousel->spec.place, 0);
}

/* Returns whether one that is wanted is still on its way. */
static bool update_side(struct carousel *carousel, int step, bool wanted, int64_t now)
{
	struct side *side = &carousel->sides[step > 0];
	if (side->slide)
		slide_update(side->slide, now, false);
	if (side->slide && side->slide->state == LAYER_FAILED) {
		give_up(carousel, side->slide);
		if (side->known && side->place.card == side->slide->place.card)
			side->place = sequence_step(&carousel->sequence, side->place, step);
		if (side->place.card == carousel->shown->place.card)
			side->place = NOWHERE;
		close_side(carousel, side);
	}
	if (!wanted)
		return false;
	struct place place = side_of(carousel, step)->place;
	/* A clip that has been played is opened again, at its start. */
	if (side->slide && (side->slide->place.card != place.card || side->used))
		close_side(carousel, side);
	if (!side->slide && place.card >= 0)
		side->slide = open_slide(carousel, place, 0);
	if (side->slide)
		side->slide->place = place;
	return side->slide && !slide_is_ready(side->slide);
}

static void come_round(struct carousel *carousel, const struct tick *tick)
{
	int step = carousel->heading;
	struct side *ahead = &carousel->sides[step > 0], *behind = &carousel->sides[step < 0];
	close_side(carousel, behind);
	if (ahead->place.lap != carousel->shown->place.lap)
		carousel_forgive(carousel);
	*behind = (struct side){.slide = carousel->shown, .used = carousel->shown->video != NULL};
	carousel->shown = ahead->slide;
	*ahead = (struct side){0};
	carousel->heading = 0;
	carousel->rank_before = carousel->rank;
	carousel->rank = sequence_rank(&carousel->sequence, carousel->shown->place);
	slide_update(carousel->shown, tick->now, tick->shown);
	dissolve_stop(&carousel->dissolve);
	/* A tap has stirred the effect, and a fade under that is too much for a small GPU. */
	bool glides = carousel->tapped && carousel->fade > 0 && carousel->dissolve.program &&
		      has_effects(carousel->spec.env) && !carousel->spec.view->reduce_motion;
	carousel->tapped = false;
	if (carousel->leafing.offset != 0 || glides)
		leafing_shift(&carousel->leafing, carousel->spec.view, step);
	else
		dissolve_begin(&carousel->dissolve, &carousel->spec, behind->slide, carousel->shown,
			       tick->now, carousel->fade);
}

/* The neighbour that the slide has been moved to uncover, or NULL. */
static const struct slide *uncovered(const struct carousel *carousel)
{
	const struct slide *slide = carousel->sides[carousel->leafing.offset < 0].slide;
	return carousel->leafing.offset != 0 && slide_is_ready(slide) ? slide : NULL;
}

/* With no neighbour there, it resists. */
static float drawn_offset(const struct carousel *carousel)
{
	float offset = carousel->leafing.offset;
	const struct side *side = &carousel->sides[offset < 0];
	if (!side->known || side->place.card >= 0)
		return offset;
	return roundf(
		copysignf(fling_give(fabsf(offset), GIVE * carousel->spec.view->width), offset));
}

/* With the background in the gap, or where a neighbour is yet to come. */
static bool is_opaque(const struct carousel *carousel)
{
	const struct view *view = carousel->spec.view;
	const struct slide *other = carousel->dissolve.slides[0] ?: uncovered(carousel);
	return slide_fills(carousel->shown) && (!other || slide_fills(other)) &&
	       (carousel->offset == 0 || view_is_grounded(view));
}

/* Those of the clips to come too, so that an effect is ready for them. */
static void list_shaders(struct carousel *carousel)
{
	const struct layer_env *env = carousel->spec.env;
	const struct slide *all[] = {carousel->shown, carousel->sides[0].slide,
				     carousel->sides[1].slide};
	bool drafts = has_effects(env) && packed_is_worthwhile(env->gfx);
	const char **shader = carousel->shaders;
	if (drafts)
		packed_load_dither(env->gfx, "fade");
	for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
		if (!all[i] || !all[i]->video || !(*shader = video_shaders(all[i]->video)[0]))
			continue;
		if (drafts)
			packed_load_dither(env->gfx, *shader);
		shader++;
	}
	*shader = NULL;
}

static void describe_look(struct carousel *carousel, struct layer_status *status)
{
	const struct slide *shown = carousel->shown;
	bool fading = dissolve_is_running(&carousel->dissolve);
	status->opaque = is_opaque(carousel);
	status->one_coat = status->opaque && !fading;
	status->fickle = true;
	status->see_through = shown->cover.width <= 0;
	status->artwork = shown->artwork;
	list_shaders(carousel);
	status->shaders = carousel->shaders;
	bool early = fading && carousel->dissolve.amount < 0.5f;
	status->caption = (early ? carousel->dissolve.slides[0] : shown)->caption;
	status->page = early ? carousel->rank_before : carousel->rank;
	if (!shown->video)
		return;
	status->wake = MIN(status->wake, shown->clip.wake);
	status->waiting |= shown->clip.waiting;
	if (!fading && carousel->offset == 0) {
		status->scanout =
			(struct scanout){shown->clip.for_plane, rect_nearest(shown->artwork)};
		memcpy(status->scanout.turn, shown->clip.turn, sizeof status->scanout.turn);
	}
}

/* The next slide is fetched once the screen is at rest, and the one before when a finger lands. */
static void update_sides(struct carousel *carousel, const struct tick *tick,
			 struct layer_status *status)
{
	const struct leafing *leafing = &carousel->leafing;
	bool moving = dissolve_is_running(&carousel->dissolve) || leafing->offset != 0;
	for (int step = -1; step <= 1; step += 2) {
		struct side *side = &carousel->sides[step > 0];
		bool needed = carousel->heading == step ||
			      (leafing->dragging && leafing->offset * step < 0);
		bool soon = leafing->pressed ? !moving || !side->slide : !moving && step > 0;
		if (!moving && side->used)
			close_side(carousel, side);
		bool loading =
			update_side(carousel, step, needed || (soon && tick->shown), tick->now);
		status->waiting |= needed && loading;
		if (side->slide && side->slide->video)
			status->wake = MIN(status->wake, side->slide->clip.wake);
	}
}

/* Returns whether that changes the picture. */
static bool follow_finger(struct carousel *carousel, int64_t now)
{
	/* Offline, time stands still for the slide to come, and so must the one that it follows. */
	if (!carousel->heading || !carousel->spec.env->offline)
		leafing_settle(&carousel->leafing, carousel->spec.view, now);
	float offset = carousel->offset;
	bool had_neighbour = carousel->has_neighbour;
	carousel->offset = drawn_offset(carousel);
	carousel->has_neighbour = uncovered(carousel) != NULL;
	return offset != carousel->offset || had_neighbour != carousel->has_neighbour;
}

bool carousel_update(struct carousel *carousel, const struct tick *tick,
		     struct layer_status *status)
{
	bool arrives = !slide_is_ready(carousel->shown);
	update_shown(carousel, tick);
	if (!slide_is_ready(carousel->shown)) {
		status->state = carousel->shown ? LAYER_LOADING : LAYER_FAILED;
		status->problem = carousel->problem.text;
		return false;
	}
	struct dissolve *dissolve = &carousel->dissolve;
	float amount = dissolve->amount;
	bool was_fading = dissolve_is_running(dissolve);
	bool new_frame = carousel->shown->video && carousel->shown->clip.changed;
	dissolve_update(dissolve, tick->now);
	if (carousel->leafing.offset != 0)
		dissolve_stop(dissolve);
	update_sides(carousel, tick, status);
	const struct slide *goal = carousel->sides[carousel->heading > 0].slide;
	if (!goal)
		carousel->heading = 0;
	bool turns = carousel->heading && slide_is_ready(goal) && !carousel->leafing.dragging;
	/* How it fades depends on which programs are ready, and offline must not. */
	if (turns && carousel->spec.env->offline && !warmth_is_complete(carousel->spec.env->gfx)) {
		status->waiting = true;
		turns = false;
	}
	if (turns)
		come_round(carousel, tick);
	bool fading = dissolve_is_running(dissolve);
	bool moved = follow_finger(carousel, tick->now);
	/* A fade begins with what was there. */
	bool changed = (was_fading || !fading) &&
		       (turns || fading != was_fading || amount != dissolve->amount);
	if (arrives || changed || moved || (new_frame && carousel->offset != 0))
		damage_add_all(&status->damage);
	else if (new_frame && !fading)
		damage_add(&status->damage, rect_nearest(carousel->shown->artwork));
	/* And one more once it is at rest, to fetch the next. */
	if (carousel->leafing.settling || fading || turns || (moved && carousel->offset == 0))
		status->wake = tick->now;
	describe_look(carousel, status);
	return turns;
}

void carousel_draw(const struct carousel *carousel)
{
	const struct view *view = carousel->spec.view;
	struct gfx *gfx = carousel->spec.env->gfx;
	struct box screen = view_box(view);
	float offset = carousel->offset, beside = offset - copysignf(leafing_pitch(view), offset);
	if (dissolve_is_running(&carousel->dissolve)) {
		dissolve_draw(&carousel->dissolve, gfx, view);
		return;
	}
	slide_draw(carousel->shown, screen, offset, 1);
	if (uncovered(carousel))
		slide_draw(uncovered(carousel), screen, beside, 1);
	if (offset == 0 || !is_opaque(carousel))
		return;
	float gap = uncovered(carousel) ? leafing_pitch(view) - screen.width : screen.width;
	gfx_fill(gfx,
		 (struct box){offset < 0 ? offset + screen.width : offset - gap, 0, gap,
			      screen.height},
		 view->background);
}
