#include "scenes/stand/turntable.h"

#include <math.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "base/clock.h"

#define MOST_PITCH ((float)M_PI_2)
#define LEAST_ZOOM 0.5f
#define MOST_ZOOM 4.0f
#define ZOOM_STEP 1.15f
#define KEY_TURN ((float)M_PI / 18)
#define MOST_SPEED 20.0f
#define AT_REST 0.01f

/* The seconds in which each falls to 1/e. */
#define SPEED_MEMORY 0.04f
#define YAW_COAST 0.8f
#define PITCH_COAST 0.15f
#define ZOOM_LAG 0.06f

void turntable_init(struct turntable *table, struct stance stance, float spin)
{
	*table = (struct turntable){stance, spin, .speed = {spin, 0}, .wanted_zoom = stance.zoom};
}

static void zoom_by(struct turntable *table, float factor)
{
	table->wanted_zoom = clampf(table->wanted_zoom * factor, LEAST_ZOOM, MOST_ZOOM);
}

/* With no Shift, Left and Right are left to change the scene; and Up and Down, once it tilts no
 * further, to bring the focus to the buttons. */
static bool take_key(struct turntable *table, uint32_t key, bool shift)
{
	int across = shift * ((key == XKB_KEY_Right) - (key == XKB_KEY_Left));
	int down = (key == XKB_KEY_Down) - (key == XKB_KEY_Up);
	if (!shift && down * (table->stance.pitch + table->dragged.y) >= MOST_PITCH)
		down = 0;
	int closer = key_plus_minus(key);
	table->dragged.x += across * KEY_TURN;
	table->dragged.y += down * KEY_TURN;
	zoom_by(table, powf(ZOOM_STEP, closer));
	return across || down || closer;
}

bool turntable_event(struct turntable *table, const struct event *event)
{
	if (event->type == EVENT_KEY)
		return take_key(table, event->key, event->shift);
	bool held = table->grip.count > 0;
	struct grip_change change = grip_follow(&table->grip, event);
	table->dragged.x += change.shift.x * table->per_pixel;
	table->dragged.y += change.shift.y * table->per_pixel;
	zoom_by(table,
		event->type == EVENT_WHEEL ? powf(ZOOM_STEP, -event->notches) : change.stretch);
	if (event->type == EVENT_DOWN || (event->type == EVENT_CANCEL && held))
		table->speed = (struct point){0, 0};
	return event->type != EVENT_HOVER;
}

/* Lets a speed settle towards `rest`, and returns how far that went: exact at any frame rate. */
static float coast(float *speed, float rest, float lag, float seconds)
{
	float excess = fabsf(*speed - rest) < AT_REST ? 0 : *speed - rest;
	float left = expf(-seconds / lag);
	*speed = rest + excess * left;
	return rest * seconds + excess * lag * (1 - left);
}

static float follow(float speed, float moved, float seconds)
{
	float now = clampf(moved / seconds, -MOST_SPEED, MOST_SPEED);
	return mixf(now, speed, expf(-seconds / SPEED_MEMORY));
}

bool turntable_advance(struct turntable *table, int64_t now)
{
	/* After a sleep or a stall it goes on from where it was. */
	float seconds =
		table->moving ? clampf(clock_seconds(now - table->last_advance), 0, 0.25f) : 0;
	table->last_advance = now;
	struct point turn = table->dragged, *speed = &table->speed;
	table->dragged = (struct point){0, 0};
	if (table->grip.count == 0) {
		turn.x += coast(&speed->x, table->spin, YAW_COAST, seconds);
		turn.y += coast(&speed->y, 0, PITCH_COAST, seconds);
	} else if (seconds > 0) {
		*speed = (struct point){follow(speed->x, turn.x, seconds),
					follow(speed->y, turn.y, seconds)};
	}

	struct stance *stance = &table->stance;
	stance->yaw = fmodf(stance->yaw + turn.x, 2 * (float)M_PI);
	stance->pitch = clampf(stance->pitch + turn.y, -MOST_PITCH, MOST_PITCH);
	stance->zoom = mixf(table->wanted_zoom, stance->zoom, expf(-seconds / ZOOM_LAG));
	if (fabsf(stance->zoom - table->wanted_zoom) < 1e-3f)
		stance->zoom = table->wanted_zoom;

	bool turning = fabsf(speed->x) >= AT_REST || fabsf(speed->y) >= AT_REST || turn.x != 0 ||
		       turn.y != 0 || (table->grip.count == 0 && table->spin != 0);
	table->moving = turning || stance->zoom != table->wanted_zoom;
	return table->moving;
}
