/* What comes from the broker may be anything. These give new references, or NULL for a value of
 * another type. */
#pragma once

#include <jansson.h>

enum { MOST_NAME_BYTES = 255, MOST_CAUSE_BYTES = 500 };

/* One line, cut short with an ellipsis. */
json_t *bounded_text(const json_t *value, size_t most_bytes);
/* The first few texts of a list. */
json_t *bounded_list(const json_t *value, size_t most, size_t most_bytes);
