#include "effects/ghost-motion.h"

#include <glib.h>
#include <math.h>

/* Rates are per step, and lengths in radii. */
#define SPRING 1.4f
#define FRICTION 0.3f
#define EASING 0.1f
#define RAISE 0.6f
#define IDLE_AFTER (300 * MILLISECOND)
/* A ghost stays longer with a finger that is held still, but not for ever with a stuck one. */
#define HELD_PATIENCE (60 * SECOND)
#define APPEARING (1 / 14.0f)
#define VANISHING (1 / 50.0f)
#define FLOATING_AWAY 0.035f

#define SMILE_FALL 0.05f
#define SMILE_RISE 0.01f
#define STARTLED (-0.1f)
#define GRAVITY_UNIT (1 / 1080.0f)
#define BOB_PERIOD (3142 * MILLISECOND)
#define SWAY_PERIOD (4300 * MILLISECOND)
#define BLINK_PERIOD (3700 * MILLISECOND)
#define BLINK_SHARE 0.06f
/* Radians for a lag of the screen's shorter side, and the most that still looks like a face. */
#define TILT 2.8f
#define MOST_TILT 0.9f
#define AT_REST 0.0002f

static struct ghost *ghost_of(struct ghosts *ghosts, int pointer)
{
	for (struct ghost *ghost = ghosts->of; ghost < ghosts->of + MOST_GHOSTS; ghost++)
		if (ghost->presence > 0 && ghost->following && ghost->pointer == pointer)
			return ghost;
	return NULL;
}

/* One that nobody holds flies over, so that a run of taps leads one ghost about. */
static struct ghost *nearest_idle(struct ghosts *ghosts, struct point at)
{
	struct ghost *nearest = NULL;
	for (struct ghost *ghost = ghosts->of; ghost < ghosts->of + MOST_GHOSTS; ghost++) {
		if (ghost->presence == 0 || ghost->following)
			continue;
		if (!nearest ||
		    point_distance(ghost->dots[0], at) < point_distance(nearest->dots[0], at))
			nearest = ghost;
	}
	return nearest;
}

/* Above the finger, on the screen, and beside an open panel rather than under it. */
static struct point target_of(const struct ghost *ghost, const struct haunt *haunt)
{
	float radius = haunt->radius;
	struct point target = {ghost->call.x, fmaxf(ghost->call.y - RAISE * radius, radius)};
	struct box panel = box_grow(haunt->keep_clear, SHEET_SIDE * radius);
	panel.y -= (SHEET_DROP - SHEET_SIDE) * radius;
	panel.height += (SHEET_DROP - SHEET_SIDE) * radius;
	if (haunt->keep_clear.width <= 0 || !box_holds(panel, target))
		return target;

	const struct point ways_out[] = {{panel.x, target.y},
					 {panel.x + panel.width, target.y},
					 {target.x, panel.y},
					 {target.x, panel.y + panel.height}};
	struct box room = box_grow(haunt->view, -radius / 2);
	struct point best = target;
	float shortest = INFINITY;
	for (int i = 0; i < 4; i++) {
		float distance = point_distance(ways_out[i], target);
		bool on_screen =
			i < 2 ? ways_out[i].x > room.x && ways_out[i].x < room.x + room.width
			      : ways_out[i].y > room.y && ways_out[i].y < room.y + room.height;
		if (on_screen && distance < shortest) {
			shortest = distance;
			best = ways_out[i];
		}
	}
	return best;
}

static struct ghost *conjure(struct ghosts *ghosts, const struct haunt *haunt, struct point at)
{
	for (int i = 0; i < haunt->most; i++) {
		struct ghost *ghost = &ghosts->of[i];
		if (ghost->presence > 0)
			continue;
		/* Each starts at its own point of every cycle, or a crowd would blink as one. */
		*ghost = (struct ghost){.presence = APPEARING, .call = at, .smile = 1, .eyes = 1};
		ghost->age = i * 1310 * MILLISECOND;
		struct point start = target_of(ghost, haunt);
		start.y += RAISE * haunt->radius;
		for (int dot = 0; dot < GHOST_DOTS; dot++)
			ghost->dots[dot] = start;
		return ghost;
	}
	return NULL;
}

static void answer(struct ghosts *ghosts, const struct haunt *haunt, const struct fingers *fingers,
		   int pointer)
{
	const struct finger *finger = &fingers->of[pointer];
	struct ghost *ghost = ghost_of(ghosts, pointer);
	if (finger->landed || finger->moved) {
		if (!ghost)
			ghost = nearest_idle(ghosts, finger->at);
		if (!ghost)
			ghost = conjure(ghosts, haunt, finger->at);
		if (!ghost)
			return;
		ghost->following = true;
		ghost->leaving = false;
		ghost->pointer = pointer;
		ghost->call = finger->at;
		ghost->last_called = fingers->time;
	}
	if (ghost && ghost->following && !finger->present) {
		ghost->following = false;
		/* It lingers from now, but a finger that had been still is no new fright. */
		if (fingers->time - ghost->last_called > IDLE_AFTER)
			ghost->last_called = fingers->time - IDLE_AFTER;
	}
}

int64_t ghost_departure(const struct ghost *ghost, const struct haunt *haunt,
			const struct fingers *fingers)
{
	bool held = ghost->following && fingers->of[ghost->pointer].pressed;
	if (haunt->panel_closed == NEVER)
		return NEVER;
	return MAX(ghost->last_called, haunt->panel_closed) + haunt->linger +
	       (held ? HELD_PATIENCE : 0);
}

static void feel(struct ghost *ghost, const struct haunt *haunt, bool idle)
{
	ghost->smile = clampf(ghost->smile + (idle ? SMILE_RISE : -SMILE_FALL), STARTLED, 1);

	/* The tail sinks until it meets the bobbing, and then follows that. */
	float bob = haunt->calm ? 0 : sinf(2 * (float)M_PI * clock_phase(ghost->age, BOB_PERIOD));
	ghost->gravity = idle ? fminf(ghost->gravity + GRAVITY_UNIT, (30 + 5 * bob) * GRAVITY_UNIT)
			      : fmaxf(ghost->gravity - 10 * GRAVITY_UNIT, 0);

	float blink = (1 - clock_phase(ghost->age, BLINK_PERIOD)) / BLINK_SHARE;
	bool blinking = blink < 1 && idle && !haunt->calm;
	ghost->eyes = blinking ? 1 - 0.8f * sinf((float)M_PI * blink) : 1;
}

/* Returns how far the fastest dot went. */
static float follow(struct ghost *ghost, const struct haunt *haunt)
{
	struct point target = target_of(ghost, haunt), *head = &ghost->dots[0];
	struct point glide = {(target.x - head->x) * EASING, (target.y - head->y) * EASING};
	head->x += glide.x;
	head->y += glide.y;
	float shorter_side = fminf(haunt->view.width, haunt->view.height);
	ghost->tilt = clampf(TILT * (target.x - head->x) / shorter_side, -MOST_TILT, MOST_TILT);

	float fastest = hypotf(glide.x, glide.y);
	for (int i = 1; i < GHOST_DOTS; i++) {
		struct point *dot = &ghost->dots[i], *velocity = &ghost->velocities[i];
		velocity->x = (velocity->x + SPRING * (dot[-1].x - dot->x)) * FRICTION;
		velocity->y = (velocity->y + SPRING * (dot[-1].y - dot->y)) * FRICTION +
			      ghost->gravity * haunt->radius;
		dot->x += velocity->x;
		dot->y += velocity->y;
		fastest = fmaxf(fastest, hypotf(velocity->x, velocity->y));
	}
	return fastest;
}

static struct point in_radii(struct point from, struct point to, const struct haunt *haunt)
{
	return (struct point){(to.x - from.x) / haunt->radius, (to.y - from.y) / haunt->radius};
}

/* Returns how far the hem went. */
static float drape(struct ghost *ghost, const struct haunt *haunt, struct point head_before)
{
	struct sheet_pull pull = {
		.glide = in_radii(head_before, ghost->dots[0], haunt),
		.slack = fmaxf(1 - ghost->gravity / (25 * GRAVITY_UNIT), 0),
		.sway = clock_phase(ghost->age, SWAY_PERIOD),
		.breeze = !haunt->calm,
	};
	for (int i = 0; i <= SHEET_LINKS; i++) {
		float place = (float)i * (GHOST_DOTS - 1) / SHEET_LINKS;
		int dot = MIN((int)place, GHOST_DOTS - 2);
		struct point a = ghost->dots[dot], b = ghost->dots[dot + 1];
		struct point between = {mixf(a.x, b.x, place - dot), mixf(a.y, b.y, place - dot)};
		pull.trail[i] = in_radii(ghost->dots[0], between, haunt);
	}
	return ghost_sheet_step(&ghost->sheet, &pull) * haunt->radius;
}

static void live(struct ghost *ghost, const struct haunt *haunt, const struct fingers *fingers)
{
	const struct ghost before = *ghost;
	ghost->leaving = fingers->time >= ghost_departure(ghost, haunt, fingers);
	ghost->following &= !ghost->leaving;
	ghost->presence = clampf(ghost->presence + (ghost->leaving ? -VANISHING : APPEARING), 0, 1);
	if (!haunt->calm)
		ghost->age += STEP_TIME;
	if (!haunt->calm && ghost->leaving)
		ghost->call.y -= FLOATING_AWAY * haunt->radius;

	feel(ghost, haunt, fingers->time - ghost->last_called >= IDLE_AFTER - MILLISECOND);
	bool moving = follow(ghost, haunt) > AT_REST * haunt->radius;
	moving |= drape(ghost, haunt, before.dots[0]) > AT_REST * haunt->radius;
	ghost->changed = !haunt->calm || moving || ghost->presence != before.presence ||
			 ghost->smile != before.smile || ghost->gravity != before.gravity ||
			 ghost->last_called > fingers->time - IDLE_AFTER;
	/* Springs never quite stop. At rest means exactly where it was last drawn. */
	if (!ghost->changed)
		*ghost = before;
}

void ghosts_step(struct ghosts *ghosts, const struct haunt *haunt, const struct fingers *fingers)
{
	for (int pointer = 0; pointer < MAX_POINTERS; pointer++)
		answer(ghosts, haunt, fingers, pointer);
	for (int i = 0; i < MOST_GHOSTS; i++) {
		struct ghost *ghost = &ghosts->of[i];
		ghost->changed = false;
		if (ghost->presence > 0)
			live(ghost, haunt, fingers);
	}
}

float ghost_radius(const struct ghost *ghost, const struct haunt *haunt)
{
	float absence = 1 - ghost->presence;
	return haunt->radius * (1 - 0.4f * absence * absence);
}

struct box ghost_bounds(const struct ghost *ghost, const struct haunt *haunt)
{
	const struct sheet_rib *ribs = ghost->sheet.ribs;
	struct point low = {0}, high = {0};
	for (int i = 0; i < SHEET_RIBS; i++) {
		struct point at = ribs[i].middle;
		float wide = fabsf(ribs[i].across.x), tall = fabsf(ribs[i].across.y);
		low = (struct point){fminf(low.x, at.x - wide), fminf(low.y, at.y - tall)};
		high = (struct point){fmaxf(high.x, at.x + wide), fmaxf(high.y, at.y + tall)};
	}
	float radius = ghost_radius(ghost, haunt);
	return (struct box){ghost->dots[0].x + low.x * radius, ghost->dots[0].y + low.y * radius,
			    (high.x - low.x) * radius, (high.y - low.y) * radius};
}
