/* Where the picture lies in the view: held, flung, or on its way to a goal. */
#pragma once

#include "layer/layer.h"
#include "scenes/fling.h"
#include "scenes/grip.h"

enum { ACROSS, DOWN, AXES };

/* In doubles, since a float cannot place a pixel of a long panorama. */
struct placing {
	double at[AXES]; /* of the picture's top left corner */
	double scale;    /* the view's pixels to one of the picture's */
};

/* The same whatever the view's size. */
struct outlook {
	double centre[AXES]; /* in fractions of the picture */
	double zoom;         /* 1 as it opens */
};

#define OUTLOOK_OPENING ((struct outlook){{0.5, 0.5}, 1})

enum camera_motion { CAMERA_RESTING, CAMERA_HELD, CAMERA_COASTING, CAMERA_FLYING };

struct camera {
	struct placing placing, goal;
	double picture[AXES], screen[AXES];
	double widest, opening, closest; /* scales */
	double magnify;
	float view_scale;
	bool plain; /* nothing glides or gives */

	enum camera_motion motion;
	struct grip grip;
	struct point focus; /* what the visitor last zoomed on, in the view */
	double travel[AXES], velocity[AXES];
	struct trail trails[AXES];
	bool coasts[AXES];
	bool stopover; /* a flight was caught by what may be only a tap, and then goes on */
	int64_t stepped;
	bool moving; /* by itself, as of then */
};

/* Then it stands still, with that outlook or the nearest that is allowed. */
void camera_configure(struct camera *camera, const struct view *view, int width, int height,
		      enum fit fit, double magnify, struct outlook outlook);
/* Those of its goal, if it has one. */
struct outlook camera_outlook(const struct camera *camera);
bool camera_is_widest(const struct camera *camera);
/* Whether it is closer than it opens. */
bool camera_is_zoomed(const struct camera *camera);
bool camera_is_closest(const struct camera *camera);
/* Where the whole picture lies at present. */
struct box camera_artwork(const struct camera *camera);

/* Takes a pointer's DOWN, MOVE, UP or CANCEL. */
void camera_touch(struct camera *camera, const struct event *event);
/* Each of these adds to a flight that is under way. */
void camera_zoom(struct camera *camera, double factor, struct point about);
/* Back to the scale at which it opens. */
void camera_zoom_out(struct camera *camera, struct point about);
void camera_pan(struct camera *camera, double across, double down);
void camera_centre_on(struct camera *camera, struct point fractions);

/* Returns whether it needs another frame. */
bool camera_step(struct camera *camera, int64_t now);
