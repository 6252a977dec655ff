#include "ui/room.h"

#include "layer/common.h"
#include "ui/widgets.h"

struct box room_of(const struct view *view, float margin, bool reachable)
{
	float top = reachable ? view->reach : 0;

	return box_grow((struct box){0, top, view->width, view->floor - top}, -margin);
}

/* In whole pixels, so that boxes which only touch do not count. */
static int64_t overlap(struct box box, const struct box *obstacles, int count)
{
	int64_t area = 0;

	for (int i = 0; i < count; i++)
		area += rect_area(rect_intersect(rect_nearest(box), rect_nearest(obstacles[i])));
	return area;
}

/* Along each axis, the best place is where it is, or else against a side of some obstacle. */
static struct box candidate(struct box box, const struct box *obstacles, int across, int down)
{
	if (across >= 0)
		box.x = obstacles[across / 2].x +
			(across % 2 ? obstacles[across / 2].width : -box.width);
	if (down >= 0)
		box.y = obstacles[down / 2].y +
			(down % 2 ? obstacles[down / 2].height : -box.height);
	return box;
}

bool room_find(struct box *box, struct box room, const struct box *obstacles, int count)
{
	const struct box wanted = *box;
	int64_t least = INT64_MAX;
	float nearest = INFINITY;

	for (int across = -1; across < 2 * count; across++) {
		for (int down = -1; down < 2 * count; down++) {
			struct box trial = candidate(wanted, obstacles, across, down);

			trial.x = fminf(fmaxf(trial.x, room.x), room.x + room.width - trial.width);
			trial.y =
				fminf(fmaxf(trial.y, room.y), room.y + room.height - trial.height);

			int64_t area = overlap(trial, obstacles, count);
			float distance = point_distance(box_centre(trial), box_centre(wanted));

			if (area < least || (area == least && distance < nearest)) {
				least = area;
				nearest = distance;
				*box = trial;
			}
		}
	}
	return least == 0;
}

struct box room_for_opener(const struct view *view)
{
	struct box room = room_of(view, roundf(PANEL_MARGIN * view->unit), true);
	float side = roundf(FINGER * view->unit);

	return (struct box){room.x + room.width - side, room.y + fminf(room.height - side, 0), side,
			    side};
}

struct box room_of_panel(const struct canvas *canvas, struct box open)
{
	if (open.width > 0 || !canvas->env->groups[0].values[COMMON_PANEL].number)
		return open;
	return room_for_opener(&canvas->view);
}
