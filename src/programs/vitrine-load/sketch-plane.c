#include "programs/vitrine-load/sketch-plane.h"

#include <math.h>
#include <string.h>

typedef float four __attribute__((vector_size(16), aligned(4), may_alias));

struct plane plane_create(int width, int height)
{
	return (struct plane){width, height, g_new0(float, (size_t)width *height)};
}

struct plane plane_copy(const struct plane *plane)
{
	return (struct plane){plane->width, plane->height,
			      g_memdup2(plane->values, plane_size(plane) * sizeof(float))};
}

void plane_finish(struct plane *plane)
{
	g_clear_pointer(&plane->values, g_free);
}

static void add_pairs(float *sums, const float *a, const float *b, float weight, int count)
{
	int i = 0;
	for (; i + 4 <= count; i += 4)
		*(four *)(sums + i) += (*(const four *)(a + i) + *(const four *)(b + i)) * weight;
	for (; i < count; i++)
		sums[i] += (a[i] + b[i]) * weight;
}

struct plane plane_shrunk(const struct plane *plane, int side)
{
	struct plane small =
		plane_create((plane->width - 1) / side + 1, (plane->height - 1) / side + 1);
	for (int y = 0; y < small.height * side; y++) {
		const float *from =
			plane->values + (size_t)MIN(y, plane->height - 1) * plane->width;
		float *to = small.values + (size_t)(y / side) * small.width;
		for (int x = 0; x < small.width; x++) {
			float sum = 0;
			for (int i = x * side; i < (x + 1) * side; i++)
				sum += from[MIN(i, plane->width - 1)];
			to[x] += sum / (side * side);
		}
	}
	return small;
}

/* In place: only the rows that are still needed are kept aside. */
void plane_blur(struct plane *plane, float sigma)
{
	int reach = (int)ceilf(2.5f * sigma), width = plane->width, kept = reach + 1;
	g_autofree float *weights = g_new(float, kept);
	g_autofree float *above = g_new(float, (size_t)kept *width);
	g_autofree float *padded = g_new(float, width + 2 * reach);
	float total = 0, *line = padded + reach;
	for (int i = 0; i <= reach; i++)
		total += 2 * (weights[i] = i ? expf(-0.5f * i * i / (sigma * sigma)) : 0.5f);
	for (int y = 0; y < plane->height; y++) {
		float *row = plane->values + (size_t)y * width;
		memcpy(above + (size_t)(y % kept) * width, row, width * sizeof *row);
		memset(line, 0, width * sizeof *row);
		for (int i = 0; i <= reach; i++)
			add_pairs(line, above + (size_t)(MAX(y - i, 0) % kept) * width,
				  row + (size_t)MIN(i, plane->height - 1 - y) * width,
				  weights[i] / total, width);
		for (int i = 1; i <= reach; i++) {
			line[-i] = line[0];
			line[width - 1 + i] = line[width - 1];
		}
		memset(row, 0, width * sizeof *row);
		for (int i = 0; i <= reach; i++)
			add_pairs(row, line - i, line + i, weights[i] / total, width);
	}
}

/* How far each pixel is from the one `back` before it, in 64ths of a step. */
static uint8_t *find_barriers(const struct plane *guides, int count, size_t back, float step)
{
	uint8_t *barriers = g_malloc0(plane_size(guides));
	for (size_t i = back; i < plane_size(guides); i++) {
		float change = 0;
		for (int j = 0; j < count; j++)
			change += fabsf(guides[j].values[i] - guides[j].values[i - back]);
		barriers[i] = (uint8_t)MIN(change * (64 / step) + 0.5f, 255);
	}
	return barriers;
}

static void spread(float *to, const float *from, const uint8_t *barriers, const float *shares,
		   int count, size_t stride)
{
	for (size_t i = 0; count--; i += stride)
		to[i] += shares[barriers[i]] * (from[i] - to[i]);
}

static void sweep(struct plane *plane, const uint8_t *across, const uint8_t *down,
		  const float *shares)
{
	/* Several rows at once, so that no sum waits for the one before. */
	enum { ROWS = 6 };
	size_t width = plane->width;
	for (int y = 0; y < plane->height; y += ROWS) {
		float *row = plane->values + y * width;
		const uint8_t *barriers = across + y * width;
		int rows = MIN(ROWS, plane->height - y);
		for (size_t x = 1; x < width; x++)
			spread(row + x, row + x - 1, barriers + x, shares, rows, width);
		for (size_t x = width - 1; x > 0; x--)
			spread(row + x - 1, row + x, barriers + x, shares, rows, width);
	}
	float *values = plane->values;
	for (size_t at = width; at < plane_size(plane); at += width)
		spread(values + at, values + at - width, down + at, shares, plane->width, 1);
	for (size_t at = plane_size(plane) - width; at > 0; at -= width)
		spread(values + at - width, values + at, down + at, shares, plane->width, 1);
}

void planes_smooth_within(struct plane *planes, int count, const struct plane *guides,
			  int guide_count, float reach, float step)
{
	g_autofree uint8_t *across = find_barriers(guides, guide_count, 1, step);
	g_autofree uint8_t *down = find_barriers(guides, guide_count, guides->width, step);
	/* The second, shorter pass takes out the streaks of the first. */
	for (float part = 0.9f; part > 0.4f; part /= 2) {
		float shares[256];
		for (int i = 0; i < 256; i++)
			shares[i] = expf(-(float)G_SQRT2 / part * (1 / reach + i / 64.0f));
		for (int i = 0; i < count; i++)
			sweep(&planes[i], across, down, shares);
	}
}
