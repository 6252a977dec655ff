/* A text scene's keys, and the style that they and the view make. */
#pragma once

#include "layer/layer.h"
#include "scenes/text/type.h"

enum {
	TEXT_WORDS,
	TEXT_FILE,
	TEXT_ALIGN,
	TEXT_SIZE,
	TEXT_FONT,
	TEXT_WEIGHT,
	TEXT_COLOR,
	TEXT_SHADOW,
	TEXT_TICKER,
	TEXT_SPEED,
	TEXT_SEPARATOR,
	TEXT_CLOCK,
	TEXT_SECONDS,
};

extern const struct param text_params[];

/* `covered` is the tick's. */
struct type_style text_style(const struct layer_env *env, const struct view *view,
			     struct box covered);
/* Whether the scene was given a background, and so lies on nothing else. */
bool text_has_background(const struct layer_env *env);
