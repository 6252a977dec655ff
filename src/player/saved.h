/* What the service menu stores, in the record saved.json:
 *
 *     {"format": 1, "calibration": [1, 0, 0, 0, 1, 0],
 *      "scenes": {"car": {"radius": {"value": "0.3", "over": "0.2"}}}}
 *
 * "over" is what show.ini said at the time, or "". Once that is edited, show.ini wins again.
 */
#pragma once

#include "stage/scene.h"

struct saved;

/* Unless `in_force`, it holds nothing until something is stored: a render is always the same. */
struct saved *saved_create(bool in_force);
/* Takes NULL. */
void saved_destroy(struct saved *saved);
/* Why what was stored is not in force, or NULL. */
const char *saved_problem(const struct saved *saved);

/* Lays the saved values over `*show`. One whose scene or key has gone is passed over, and kept. */
void saved_apply(const struct saved *saved, const struct show **show);
/* Only what differs from the show's file, so that the rest still follows it. */
bool saved_store_panel(struct saved *saved, const struct scene *scene, struct error *error);
/* Leaves the matrix alone if none was stored. */
void saved_get_calibration(const struct saved *saved, float matrix[6]);
bool saved_store_calibration(struct saved *saved, const float matrix[6], struct error *error);
