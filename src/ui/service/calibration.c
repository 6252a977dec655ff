#include "ui/service/calibration.h"

#include <stdio.h>

#include "ui/widgets.h"

/* Their mean is the middle of the view. */
static const struct point TARGETS[CALIBRATION_TARGETS] = {
	{0.1f, 0.1f}, {0.9f, 0.1f}, {0.9f, 0.9f}, {0.1f, 0.9f}, {0.5f, 0.5f}};
/* How far from its target a corrected touch may lie, as a fraction of the view. */
static const float TOLERANCE = 0.03f;
/* Of the determinant below, which a true panel makes 0.41: the touches must span some area. */
static const double LEAST_SPREAD = 1e-4;

bool calibration_event(struct calibration *calibration, const struct view *view,
		       const struct event *event)
{
	bool ends = event->type == EVENT_UP || event->type == EVENT_CANCEL;

	if (event->type == EVENT_DOWN && event->pointer != POINTER_MOUSE) {
		calibration->pressed = true;
		calibration->finger = event->pointer;
	} else if (ends && calibration->pressed && event->pointer == calibration->finger) {
		calibration->pressed = false;
		if (event->type == EVENT_UP)
			calibration->touches[calibration->count++] = (struct point){
				event->at.x / view->width, event->at.y / view->height};
	}
	return calibration->count == CALIBRATION_TARGETS;
}

void calibration_compose(const struct calibration *calibration, struct canvas *canvas)
{
	const struct view *view = &canvas->view;
	float unit = canvas->unit, arm = 52 * unit;
	struct point at = {TARGETS[calibration->count].x * view->width,
			   TARGETS[calibration->count].y * view->height};
	struct box line = {0, 0.25f * view->height, view->width, 48 * unit};
	char text[64];

	canvas_text(canvas, "Touch the middle of the cross", 32, SEMIBOLD, line, ALIGN_CENTRE,
		    UI_LIGHT);
	line.y += line.height;
	snprintf(text, sizeof(text), "%d of %d. To cancel, wait.", calibration->count + 1,
		 CALIBRATION_TARGETS);
	canvas_text(canvas, text, 24, REGULAR, line, ALIGN_CENTRE, UI_QUIET);
	canvas_rimmed(canvas, box_about(at, 30 * unit), 30 * unit,
		      color_with_alpha(UI_ACCENT, calibration->pressed ? 0.5f : 0), 3 * unit,
		      UI_ACCENT);
	canvas_stroke(canvas, (struct point){at.x - arm, at.y}, (struct point){at.x + arm, at.y},
		      3 * unit, UI_LIGHT);
	canvas_stroke(canvas, (struct point){at.x, at.y - arm}, (struct point){at.x, at.y + arm},
		      3 * unit, UI_LIGHT);
}

/* Least squares. About the means, each row of the correction has two unknowns. */
static bool fit(const struct point *touches, float correction[6])
{
	double mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0, by_x[2] = {0}, by_y[2] = {0};

	for (int i = 0; i < CALIBRATION_TARGETS; i++) {
		mean_x += touches[i].x / CALIBRATION_TARGETS;
		mean_y += touches[i].y / CALIBRATION_TARGETS;
	}
	for (int i = 0; i < CALIBRATION_TARGETS; i++) {
		double x = touches[i].x - mean_x, y = touches[i].y - mean_y;
		double wanted[2] = {TARGETS[i].x - 0.5, TARGETS[i].y - 0.5};

		xx += x * x;
		xy += x * y;
		yy += y * y;
		for (int row = 0; row < 2; row++) {
			by_x[row] += x * wanted[row];
			by_y[row] += y * wanted[row];
		}
	}

	double determinant = xx * yy - xy * xy;

	if (determinant < LEAST_SPREAD)
		return false;
	for (int row = 0; row < 2; row++) {
		float *c = correction + 3 * row;

		c[0] = (by_x[row] * yy - by_y[row] * xy) / determinant;
		c[1] = (by_y[row] * xx - by_x[row] * xy) / determinant;
		c[2] = 0.5 - c[0] * mean_x - c[1] * mean_y;
	}
	return true;
}

bool calibration_solve(const struct calibration *calibration, float correction[6],
		       struct error *error)
{
	const float *c = correction;
	bool fits = fit(calibration->touches, correction);

	for (int i = 0; fits && i < CALIBRATION_TARGETS; i++) {
		struct point at = calibration->touches[i];
		struct point moved = {c[0] * at.x + c[1] * at.y + c[2],
				      c[3] * at.x + c[4] * at.y + c[5]};

		fits = point_distance(moved, TARGETS[i]) <= TOLERANCE;
	}
	return fits || error_set(error, "The five touches do not agree. Nothing was changed.");
}
