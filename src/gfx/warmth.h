/* Gets programs ready before a frame needs them: linked on a thread, and then drawn with once,
 * unseen, in each of the ways that their source names (gfx/variant.h). */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <systemd/sd-event.h>

struct gfx;

/* The first picture is up, and nothing may hold up the next. Until this, programs are linked as
 * they are asked for and count as warm. Later calls do nothing. */
void warmth_begin(struct gfx *gfx, sd_event *loop, void (*wake)(void *data), void *data);
/* Waits for the thread. */
void warmth_end(struct gfx *gfx);
/* Between frames: one compile, which fits beside a frame. Returns whether there was one to do. */
bool warmth_step(struct gfx *gfx, bool at_rest);
/* Programs that are asked for only while this holds are compiled only at rest. */
void warmth_look_ahead(struct gfx *gfx, bool ahead);
/* Whether every program that has been asked for is warm, but for those... */
bool warmth_is_complete(const struct gfx *gfx);
/* ...and whether those are too. */
bool warmth_is_complete_ahead(const struct gfx *gfx);
/* Whether any work of gfx_compile() is not done. */
bool warmth_is_compiling_for_user(const struct gfx *gfx);
/* For ways that depend on a user's file. After gfx_use() of a warm program and gfx_bind(), in place
 * of a mesh's draw into a target: if that way is new, the program is cold until it has been tried.
 */
void warmth_expect_mesh(struct gfx *gfx);
/* While nothing moves, a compile in a frame is no fault. */
void warmth_allow_compiling(struct gfx *gfx, bool allowed);
/* A new array that names each link and compile that a frame did have to wait for. */
json_t *warmth_list_misses(const struct gfx *gfx);

/* Has `draw` draw BOX_UNIT unseen, into one pixel like the screen's or like a target's, so that
 * the driver compiles what it would for them. Not for a layer's draw(). */
void gfx_rehearse(struct gfx *gfx, bool on_screen, void (*draw)(void *data, struct gfx *gfx),
		  void *data);
