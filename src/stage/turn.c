#include "stage/turn.h"

/* After a touch the scene stays this long, or for its duration if that is less. */
#define AFTER_TOUCH (10 * SECOND)
#define ATTRACT_TURN (15 * SECOND)

static int64_t turn_length(const struct scene *scene, struct audience audience)
{
	enum attract attract = audience.attracting ? show_attract(scene->show) : ATTRACT_NONE;
	if (attract == ATTRACT_SCENE)
		return NEVER;
	if (scene_duration(scene) || audience.demonstration)
		return MAX(scene_duration(scene), audience.demonstration);
	return attract == ATTRACT_NONE || scene->sum.busy ? NEVER : ATTRACT_TURN;
}

int64_t turn_end(const struct scene *scene, int64_t arrived, bool scheduled,
		 struct audience audience)
{
	int64_t turn =
		scene->sum.state == LAYER_FINISHED || !scheduled ? 0 : turn_length(scene, audience);
	if (turn == NEVER || audience.operating || (scheduled && scene->sum.browsed))
		return NEVER;
	int64_t end = arrived + turn, duration = scene_duration(scene);
	if (audience.last_visit > arrived)
		end = MAX(end, audience.last_visit +
				       (duration ? MIN(duration, AFTER_TOUCH) : AFTER_TOUCH));
	return MAX(end, audience.held_until);
}
