#include "scenes/site/scroll.h"

#include <glib.h>
#include <math.h>

#include "base/clock.h"

/* Rates are per second, and speeds in pixels a second at 1080p. */
static const double SEEK_RATE = 11, FAST = 240;
/* The share of the screen that an end can give. */
static const double MOST_GIVE = 0.3;
/* The pull closes 5% of its gap to the speed in each frame, and the speed counts up to 30. */
static const double PULL_KEPT = 0.95, MOST_PULL = 30, LEAST_PULL = 0.04;
static const int64_t LONGEST_STEP = 100 * MILLISECOND;

static double within_ends(const struct scroll *scroll, double position)
{
	return CLAMP(position, 0, scroll->end);
}

void scroll_place(struct scroll *scroll, double position)
{
	scroll->position = scroll->shown = round(within_ends(scroll, position));
	scroll->motion = SCROLL_RESTING;
	scroll->velocity = scroll->pull = 0;
}

void scroll_to(struct scroll *scroll, double goal)
{
	scroll->goal = round(within_ends(scroll, goal));
	scroll->motion = SCROLL_SEEKING;
	/* What flies past on a long way could not be read, and would have to be loaded. */
	double reach = 1.5 * scroll->screen;
	scroll->position = CLAMP(scroll->position, scroll->goal - reach, scroll->goal + reach);
}

double scroll_goal(const struct scroll *scroll)
{
	return scroll->motion == SCROLL_SEEKING ? scroll->goal : scroll->position;
}

bool scroll_is_fast(const struct scroll *scroll)
{
	double speed = scroll->motion == SCROLL_COASTING
			       ? scroll->velocity
			       : (scroll_goal(scroll) - scroll->position) * SEEK_RATE;
	return fabs(speed) > FAST * scroll->scale;
}

void scroll_grab(struct scroll *scroll, float y, int64_t time)
{
	double inside = within_ends(scroll, scroll->position), most = MOST_GIVE * scroll->screen;
	scroll->grip = inside + fling_pull_for(scroll->position - inside, most) + y;
	scroll->motion = SCROLL_HELD;
	scroll->trail.count = 0;
	trail_add(&scroll->trail, -y, time);
}

void scroll_drag(struct scroll *scroll, float y, int64_t time)
{
	if (scroll->motion != SCROLL_HELD)
		scroll_grab(scroll, y, time);
	double inside = within_ends(scroll, scroll->grip - y), most = MOST_GIVE * scroll->screen;
	scroll->position = inside + fling_give(scroll->grip - y - inside, most);
	trail_add(&scroll->trail, -y, time);
}

void scroll_release(struct scroll *scroll, int64_t time, bool fling)
{
	if (scroll->motion != SCROLL_HELD)
		return;
	bool beyond = scroll->position != within_ends(scroll, scroll->position);
	scroll->velocity = beyond || !fling ? 0 : trail_speed(&scroll->trail, time, scroll->scale);
	scroll->motion = SCROLL_COASTING;
}

static void coast(struct scroll *scroll, double seconds)
{
	if (!fling_coast(&scroll->position, &scroll->velocity, (struct ends){0, scroll->end},
			 seconds, scroll->scale))
		scroll->motion = SCROLL_RESTING;
}

static void seek(struct scroll *scroll, double seconds)
{
	double left = (scroll->position - scroll->goal) * exp(-SEEK_RATE * seconds);
	scroll->position = scroll->goal + (fabs(left) < 0.5 ? 0 : left);
	if (scroll->position == scroll->goal)
		scroll->motion = SCROLL_RESTING;
}

bool scroll_step(struct scroll *scroll, int64_t now)
{
	if (now == scroll->stepped)
		return scroll->moving || scroll->motion > SCROLL_HELD ||
		       scroll->position != scroll->shown;
	double seconds =
		scroll->moving ? clock_seconds(MIN(now - scroll->stepped, LONGEST_STEP)) : 1.0 / 60;
	if (scroll->motion == SCROLL_COASTING)
		coast(scroll, seconds);
	else if (scroll->motion == SCROLL_SEEKING)
		seek(scroll, seconds);

	double speed = (scroll->position - scroll->shown) / (60 * seconds * scroll->scale);
	speed = CLAMP(speed, -MOST_PULL, MOST_PULL);
	scroll->pull = (float)(speed + (scroll->pull - speed) * pow(PULL_KEPT, 60 * seconds));
	/* Without this friction the last of it would creep for seconds, with the text soft. */
	scroll->pull -=
		(float)copysign(fmin(fabsf(scroll->pull), LEAST_PULL * 60 * seconds), scroll->pull);
	scroll->shown = scroll->position;
	scroll->stepped = now;
	return scroll->moving = scroll->motion > SCROLL_HELD || scroll->pull != 0;
}
