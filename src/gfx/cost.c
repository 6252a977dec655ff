#include "gfx/cost.h"

#include <math.h>
#include <stdlib.h>

#include "base/embedded.h"

/* Assumed: two interrupts and the flush of the GPU's caches. */
#define JOB_SECONDS 50e-6

#define SCREENS_AT_60 (1920.0 * 1080 * 60)

static const struct compiler vc4 = {0, 8, {1.05, 4, 3.5, 20, 3, 3}};
static const struct compiler v3d = {4, 6, {0.62, 1, 1.2, 6, 0.5, 1}};

static const struct board boards[] = {
	{"pi3", "Pi 3", 80 * SCREENS_AT_60, 25e6 * 60, &vc4, 1.2e9 * 0.6, SCREENS_AT_60 / 2},
	{"pi4", "Pi 4", 90 * SCREENS_AT_60, 70e6 * 60, &v3d, 1.5e9 * 1.0, SCREENS_AT_60,
	 SCREENS_AT_60 * 4},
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

int board_recall(const struct board *board, const char *shader, enum shaded what)
{
	g_autofree char *start = g_strconcat("\n", shader, " ", NULL);
	char *line = strstr(embedded_find(embedded_shaders, "instructions.txt")->bytes, start);
	char *rest = line ? line + strlen(start) : NULL;
	long count = 0;
	for (int column = 0; rest && column <= board->compiler->column + (int)what; column++)
		count = strtol(rest, &rest, 10);
	return (int)count;
}

int board_estimate(const struct board *board, const char *source)
{
	struct glsl_work work = glsl_work_of(source);
	double instructions = board->compiler->base;
	for (int kind = 0; kind < GLSL_KINDS; kind++)
		instructions += work.count[kind] * board->compiler->each[kind];
	return (int)lround(instructions);
}

static int64_t vertex_work(const struct pass *pass)
{
	return (pass->vertices - pass->culled) * pass->vertex_instructions +
	       pass->culled * pass->culled_instructions;
}

struct cost cost_of(const struct counts *counts, const struct board *board)
{
	double instructions = 0;
	/* An upload is read once by the CPU, and written once in the GPU's layout. */
	double bytes = counts->target_bytes + 2 * (double)counts->upload_bytes;
	for (unsigned i = 0; i < counts->passes->len; i++) {
		const struct pass *pass = &g_array_index(counts->passes, struct pass, i);
		instructions += pass->pixels * pass->instructions + (double)vertex_work(pass);
		bytes += pass->texel_bytes;
	}
	struct cost cost = {instructions / board->shader_rate, bytes / board->memory_rate};
	cost.gpu = fmax(cost.shading, cost.memory) + (double)counts->jobs * JOB_SECONDS;
	return cost;
}

void counts_describe(const struct counts *counts, json_t *object)
{
	json_t *passes = json_array();
	for (unsigned i = 0; i < counts->passes->len; i++) {
		const struct pass *pass = &g_array_index(counts->passes, struct pass, i);
		json_array_append_new(passes, json_pack("{ss sb si sI sI sI sI sI}", "shader",
							pass->shader, "blend", pass->blend,
							"instructions", pass->instructions, "draws",
							(json_int_t)pass->draws, "pixels",
							llround(pass->pixels), "texel_bytes",
							llround(pass->texel_bytes), "vertices",
							(json_int_t)pass->vertices, "vertex_work",
							(json_int_t)vertex_work(pass)));
	}
	json_object_update_new(object, json_pack("{so sI sI sI sI}", "passes", passes,
						 "target_bytes", llround(counts->target_bytes),
						 "upload_bytes", (json_int_t)counts->upload_bytes,
						 "jobs", (json_int_t)counts->jobs, "vertices",
						 (json_int_t)counts->vertices));
}
