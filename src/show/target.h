/* Where a button, a tile or a link leads. */
#pragma once

#include "show/show.h"

struct target {
	enum {
		TARGET_NONE = -1,
		TARGET_NEXT,
		TARGET_PREVIOUS,
		TARGET_BACK,
		TARGET_HOME,
		TARGET_RESET,
		TARGET_LANGUAGE,
		TARGET_SCENE
	} kind;
	int scene;
	const char *language;
};

/* A scene of that very name comes first. With TARGET_NONE, `error` has the cause. */
struct target target_find(const struct show *show, const char *name, struct error *error);
/* The same, passing over the scenes. */
struct target target_of_word(const struct show *show, const char *word, struct error *error);
/* Whether it may take a visitor away from this scene. */
bool target_leaves(struct target target, int scene);
/* As seen from a scene: next, previous and home become the scenes that they would be. */
struct target target_from(const struct show *show, struct target target, int scene, int home);
