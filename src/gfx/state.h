/* For the files of gfx/ alone. */
#pragma once

#include <GLES2/gl2.h>
#include <glib.h>
#include <jansson.h>

#include "base/damage.h"
#include "gfx/cost.h"
#include "gfx/gpu.h"
#include "gfx/vertex.h"

enum { ATTRIBUTE_POSITION, ATTRIBUTE_UV, ATTRIBUTE_DATA, ATTRIBUTE_COLOR, MAX_SAMPLERS = 7 };

struct uniform {
	char name[48];
	size_t name_length;
	GLint location, length;
	GLenum type;
	int unit;
	uint8_t held[4 * sizeof(float)]; /* its value, if that is known and so small */
	size_t held_size;
};

/* See gfx/variant.h. Has no padding, so that two can be compared as bytes. */
struct variant {
	uint8_t blend;
	uint8_t target; /* its texture_format; the screen's is RGBA or BGRA */
	bool depth, mesh;
	struct sampler_kind {
		uint8_t format;
		uint8_t wrap[2];
	} samplers[MAX_SAMPLERS];
};

struct program {
	struct gfx *gfx;
	char *name;
	char *source; /* of a user's */
	int users;    /* likewise */
	bool linked, warm;
	bool needed;      /* asked for other than ahead: see warmth_look_ahead() */
	GArray *compiled; /* the variants that the driver has met */
	/* These are the linking thread's until `linked`. */
	GMutex linking;
	GLuint id; /* 0 if it failed to build */
	struct uniform *uniforms;
	int uniform_count, sampler_count;
	GArray *named;       /* the variants that its source names; NULL before it is built */
	unsigned placed_for; /* the gfx.place_serial that its uniforms hold */
};

/* Where draws go. Pixels are GL's: row 0 is the first in memory. */
struct destination {
	GLuint framebuffer;
	int width, height, pixel_bytes;
	uint8_t format; /* a target's texture_format */
	bool has_depth, is_screen;
	float to_pixels[2][3];
	struct rect scissor;
	struct rect clip;
	bool touched; /* drawn into since the scissor was set */
};

struct gfx {
	struct gfx_caps caps;
	bool mediump_only;
	bool one_box_tiler;   /* skips tiles outside one box a job, so each scissor needs a flush */
	bool counts_scissors; /* skips tiles outside a job's scissors, if it has few enough */
	int scissors_used;    /* by this job; -1 once it has drawn with none */
	struct rect last_scissor;
	GHashTable *programs;
	struct program *fill, *copy, *fade;
	_Atomic int object_count;

	struct linker *linker; /* NULL until the first picture is up */
	unsigned last_users_job;
	GMutex shelving;
	GQueue shelf; /* users' programs, the last asked for first */
	GQueue cold;  /* built-in programs, in the order that they were asked for */
	bool may_compile, looking_ahead;
	json_t *misses;       /* NULL if there are none */
	GLuint plain_texture; /* see variant_settle_textures(); 0 where there is no need */
	bool sampled_plainly;
	bool knows_screen;
	uint8_t screen_format;

	struct destination to;
	struct destination outer; /* see gfx_enter() */
	unsigned place_serial;
	/* Copying so many here costs less than telling GL of another place. */
	struct vertex few_vertices[6 * 64];
	bool points_at_few; /* whoever else sets up attributes clears it */
	struct program *program;
	unsigned blend; /* 0 for none */
	const struct lens *lens;
	struct sampled {
		double texels;
		int pixel_bytes;
		bool smooth;
		struct sampler_kind kind;
	} bound[MAX_SAMPLERS];

	struct counts counts;
	bool only_counting;
	struct damage *measured; /* NULL unless measuring */
	struct rect clip_meanwhile;
};

static inline struct point destination_pixel(const struct destination *to, struct point at)
{
	const float *x = to->to_pixels[0], *y = to->to_pixels[1];
	return (struct point){x[0] * at.x + x[1] * at.y + x[2], y[0] * at.x + y[1] * at.y + y[2]};
}

void destination_set(struct gfx *gfx, struct destination to);
void destination_set_scissor(struct gfx *gfx, struct rect pixels);
/* Before a draw: begins another job, if this one could not keep track of one more scissor. */
void destination_note_draw(struct gfx *gfx);
/* Tells GL of the scissor that it has. */
void destination_apply_scissor(const struct destination *to);
bool destination_unscissored(const struct destination *to);
/* A rectangle of drawing coordinates, in pixels. */
struct rect destination_rect(const struct destination *to, struct rect rect);
/* For the next draw: vertices in the CPU's memory. */
void attributes_point_at(struct gfx *gfx, const struct vertex *vertices, int count);
