/* Blurred on a coarse grid, where the result is so smooth that straight lines between its points
 * cannot be told from curves. So the cost is that of reading and writing the pixels once. */
#include "base/blur.h"

#include <glib.h>
#include <math.h>

#include "base/color.h"

enum { CELLS = 96, REACH = 12 }; /* along the longer side; the kernel's radius */
#define SIGMA 4.0f
/* Of the picture's brightness; and the most that the blur may have on average, of 255. */
#define DIMMING 0.55f
#define BRIGHTEST 84.0f

typedef float rgb __attribute__((vector_size(16)));

struct grid {
	int columns, rows;
	rgb cells[CELLS + 1][CELLS + 1]; /* with an edge to spare, for interpolation */
};

/* Squared, which is near enough to light: bright things then glow, and do not go muddy. */
static rgb mean_light(const struct image *source, struct rect area)
{
	uint64_t sums[3] = {0};
	for (size_t y = area.y; y < (size_t)area.y + area.height; y++) {
		const uint8_t *pixel = source->rgba + (y * source->width + area.x) * 4;
		for (int x = 0; x < area.width; x++, pixel += 4)
			for (int i = 0; i < 3; i++)
				sums[i] += (uint64_t)pixel[i] * pixel[i];
	}
	return (rgb){sums[0], sums[1], sums[2]} / (float)rect_area(area);
}

static void gather(struct grid *grid, const struct image *source, struct rect part, struct box seen)
{
	float width = seen.width / grid->columns, height = seen.height / grid->rows;
	for (int y = 0; y < grid->rows; y++) {
		for (int x = 0; x < grid->columns; x++) {
			struct box cell = {seen.x + x * width, seen.y + y * height, width, height};
			struct rect area = rect_intersect(rect_around(cell), part);
			grid->cells[y][x] = mean_light(source, rect_empty(area) ? part : area);
		}
	}
}

/* Cells past the ends count for nothing, so that a picture's border is not smeared inward. */
static void blur_line(rgb *line, int count, size_t step, const float *weights)
{
	rgb before[CELLS];
	for (int i = 0; i < count; i++)
		before[i] = line[i * step];
	for (int i = 0; i < count; i++) {
		rgb sum = {0};
		float total = 0;
		for (int from = MAX(i - REACH, 0); from <= MIN(i + REACH, count - 1); from++) {
			sum += before[from] * weights[abs(from - i)];
			total += weights[abs(from - i)];
		}
		line[i * step] = sum / total;
	}
}

static void soften(struct grid *grid)
{
	/* Lowered to end at nothing: a cut-off would show as a box around each bright spot. */
	float weights[REACH + 1], tail = expf(-(REACH + 1) * (REACH + 1) / (2 * SIGMA * SIGMA));
	for (int i = 0; i <= REACH; i++)
		weights[i] = expf(-i * i / (2 * SIGMA * SIGMA)) - tail;
	for (int y = 0; y < grid->rows; y++)
		blur_line(grid->cells[y], grid->columns, 1, weights);
	for (int x = 0; x < grid->columns; x++)
		blur_line((rgb *)grid->cells + x, grid->rows, CELLS + 1, weights);
}

static void dim(struct grid *grid)
{
	float luma = 0;
	for (int y = 0; y < grid->rows; y++) {
		for (rgb *cell = grid->cells[y]; cell < grid->cells[y] + grid->columns; cell++) {
			*cell = (rgb){sqrtf((*cell)[0]), sqrtf((*cell)[1]), sqrtf((*cell)[2])};
			luma += color_luma((struct color){(*cell)[0], (*cell)[1], (*cell)[2]});
		}
	}
	float gain = fminf(DIMMING, BRIGHTEST * grid->columns * grid->rows / fmaxf(luma, 1));
	for (int y = 0; y < grid->rows; y++)
		for (int x = 0; x < grid->columns; x++)
			grid->cells[y][x] *= gain;
}

/* Each pixel is rounded up by chance, since whole steps would show as bands in so slow a slope. */
static void paint_run(const struct image *canvas, int y, int from, int to, const rgb *row,
		      float cells_a_pixel)
{
	/* Steps by these two fractions of 2^32 never line up, which makes a fine and even grain. */
	const uint32_t across = 3242174889U, down = 2447445414U;
	uint8_t *pixel = canvas->rgba + ((size_t)y * canvas->width + from) * 4;
	for (int x = from; x < to; x++, pixel += 4) {
		float at = x * cells_a_pixel, grain = (x * across + y * down) * 0x1p-32f;
		int cell = (int)at;
		rgb color = row[cell] + (row[cell + 1] - row[cell]) * (at - cell) + grain * 0.999f;
		for (int i = 0; i < 3; i++)
			pixel[i] = (uint8_t)color[i];
		pixel[3] = 255;
	}
}

void blur_around(struct image *canvas, struct rect hole, const struct image *source,
		 struct rect part)
{
	int longest = MAX(canvas->width, canvas->height);
	struct grid *grid = g_aligned_alloc0(1, sizeof *grid, sizeof(rgb));
	grid->columns = MAX(CELLS * canvas->width / longest, 1);
	grid->rows = MAX(CELLS * canvas->height / longest, 1);
	gather(grid, source, part,
	       box_fit(canvas->width, canvas->height, box_of(part), FIT_CONTAIN));
	soften(grid);
	dim(grid);

	float across = (grid->columns - 1.0f) / canvas->width;
	for (int y = 0; y < canvas->height; y++) {
		float at = y * (grid->rows - 1.0f) / canvas->height;
		const rgb *above = grid->cells[(int)at], *below = grid->cells[(int)at + 1];
		rgb row[CELLS + 1];
		for (int x = 0; x <= CELLS; x++)
			row[x] = above[x] + (below[x] - above[x]) * (at - floorf(at));
		bool holed = y >= hole.y && y < hole.y + hole.height;
		paint_run(canvas, y, 0, holed ? hole.x : 0, row, across);
		paint_run(canvas, y, holed ? hole.x + hole.width : 0, canvas->width, row, across);
	}
	g_aligned_free(grid);
}
