#include "gfx/cost.h"

#include <math.h>

/* The dearest vertex shader and its binning twin on vc4, with no vertex reused. */
#define VERTEX_INSTRUCTIONS 107
/* Assumed: two interrupts and the flush of the GPU's caches. */
#define JOB_SECONDS 50e-6

#define SCREENS_AT_60 (1920.0 * 1080 * 60)

static const struct board boards[] = {
	{"pi3", "Pi 3", 80 * SCREENS_AT_60, 25e6 * 60},
	{"pi4", "Pi 4", 90 * SCREENS_AT_60, 70e6 * 60},
	{"pi5", "Pi 5", 245 * SCREENS_AT_60, 130e6 * 60},
	{"mali400", "Mali-400", 5 * SCREENS_AT_60, 25e6 * 60},
};

const struct board *board_find(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(boards); i++)
		if (g_str_equal(name, boards[i].name))
			return &boards[i];
	return NULL;
}

struct cost cost_of(const struct counts *counts, const struct board *board)
{
	double instructions = (double)counts->vertices * VERTEX_INSTRUCTIONS;
	/* An upload is read once by the CPU, and written once in the GPU's layout. */
	double bytes = counts->target_bytes + 2 * (double)counts->upload_bytes;
	for (unsigned i = 0; i < counts->passes->len; i++) {
		const struct pass *pass = &g_array_index(counts->passes, struct pass, i);
		instructions += pass->pixels * pass->instructions;
		bytes += pass->texel_bytes;
	}
	struct cost cost = {instructions / board->shader_rate, bytes / board->memory_rate};
	cost.gpu = fmax(cost.shading, cost.memory) + (double)counts->jobs * JOB_SECONDS;
	return cost;
}
