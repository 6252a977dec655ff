/* One pass of a user's shader, as a program. */
#pragma once

#include "gfx/gfx.h"
#include "scenes/shader/translation.h"

struct fragment {
	struct program *program;
	struct program *solid; /* the same without its discards, to try in its place; or NULL */
	const char *place;     /* "a.frag:3: ", of its main() */
	bool discards;         /* may leave pixels unset */
	bool derivatives;      /* cares which way up its target is */
	bool filters;          /* reads textures otherwise than texel by texel */
	bool picks_levels;     /* asks for a mipmap's level by its number */
	bool reads_levels;     /* and can be given it */
};

/* On the linking thread. Gives the translation that compiled, which needs finishing; or false, with
 * "a.frag:3: cause" in the user's own files and lines. */
bool fragment_init(struct fragment *fragment, struct gfx *gfx, struct recipe *recipe,
		   const struct recipe_pass *pass, struct translation *translation,
		   struct error *error);
void fragment_finish(struct fragment *fragment);
/* Whether the GPU can run it. The driver compiles it for this, which may take many frames. */
bool fragment_try(const struct fragment *fragment, struct gfx *gfx, struct error *error);
