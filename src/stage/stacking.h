/* The overlays, and the order of all the layers on the screen. */
#pragma once

#include "stage/scene.h"

struct stacking {
	struct layer overlays[ROLE_COUNT];
	GPtrArray *drawn;   /* from the bottom up */
	GPtrArray *targets; /* as input meets them */
	bool parted;        /* the zones over every scene are drawn above the transition */
};

void stacking_init(struct stacking *stacking);
void stacking_finish(struct stacking *stacking);
/* Makes the overlays. */
void stacking_open(struct stacking *stacking, struct layer_env env, bool with_cursor);
/* For another scene, or NULL. */
void stacking_list(struct stacking *stacking, const struct scene *scene);
/* Before there is any scene: the caption of the one on its way, or NULL, which takes no input. */
void stacking_list_opening(struct stacking *stacking, const struct scene *coming);
/* Takes up what has changed in the same one. Returns whether layers have come or gone. */
bool stacking_follow(struct stacking *stacking, struct scene *scene);
