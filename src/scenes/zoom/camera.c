#include "scenes/zoom/camera.h"

#include <math.h>

#include "ui/tap.h"

static const double FLIGHT_RATE = 9; /* per second */
/* How far the limits give: as a share of the view, and as the logarithm of a zoom. */
static const double MOST_GIVE = 0.25, MOST_ZOOM_GIVE = 0.45;
/* A picture that is hardly larger than the view still answers a pinch. */
static const double LEAST_DEPTH = 2;
static const double NEAR_ENOUGH = 0.4; /* pixels */
static const double HAIR = 1.001;      /* scales that differ by less count as one */
static const int64_t LONGEST_STEP = 100 * MILLISECOND;

#define EACH_AXIS(axis) for (int(axis) = 0; (axis) < AXES; (axis)++)

static double along(struct point point, int axis)
{
	return axis == ACROSS ? point.x : point.y;
}

static struct ends ends_at(const struct camera *camera, int axis, double scale)
{
	double spare = camera->screen[axis] - camera->picture[axis] * scale;
	return spare >= 0 ? (struct ends){round(spare / 2), round(spare / 2)}
			  : (struct ends){ceil(spare), 0};
}

static struct placing scaled(struct placing placing, double scale, struct point about)
{
	EACH_AXIS (axis)
		placing.at[axis] +=
			(along(about, axis) - placing.at[axis]) * (1 - scale / placing.scale);
	placing.scale = scale;
	return placing;
}

static double allowed_scale(const struct camera *camera, double scale)
{
	/* Steps in and out again would otherwise end a hair short. */
	return scale < camera->widest * HAIR    ? camera->widest
	       : scale > camera->closest / HAIR ? camera->closest
						: scale;
}

/* On whole pixels, so that at 1:1 nothing is filtered. */
static struct placing within_ends(const struct camera *camera, struct placing placing)
{
	EACH_AXIS (axis) {
		struct ends ends = ends_at(camera, axis, placing.scale);
		placing.at[axis] = round(CLAMP(placing.at[axis], ends.low, ends.high));
	}
	return placing;
}

static struct placing heading(const struct camera *camera)
{
	return camera->motion == CAMERA_FLYING ? camera->goal : camera->placing;
}

static struct placing placing_for(const struct camera *camera, struct outlook outlook)
{
	struct placing placing = {.scale = allowed_scale(camera, camera->opening * outlook.zoom)};
	EACH_AXIS (axis)
		placing.at[axis] = camera->screen[axis] / 2 -
				   outlook.centre[axis] * camera->picture[axis] * placing.scale;
	return within_ends(camera, placing);
}

void camera_configure(struct camera *camera, const struct view *view, int width, int height,
		      enum fit fit, double magnify, struct outlook outlook)
{
	camera->picture[ACROSS] = width;
	camera->picture[DOWN] = height;
	camera->screen[ACROSS] = view->width;
	camera->screen[DOWN] = view->height;
	camera->widest = fmin((double)view->width / width, (double)view->height / height);
	camera->opening = fit_choose(width, height, view_box(view), fit) == FIT_COVER
				  ? fmax((double)view->width / width, (double)view->height / height)
				  : camera->widest;
	/* What is thinner than a pixel would not be drawn. */
	camera->opening = fmax(camera->opening, 1.0 / MIN(width, height));
	camera->closest = fmax(magnify, LEAST_DEPTH * camera->opening);
	camera->magnify = magnify;
	camera->view_scale = view->unit;
	camera->plain = view->reduce_motion;
	camera->focus = box_centre(view_box(view));
	camera->placing = camera->goal = placing_for(camera, outlook);
	camera->motion = camera->grip.count ? CAMERA_HELD : CAMERA_RESTING;
}

struct outlook camera_outlook(const struct camera *camera)
{
	struct placing placing = heading(camera);
	struct outlook outlook = {.zoom = placing.scale / camera->opening};
	EACH_AXIS (axis)
		outlook.centre[axis] = (camera->screen[axis] / 2 - placing.at[axis]) /
				       (camera->picture[axis] * placing.scale);
	return outlook;
}

bool camera_is_widest(const struct camera *camera)
{
	return heading(camera).scale <= camera->widest;
}

bool camera_is_zoomed(const struct camera *camera)
{
	return heading(camera).scale > camera->opening * HAIR;
}

bool camera_is_closest(const struct camera *camera)
{
	return heading(camera).scale >= camera->closest;
}

struct box camera_artwork(const struct camera *camera)
{
	const struct placing *placing = &camera->placing;
	return (struct box){(float)placing->at[ACROSS], (float)placing->at[DOWN],
			    (float)(camera->picture[ACROSS] * placing->scale),
			    (float)(camera->picture[DOWN] * placing->scale)};
}

/* Fingers come first. */
static void fly(struct camera *camera, struct placing goal)
{
	if (camera->grip.count)
		return;
	camera->goal = within_ends(camera, goal);
	camera->motion = CAMERA_FLYING;
}

void camera_zoom(struct camera *camera, double factor, struct point about)
{
	struct placing from = heading(camera);
	camera->focus = about;
	fly(camera, scaled(from, allowed_scale(camera, from.scale * factor), about));
}

void camera_zoom_out(struct camera *camera, struct point about)
{
	camera_zoom(camera, camera->opening / heading(camera).scale, about);
}

void camera_pan(struct camera *camera, double across, double down)
{
	struct placing goal = heading(camera);
	goal.at[ACROSS] -= across;
	goal.at[DOWN] -= down;
	fly(camera, goal);
}

void camera_centre_on(struct camera *camera, struct point fractions)
{
	camera->focus = (struct point){camera->screen[ACROSS] / 2, camera->screen[DOWN] / 2};
	fly(camera, placing_for(camera, (struct outlook){{fractions.x, fractions.y},
							 camera_outlook(camera).zoom}));
}

/* Where a pull takes a value whose ends give by at most so much. */
static double pulled(double value, double pull, struct ends ends, double most)
{
	if (most == 0)
		return CLAMP(value + pull, ends.low, ends.high);
	double inside = CLAMP(value, ends.low, ends.high);
	double before = fling_pull_for(value - inside, most), loose = inside + before + pull;
	double now_inside = CLAMP(loose, ends.low, ends.high);
	/* As a change, since a pinch can leave it further out than any drag would. */
	return value + now_inside + fling_give(loose - now_inside, most) - inside -
	       fling_give(before, most);
}

static void follow_fingers(struct camera *camera, struct point from, struct grip_change change,
			   int64_t time)
{
	struct placing *placing = &camera->placing;
	if (change.stretch != 1) {
		struct ends ends = {log(camera->widest), log(camera->closest)};
		double depth = pulled(log(placing->scale), logf(change.stretch), ends,
				      camera->plain ? 0 : MOST_ZOOM_GIVE);
		*placing = scaled(*placing, exp(depth), from);
	}
	EACH_AXIS (axis) {
		double shift = along(change.shift, axis);
		placing->at[axis] =
			pulled(placing->at[axis], shift, ends_at(camera, axis, placing->scale),
			       camera->plain ? 0 : MOST_GIVE * camera->screen[axis]);
		trail_add(&camera->trails[axis], camera->travel[axis] += shift, time);
	}
}

static void let_go(struct camera *camera, const struct event *event)
{
	const struct placing *placing = &camera->placing;
	if (camera->stopover) {
		fly(camera, camera->goal);
		return;
	}
	if (camera->plain || allowed_scale(camera, placing->scale) != placing->scale) {
		camera_zoom(camera, 1, camera->focus);
		return;
	}
	camera->motion = CAMERA_COASTING;
	EACH_AXIS (axis) {
		struct ends ends = ends_at(camera, axis, placing->scale);
		bool flies = event->type == EVENT_UP && ends.low < ends.high &&
			     placing->at[axis] >= ends.low && placing->at[axis] <= ends.high;
		camera->velocity[axis] =
			flies ? trail_speed(&camera->trails[axis], event->time, camera->view_scale)
			      : 0;
		camera->coasts[axis] = true;
	}
}

void camera_touch(struct camera *camera, const struct event *event)
{
	struct grip *grip = &camera->grip;
	if (event->type != EVENT_DOWN && !grip->down[event->pointer])
		return;
	struct point from = grip_middle(grip);
	struct grip_change change = grip_follow(grip, event);
	if (event->type == EVENT_DOWN && grip->count == 1) {
		camera->stopover = camera->motion == CAMERA_FLYING;
		camera->motion = CAMERA_HELD;
		EACH_AXIS (axis) {
			camera->trails[axis].count = 0;
			trail_add(&camera->trails[axis], camera->travel[axis] = 0, event->time);
		}
	}
	if (event->type == EVENT_MOVE)
		follow_fingers(camera, from, change, event->time);
	camera->stopover &= grip->count < 2 && hypot(camera->travel[ACROSS], camera->travel[DOWN]) <
						       TAP_REACH * camera->view_scale / 3;
	/* The last finger of a pinch is not where the pinch was. */
	if (event->type == EVENT_DOWN || change.stretch != 1)
		camera->focus = grip_middle(grip);
	if (grip->count == 0)
		let_go(camera, event);
}

/* The farthest that anything in view has still to go. */
static double distance_left(const struct camera *camera)
{
	const struct placing *placing = &camera->placing, *goal = &camera->goal;
	double ratio = goal->scale / placing->scale, most = 0;
	EACH_AXIS (axis) {
		double first = goal->at[axis] - placing->at[axis] * ratio;
		most = fmax(most,
			    fmax(fabs(first), fabs(first + camera->screen[axis] * (ratio - 1))));
	}
	return most;
}

/* The corner moves in step with the scale, which keeps the point that is zoomed on still. */
static void approach(struct camera *camera, double seconds)
{
	struct placing *placing = &camera->placing;
	double share = 1 - exp(-FLIGHT_RATE * seconds);
	double depth = log(camera->goal.scale / placing->scale);
	if (fabs(depth) > 1e-9)
		share = expm1(depth * share) / expm1(depth);
	placing->scale += (camera->goal.scale - placing->scale) * share;
	EACH_AXIS (axis)
		placing->at[axis] += (camera->goal.at[axis] - placing->at[axis]) * share;
	if (camera->plain || distance_left(camera) < NEAR_ENOUGH) {
		*placing = camera->goal;
		camera->motion = CAMERA_RESTING;
	}
}

static void coast(struct camera *camera, double seconds)
{
	struct placing *placing = &camera->placing;
	EACH_AXIS (axis)
		camera->coasts[axis] = camera->coasts[axis] &&
				       fling_coast(&placing->at[axis], &camera->velocity[axis],
						   ends_at(camera, axis, placing->scale), seconds,
						   camera->view_scale);
	if (!camera->coasts[ACROSS] && !camera->coasts[DOWN])
		camera->motion = CAMERA_RESTING;
}

bool camera_step(struct camera *camera, int64_t now)
{
	if (camera->motion > CAMERA_HELD && !(camera->moving && now == camera->stepped)) {
		double seconds = camera->moving
					 ? clock_seconds(MIN(now - camera->stepped, LONGEST_STEP))
					 : 1.0 / 60;
		if (camera->motion == CAMERA_FLYING)
			approach(camera, seconds);
		else
			coast(camera, seconds);
	}
	camera->stepped = now;
	return camera->moving = camera->motion > CAMERA_HELD;
}
