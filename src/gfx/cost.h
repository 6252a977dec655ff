/* What frames took to draw, and the model of how long a board would be over it. No board has
 * checked the model. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

#include "gfx/glsl/work.h"

struct pass {
	char shader[128];
	bool blend;
	bool users;       /* not built in */
	int instructions; /* for each pixel, on the board that is counted for; else 0 */
	/* Likewise. Every vertex is binned, and shaded too unless its triangle is culled. */
	int vertex_instructions, culled_instructions;
	int64_t draws, vertices, culled;
	double pixels, texel_bytes;
};

struct counts {
	GArray *passes;            /* NULL unless counting */
	const struct board *board; /* or NULL */
	double target_bytes;       /* tiles loaded and stored, and models read */
	int64_t jobs;              /* each target and scissor that was drawn into */
	int64_t vertices, upload_bytes;
};

/* What a shader compiler makes of each kind of work, as fitted to its counts. */
struct compiler {
	int column; /* its first in shaders/instructions.txt */
	double base, each[GLSL_KINDS];
};

struct board {
	const char *name, *title;
	double shader_rate; /* fragment instructions a second: 70% of lanes x clock */
	double memory_rate; /* bytes a second, as assumed, less what the scanout takes */
	/* The rest is there only for boards whose shows can be forecast. */
	const struct compiler *compiler;
	double core_rate; /* instructions a second: the clock x those assumed for a cycle */
	double hardware_h264, hardware_hevc; /* pixels a second, under Raspberry Pi OS */
};

/* "pi3", "pi4", "pi5" or "mali400"; else NULL. */
const struct board *board_find(const char *name);
enum shaded { SHADED_PIXEL, SHADED_BLENDED_PIXEL, SHADED_VERTEX, SHADED_CULLED_VERTEX };
/* The real compiler's count for a built-in shader, or 0 if none is on file. */
int board_recall(const struct board *board, const char *shader, enum shaded what);
/* That of a pixel for any fragment shader, estimated. */
int board_estimate(const struct board *board, const char *source);

struct cost {
	double shading, memory; /* in seconds; they run side by side */
	double gpu;             /* the longer of those, and the jobs' own time */
};

/* Every pass must have its instructions. No vertex is taken to be reused. */
struct cost cost_of(const struct counts *counts, const struct board *board);
void counts_describe(const struct counts *counts, json_t *object);
