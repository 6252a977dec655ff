/* For the files of gfx/ alone. */
#pragma once

#include <GLES2/gl2.h>
#include <glib.h>

#include "base/geometry.h"
#include "gfx/cost.h"
#include "gfx/gpu.h"

enum { ATTRIBUTE_POSITION, ATTRIBUTE_UV, ATTRIBUTE_DATA, MAX_SAMPLERS = 7 };

struct uniform {
	char name[48];
	GLint location, length;
	GLenum type;
	int unit;
};

struct program {
	struct gfx *gfx;
	char *name;
	GLuint id; /* 0 if it failed to build */
	struct uniform *uniforms;
	int uniform_count;
	unsigned placed_for; /* the gfx.place_serial that its uniforms hold */
};

/* Where draws go. Pixels are GL's: row 0 is the first in memory. */
struct destination {
	GLuint framebuffer;
	int width, height, pixel_bytes;
	bool has_depth, is_screen;
	float to_pixels[2][3];
	struct rect scissor;
	struct rect clip;
	bool touched; /* drawn into since the scissor was set */
};

struct gfx {
	struct gfx_caps caps;
	bool mediump_only;
	bool one_box_tiler; /* skips tiles outside one box a job, so each scissor needs a flush */
	GHashTable *programs;
	struct program *fill, *copy, *fade;
	int object_count;

	struct destination to;
	unsigned place_serial;
	struct program *program;
	unsigned blend; /* 0 for none */
	const struct lens *lens;
	struct sampled {
		double texels;
		int pixel_bytes;
		bool smooth;
	} bound[MAX_SAMPLERS];

	struct counts counts;
	bool only_counting;
};

static inline struct point destination_pixel(const struct destination *to, struct point at)
{
	const float *x = to->to_pixels[0], *y = to->to_pixels[1];
	return (struct point){x[0] * at.x + x[1] * at.y + x[2], y[0] * at.x + y[1] * at.y + y[2]};
}

void destination_set(struct gfx *gfx, struct destination to);
void destination_set_scissor(struct gfx *gfx, struct rect pixels);
bool destination_unscissored(const struct destination *to);
/* A rectangle of drawing coordinates, in pixels. */
struct rect destination_rect(const struct destination *to, struct rect rect);
