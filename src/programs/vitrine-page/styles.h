/* What a page's style sheets and `style` attributes declare of each element, for the properties
 * that bear on what its words say. Nothing is inherited here. */
#pragma once

#include "programs/vitrine-page/selector.h"

enum property {
	CSS_BACKGROUND,
	CSS_BORDER_BOTTOM,
	CSS_CLIP,
	CSS_COLOR,
	CSS_CONTENT,
	CSS_COUNTER_INCREMENT,
	CSS_COUNTER_RESET,
	CSS_DECORATION,
	CSS_DIRECTION,
	CSS_DISPLAY,
	CSS_FILL,
	CSS_FLEX_DIRECTION,
	CSS_FLOAT,
	CSS_FONT_FAMILY,
	CSS_FONT_SIZE,
	CSS_FONT_STYLE,
	CSS_FONT_WEIGHT,
	CSS_GRID_COLUMNS,
	CSS_HEIGHT,
	CSS_LEFT,
	CSS_LIST_STYLE,
	CSS_MAX_HEIGHT,
	CSS_MIN_HEIGHT,
	CSS_MIN_WIDTH,
	CSS_MSO_HIDE,
	CSS_MSO_LIST,
	CSS_OPACITY,
	CSS_OVERFLOW,
	CSS_POSITION,
	CSS_STROKE,
	CSS_STROKE_WIDTH,
	CSS_TEXT_ALIGN,
	CSS_TRANSFORM,
	CSS_VERTICAL_ALIGN,
	CSS_VISIBILITY,
	CSS_WHITE_SPACE,
	CSS_WIDTH,
	CSS_MARGIN_TOP,
	CSS_MARGIN_RIGHT,
	CSS_MARGIN_LEFT,
	CSS_PADDING_TOP,
	CSS_PADDING_RIGHT,
	CSS_PADDING_LEFT,
	PROPERTIES,
};

struct declared {
	const char *of[PROPERTIES]; /* or NULL */
};

/* What styles_of() gives for an element of which nothing is declared. */
extern const struct declared NO_STYLE;

struct styles;
typedef void import_function(void *data, const char *address);

struct styles *styles_create(void);
void styles_destroy(struct styles *styles);
/* Before any element is asked about. `import`, which may be NULL, hears of each @import. */
void styles_add_sheet(struct styles *styles, const char *text, size_t size, import_function *import,
		      void *data);
/* Never NULL, and good for as long as `styles`. */
const struct declared *styles_of(struct styles *styles, const GumboElement *element,
				 enum pseudo pseudo);
bool styles_hide(const struct declared *css);
/* Whether rules were passed over, for being too many or too slow to match. */
bool styles_are_spent(const struct styles *styles);
