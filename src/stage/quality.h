/* The view that each scene gets: its size, and a tier from unit.ini or from its own governor. */
#pragma once

#include "show/unit.h"
#include "stage/scene.h"

struct quality *quality_create(void);
void quality_destroy(struct quality *quality);
/* `chosen` is unit.ini's. For a new size it times the GPU, unless an earlier start has. */
void quality_configure(struct quality *quality, struct gfx *gfx, struct rect bounds, int chosen,
		       bool reduce_motion);
/* For this scene, or with NULL for what lies over all scenes. */
struct view quality_view(const struct quality *quality, const struct scene *scene);
/* A whole frame, which followed straight on another, has reached the screen. */
void quality_frame(const struct quality *quality, struct scene *scene, int64_t now, int64_t cost,
		   int64_t refresh, bool undisturbed);
/* Before the scene is seen, when a higher level can be tried. */
void quality_meet_scene(const struct quality *quality, struct scene *scene, int64_t now);
void quality_leave_scene(struct quality *quality, const struct scene *scene);
const char *quality_name(enum tier tier);
