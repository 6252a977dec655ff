#include "scenes/grain.h"

#include <math.h>

#include <glib.h>

#include "scenes/lanes.h"

enum { OCTAVES = 3, FREQUENCY = 10, FINEST = FREQUENCY << (OCTAVES - 1), LAYERS = 256 };
static const float PERSISTENCE = 0.6f;
static const double DRIFT_SECONDS = 200;

/* A position between two lattice points. */
struct between {
	int first;
	float weight;
};

struct octave {
	int cells;
	float amplitude;
	struct between *across; /* for each column */
	uint16_t *lines;        /* each row of the lattice, worked out at every column */
};

struct grain {
	int columns, rows;
	struct point step;
	uint16_t *values;

	double seconds; /* of the pattern that shows next */
	struct octave octaves[OCTAVES];
	int octaves_ready;
};

static float fraction(float value)
{
	return value - (float)(int)value; /* never negative here, and floorf() is a call on x86 */
}

static float scatter(int column, int row, int layer)
{
	float x = fraction(column * 0.1031f), y = fraction(row * 0.1030f);
	float z = fraction(layer % LAYERS * 0.0973f);
	float stir = x * (z + 19.19f) + y * (y + 19.19f) + z * (x + 19.19f);
	return fraction((x + stir + y + stir) * (z + stir));
}

static struct between locate(float share, int cells)
{
	float at = clampf(share, 0, 1) * cells;
	int first = MIN((int)at, cells - 1);
	return (struct between){first, ease(at - first)};
}

static void draw_lines(struct octave *octave, int columns, double seconds)
{
	struct between depth =
		locate((float)fmod(seconds / DRIFT_SECONDS * octave->cells / LAYERS, 1), LAYERS);
	uint16_t *line = octave->lines;
	for (int y = 0; y <= octave->cells; y++) {
		float lattice[FINEST + 1] = {0};
		for (int x = 0; x <= octave->cells; x++)
			lattice[x] = octave->amplitude * mixf(scatter(x, y, depth.first),
							      scatter(x, y, depth.first + 1),
							      depth.weight);
		for (const struct between *at = octave->across; at < octave->across + columns; at++)
			*line++ = (uint16_t)mixf(lattice[at->first], lattice[at->first + 1],
						 at->weight);
	}
}

/* One octave's part in a row of the grid. */
struct blend {
	const uint16_t *lower, *upper;
	uint16_t lower_weight, upper_weight;
};

static void sum_lanes(uint16_t *restrict values, const struct blend blends[OCTAVES], size_t at)
{
	for (int i = 0; i < LANES; i++) {
		uint32_t sum = 0;
#pragma GCC unroll 4
		for (int octave = 0; octave < OCTAVES; octave++) {
			struct blend blend = blends[octave];
			sum += (uint32_t)blend.lower[at + i] * blend.lower_weight +
			       (uint32_t)blend.upper[at + i] * blend.upper_weight;
		}
		values[i] = sum >> 16;
	}
}

static void sum_octaves(struct grain *grain)
{
	size_t columns = grain->columns;
	for (int row = 0; row < grain->rows; row++) {
		struct blend blends[OCTAVES];
		for (int i = 0; i < OCTAVES; i++) {
			struct between up =
				locate(1 - row * grain->step.y, grain->octaves[i].cells);
			const uint16_t *lower = grain->octaves[i].lines + up.first * columns;
			uint16_t weight = (uint16_t)(up.weight * UINT16_MAX);
			blends[i] =
				(struct blend){lower, lower + columns, UINT16_MAX - weight, weight};
		}
		for (size_t at = 0; at < columns; at += LANES)
			sum_lanes(grain->values + row * columns + at, blends, at);
	}
}

void grain_work_ahead(struct grain *grain)
{
	if (grain->octaves_ready < OCTAVES)
		draw_lines(&grain->octaves[grain->octaves_ready++], grain->columns, grain->seconds);
}

void grain_ask(struct grain *grain, double seconds)
{
	while (grain->octaves_ready < OCTAVES)
		grain_work_ahead(grain);
	sum_octaves(grain);
	grain->seconds = seconds;
	grain->octaves_ready = 0;
}

struct grain *grain_create(int columns, int rows, struct point step, double seconds)
{
	struct grain *grain = g_new(struct grain, 1);
	*grain = (struct grain){columns, rows, step, g_new(uint16_t, (size_t)columns * rows),
				seconds};
	float amplitude = UINT16_MAX * (1 - PERSISTENCE) / (1 - powf(PERSISTENCE, OCTAVES));
	for (int i = 0; i < OCTAVES; i++) {
		int cells = FREQUENCY << i;
		grain->octaves[i] =
			(struct octave){cells, amplitude, g_new(struct between, columns),
					g_new(uint16_t, (size_t)(cells + 1) * columns)};
		for (int column = 0; column < columns; column++)
			grain->octaves[i].across[column] = locate(column * step.x, cells);
		amplitude *= PERSISTENCE;
	}
	grain_ask(grain, seconds);
	grain->octaves_ready = OCTAVES;
	return grain;
}

void grain_destroy(struct grain *grain)
{
	if (!grain)
		return;
	for (int i = 0; i < OCTAVES; i++) {
		g_free(grain->octaves[i].across);
		g_free(grain->octaves[i].lines);
	}
	g_free(grain->values);
	g_free(grain);
}

const uint16_t *grain_values(const struct grain *grain)
{
	return grain->values;
}
