/* A user's fragment shader, in whichever convention it was written, as a program. It gets its
 * gl_FragCoord from v_data.xy and its texture coordinate from v_uv, and is always opaque. */
#pragma once

#include "gfx/gfx.h"

struct fragment {
	bool built;              /* until then, none of the rest may be read */
	struct program *program; /* NULL if there is a problem */
	struct error problem;    /* "name:line: cause", in the file's own lines */
	bool discards;           /* may leave pixels unset */
	bool derivatives;        /* cares which way up its target is */
};

/* Reads and builds it on the linking thread. */
struct fragment *fragment_load(struct gfx *gfx, const char *path, const char *name);
void fragment_release(struct fragment *fragment);
/* Once it has a program: whether the GPU can run it. The driver compiles it for this, which may
 * take many frames. */
bool fragment_try(const struct fragment *fragment, struct error *error);
