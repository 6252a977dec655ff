#include "compose/below.h"

/* A greater change to an exact copy, with the effect's pass on top, takes a Pi 3 over a frame. */
#define MUCH 0.16f
/* Frames without a change before a copy is begun: a slow clip, or a drag, has shorter pauses. */
enum { PAUSE = 40, UNTIL_PACKED = PAUSE + 2 * BELOW_BANDS };
enum { FIRST_FRAMES = 2 };

static enum form form_of(const struct below_plan *plan, const struct layer_status *effect,
			 bool direct)
{
	if (effect->lens && effect->rough_below && effect->everywhere &&
	    plan->still >= UNTIL_PACKED)
		return FORM_PACKED;
	if (direct)
		return FORM_DIRECT;
	if (plan->settling > 0)
		return effect->blends ? FORM_BLENDED : FORM_DRAFT;
	return FORM_EXACT;
}

void below_plan(struct below_plan *plan, const struct layer_status *effect,
		const struct layer_status *next, float changed)
{
	if (!effect) {
		*plan = (struct below_plan){.still = changed > 0 ? 0 : plan->still};
		return;
	}
	bool direct = next && layer_pairs_with(next, effect);
	/* Copying begins soon after a touch, but its first frames have every buffer to repaint. */
	if (plan->form == FORM_NONE && plan->still < UNTIL_PACKED)
		plan->still = PAUSE + (direct ? 0 : BELOW_BANDS) - FIRST_FRAMES;
	/* Frames in which only something else moves would make the choice depend on that. */
	if (effect->damage.count > 0) {
		plan->settling = MAX(plan->settling - 1, 0);
		plan->still = MIN(plan->still + 1, UNTIL_PACKED);
	}
	if (changed > 0)
		plan->still = 0;
	/* An effect with no lens is always awake, and its first picture may well stay. */
	bool first = plan->form == FORM_NONE && !effect->lens;
	/* A draft is dear to begin, so once there is one, any change keeps it. */
	float enough = effect->blends || plan->settling > 0 ? 0 : MUCH;
	if (!effect->blends && (!effect->rough_below || first))
		plan->settling = 0;
	else if (changed > enough)
		plan->settling = PAUSE + BELOW_BANDS;

	plan->form = form_of(plan, effect, direct);
	bool packs = effect->lens && effect->rough_below;
	int packing = packs ? plan->still - PAUSE : 0;
	plan->packed_bands = MAX(packing - BELOW_BANDS, 0);
	plan->exact_bands = plan->form == FORM_EXACT ? BELOW_BANDS
			    : direct                 ? CLAMP(packing, 0, BELOW_BANDS)
						     : MAX(BELOW_BANDS - plan->settling, 0);
}
