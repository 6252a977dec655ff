/* A user's shader, compiled: the passes that its picture depends on, and what each is fed. */
#pragma once

#include "base/param.h"
#include "media/shader/keys.h"
#include "scenes/shader/feeds.h"
#include "scenes/shader/fragment.h"

enum { MOST_PASSES = 16 };

/* What the passes want of a buffer or a medium. */
struct demand {
	bool any; /* its size, at least */
	bool sampled, smooth, mipmaps;
};

struct pass_of_piece {
	const struct recipe_pass *recipe;
	struct fragment fragment;
	GArray *feeds; /* of struct feed */
	struct demand demand;
	unsigned reads; /* a bit for each pass that it samples, by its index */
};

struct piece {
	bool built; /* until then, none of the rest may be read */
	bool failed;
	struct error problem; /* "a.frag:3: cause" */
	struct recipe recipe; /* with the warnings */

	struct pass_of_piece passes[MOST_PASSES]; /* as the recipe's */
	const struct pass_of_piece
		*order[MOST_PASSES]; /* the buffers that are needed, then the image */
	int buffer_count;
	bool floats;          /* are wanted in the buffers; else 8 bits */
	struct demand *media; /* as the recipe's */

	bool reads_clock, reads_pointer, reads_date, reads_clips;
	bool feeds_back; /* some buffer depends on its own last frame */
	int lag;         /* else how many more frames a change may take to reach the image */
};

/* Reads and builds it on the linking thread. The settings begin with the recipe's keys. */
struct piece *piece_load(struct gfx *gfx, const char *folder, const struct settings *settings,
			 bool floats);
void piece_release(struct piece *piece);
/* Once it is built: whether the GPU can run it, which may take many frames to learn. */
bool piece_try(const struct piece *piece, struct gfx *gfx, struct error *error);

static inline const struct pass_of_piece *piece_image(const struct piece *piece)
{
	return piece->order[piece->buffer_count];
}
