/* The targets that a shader's buffers are drawn into, and what becomes of them at another size. */
#pragma once

#include "scenes/shader/piece.h"

struct buffers;

/* The piece must outlive it. Asks for a program, so see program_is_warm(). */
struct buffers *buffers_create(struct gfx *gfx, const struct piece *piece);
/* Takes NULL. */
void buffers_destroy(struct buffers *buffers);
bool buffers_are_warm(const struct buffers *buffers);

/* For a picture of this size. */
bool buffers_resize(struct buffers *buffers, int width, int height, struct error *error);
/* They go back to zero. */
void buffers_forget(struct buffers *buffers);
/* In prepare(), before any other use: does the drawing for those two. */
void buffers_settle(struct buffers *buffers);

/* Between these two, a pass draws its buffer's next frame, over the box that is given. */
struct box buffers_begin(struct buffers *buffers, const struct pass_of_piece *pass);
void buffers_end(struct buffers *buffers, const struct pass_of_piece *pass);
/* The last frame that was finished. */
struct texture *buffers_texture(struct buffers *buffers, const struct recipe_pass *pass);
/* Of each channel of the coarsest; 0 if there is none. */
int buffers_bits(const struct buffers *buffers);
