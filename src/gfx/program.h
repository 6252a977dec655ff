/* Shader programs. `#include "name.glsl"` takes a file of shaders/. Fragment shaders ask for
 * highp, and get mediump where the GPU computes in fp16. Every vertex shader includes
 * "place.glsl", which knows the target's size, rotation and direction. */
#pragma once

#include "base/error.h"

struct gfx;
struct program;

enum { USERS_PROGRAMS_KEPT = 16 };

/* shaders/NAME.frag with NAME.vert, or else quad.vert; owned by `gfx`. Ask in create() or
 * configure(), and the scene is not updated until the program is warm (gfx/warmth.h): a draw with
 * one that is not has to wait for the compiler. One that fails is logged and draws nothing. */
struct program *program_get(struct gfx *gfx, const char *name);
/* The same for one that a scene's first picture never needs, and so need not wait for at start-up.
 */
struct program *program_foresee(struct gfx *gfx, const char *name);
bool program_is_warm(const struct program *program);

/* `work` gets the item on the linking thread, where of all gfx it may only create, examine and
 * release programs. Then `after` gets it on the loop, and the player is woken. At start-up both
 * are called at once. */
void gfx_compile(struct gfx *gfx, void (*work)(void *item), void (*after)(void *item), void *item);

/* A user's fragment shader with quad.vert. On failure `error` holds the driver's log, from
 * its first error on. The last few are kept, with
 * all that the driver has compiled for them, and given out again. */
struct program *program_create(struct gfx *gfx, const char *name, const char *fragment,
			       struct error *error);
/* Takes NULL. */
void program_release(struct program *program);
/* The name of each uniform that survived compilation, from 0 until it gives NULL. */
const char *program_uniform(const struct program *program, int index, bool *is_sampler);

/* For the files of gfx/. */
struct uniform *program_find(const struct program *program, const char *name);
void program_destroy(struct program *program);
/* Destroys users' programs that are not in use, until no more than so many are kept. */
void programs_trim_shelf(struct gfx *gfx, unsigned most);
/* A built-in program, on the thread or on the spot. */
void program_link_soon(struct program *program);
void program_link_now(struct program *program);
