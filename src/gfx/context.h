/* The player's side of gfx: its life, the screen, and what was drawn. */
#pragma once

#include "base/damage.h"
#include "base/image.h"
#include "gfx/count.h"
#include "gfx/gfx.h"

/* In the current GLES2 context. `like` may be NULL. */
struct gfx *gfx_create(const struct gpu_profile *like);
void gfx_destroy(struct gfx *gfx);

/* A surface that shows the view turned clockwise, bottom row first. */
struct screen {
	unsigned framebuffer;
	int width, height;
	int quarter_turns;
};

void gfx_screen(struct gfx *gfx, const struct screen *screen);
/* The same, shrunk into this many pixels at the surface's bottom left. */
void gfx_screen_corner(struct gfx *gfx, const struct screen *screen, int width, int height);
/* A rectangle of the view in the pixels of that screen, from its top left. */
struct rect screen_rect(const struct screen *screen, struct rect rect);
/* Waits for the GPU. Free image->rgba with g_free(). */
void gfx_read_screen(struct gfx *gfx, const struct screen *screen, struct image *image);
/* Starts a repaint of every pixel: spares a tiled GPU loading the old ones. */
void gfx_discard(struct gfx *gfx);
/* Makes it clear, whatever was there. */
void gfx_erase(struct gfx *gfx, struct rect place);
/* Between these two, draws are clipped to `place` and start from its corner. They do not nest. */
void gfx_enter(struct gfx *gfx, struct rect place);
void gfx_leave(struct gfx *gfx);
/* Between these two nothing is drawn: each draw adds to `seen` what it would cover of `bounds`. */
void gfx_begin_measuring(struct gfx *gfx, struct rect bounds, struct damage *seen);
void gfx_end_measuring(struct gfx *gfx);
void gfx_finish(struct gfx *gfx);

/* Textures, buffers and users' programs in use. */
int gfx_object_count(const struct gfx *gfx);
