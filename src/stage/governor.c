#include "stage/governor.h"

#include <glib.h>

#include "base/gpu-family.h"

#define WINDOW SECOND
#define FIRST_PATIENCE (20 * SECOND)
#define LAST_PATIENCE (SECOND * 6 * 3600)
/* Giving up all motion is worth it only below about 20 frames a second. */
#define UNWATCHABLE (50 * MILLISECOND)
enum { FEWEST_FRAMES = 6, PROOF_FRAMES = 300, TRIAL_FRAMES = 3600 };

enum tier level_tier(int level)
{
	return level == LEVEL_FULL ? TIER_FULL : level == LEVEL_PLAIN ? TIER_PLAIN : TIER_LIGHT;
}

float level_detail(int level)
{
	return level <= LEVEL_LIGHT ? 1 : level == LEVEL_LEANER ? 0.75f : 0.5f;
}

int governor_first_level(const char *renderer, int64_t screen_cost)
{
	if (gpu_family_of(renderer) == GPU_LIMA || screen_cost > 25 * MILLISECOND)
		return LEVEL_LEANEST;
	if (gpu_family_of(renderer) == GPU_VC4 || screen_cost > 8 * MILLISECOND)
		return LEVEL_LIGHT;
	return LEVEL_FULL;
}

static void move_to(struct governor *governor, int level, int64_t now)
{
	*governor = (struct governor){.level = level,
				      .changed = now,
				      .patience = governor->patience,
				      .on_trial = level < governor->level};
}

void governor_init(struct governor *governor, int level, int64_t now)
{
	*governor = (struct governor){.level = level, .changed = now, .patience = FIRST_PATIENCE};
}

bool governor_frame(struct governor *governor, int64_t now, int64_t cost, int64_t refresh)
{
	governor->frames++;
	governor->late += cost > refresh * 3 / 2;
	/* One long hitch, as when a card is slow to read, says nothing of the GPU. */
	governor->spent += CLAMP(cost, refresh, WINDOW / FEWEST_FRAMES);
	if (governor->spent < WINDOW)
		return false;

	bool slow = governor->late * 10 > governor->frames;
	if (governor->level >= LEVEL_LEANEST)
		slow = slow && governor->level < LEVEL_PLAIN &&
		       governor->spent > UNWATCHABLE * governor->frames;
	if (slow) {
		/* A failed try makes the next one wait longer, so that it cannot hunt. */
		if (governor->on_trial)
			governor->patience = MIN(governor->patience * 4, LAST_PATIENCE);
		move_to(governor, governor->level + 1, now);
		return true;
	}
	bool smooth = governor->late * 20 <= governor->frames;
	governor->smooth_frames =
		smooth ? MIN(governor->smooth_frames + governor->frames, TRIAL_FRAMES) : 0;
	if (governor->on_trial && governor->smooth_frames == TRIAL_FRAMES) {
		governor->on_trial = false;
		governor->patience = MAX(governor->patience / 2, FIRST_PATIENCE);
	}
	governor->frames = governor->late = 0;
	governor->spent = 0;
	return false;
}

bool governor_rest(struct governor *governor, int64_t now)
{
	/* The plain tier may draw too little to prove anything, so it only waits, and longer. */
	bool plain = governor->level == LEVEL_PLAIN;
	if (governor->level == LEVEL_FULL || (!plain && governor->smooth_frames < PROOF_FRAMES) ||
	    now - governor->changed < governor->patience * (plain ? 4 : 1))
		return false;
	move_to(governor, governor->level - 1, now);
	return true;
}
