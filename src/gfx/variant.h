/* The ways in which a program is drawn. A driver compiles again at the first draw in each: vc4 for
 * every blend, order of the target's channels, use of depth, vertex layout, and format and wrap of
 * each texture. It keeps the results by context, and never on disk. For the files of gfx/.
 *
 * A fragment shader, or a file that it includes, names its ways in lines such as these:
 *
 *     // warm: over                        blended, into the screen or a copy of the view
 *     // warm: none offscreen              unblended, into RGBA targets alone; also `add`
 *     // warm: over draft                  into a target of 16 bits
 *     // warm: none offscreen depth mesh   with a depth test; by mesh_draw()
 *     // warm: none u_tones=alpha+repeat   with a texture that is not clamped RGBA
 *
 * What a line with no blend says holds for every way. If none has one, there are `none` and `over`.
 * `render --stats` lists under "unwarmed", in these words, the ways that were not named. */
#pragma once

#include "gfx/state.h"

/* The array of those that a built program's source names. BGRA stands for the screen. */
GArray *variants_read(const struct program *program, const char *source);
/* Unless it is there already; returns whether it was not. */
bool variants_add(GArray *variants, const struct variant *variant);
/* With the blend and the textures of the draw that has been begun. */
struct variant variant_in_use(const struct gfx *gfx, uint8_t target, bool depth, bool mesh);
/* Counts the variant as compiled, and returns whether it is new to the driver. */
bool variant_meet(struct program *program, struct variant *variant);
/* Before a draw's vertices are set up. For a program that samples nothing Mesa leaves the last
 * draw's textures bound, and vc4 compiles it anew for each set; this makes them one of plain RGBA.
 */
void variant_settle_textures(struct gfx *gfx);
/* Before each GL draw. */
void variant_note_draw(struct gfx *gfx, bool mesh);
/* A frame has had to wait for the compiler. */
void variant_note_miss(const struct program *program, const char *what);
