/* Has the worker read a scene's words, set them and print them, and holds the pictures. */
#pragma once

#include "layer/layer.h"
#include "scenes/text/galley.h"

struct press;
/* The words in one style at one moment. */
struct edition;

struct press *press_create(const struct layer_env *env);
/* After its editions have been dropped. */
void press_destroy(struct press *press);
/* With LAYER_FAILED, `problem` is a whole message. */
enum layer_state press_state(const struct press *press, const char **problem);
/* Once it is ready: the seconds from one change of the words to the next, or 0. */
int press_step(const struct press *press);
/* Begins an update. */
void press_begin(struct press *press);
/* The layer lacks something, and is to be woken for it. Else work ends with no word to it. */
void press_await(struct press *press);

/* `local` is a moment's. */
struct edition *edition_order(struct press *press, const struct type_style *style, int64_t local);
/* Takes NULL. */
void edition_drop(struct edition *edition);
/* False for NULL. */
bool edition_is(const struct edition *edition, const struct type_style *style, int64_t local);
int64_t edition_local(const struct edition *edition);
/* NULL until it has been set. */
const struct galley *edition_galley(const struct edition *edition);
/* Once it is set: its lines, with their fields filled. */
const GPtrArray *edition_lines(const struct edition *edition);
/* Warns of all that is wrong with one that has been set. */
void edition_warn(const struct edition *edition);

/* Has a piece printed, and kept through the next sweep. */
void edition_foresee(struct edition *edition, guint piece);
/* The same, and uploads as much of it as a frame may. Returns whether it can be drawn. */
bool edition_fetch(struct edition *edition, guint piece);
/* Of a piece that was fetched; NULL if it has no ink. */
const struct texture *edition_texture(const struct edition *edition, guint piece);
/* Frees the pictures that were not asked for since the last sweep. */
void edition_sweep(struct edition *edition);
int64_t edition_texture_bytes(const struct edition *edition);
