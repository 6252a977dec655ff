#include "base/tone-pattern.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

#include "base/geometry.h"

enum { TIGHTEST_SCALED = 6, WIDEST = 256 };

/* Lightest first. Each starts where the length of the colour falls below its limit. */
static const struct {
	float limit;
	bool rising, offset;
} layers[] = {
	{1.0f, false, false}, {0.75f, true, false}, {0.5f, false, true}, {0.3465f, true, true}};

int tone_period(int spacing, float scale)
{
	float exact = spacing * scale;
	/* An even period puts the offset layers just midway. */
	int period = exact == roundf(exact) ? (int)exact : 2 * (int)roundf(exact / 2);
	return CLAMP(period, MIN(spacing, TIGHTEST_SCALED), WIDEST);
}

/* How many pixels along its row a pixel lies past one of a layer's lines. */
static int past_line(size_t layer, int period, int x, int y)
{
	int line = layers[layer].rising ? x - y : x + y + 1;
	return (line + 2 * period - (layers[layer].offset ? period / 2 : 0)) % period;
}

uint8_t tone_threshold(int period, int stroke, int x, int y)
{
	for (size_t i = 0; i < G_N_ELEMENTS(layers); i++)
		if (past_line(i, period, x, y) < stroke)
			return (uint8_t)ceilf(255 * layers[i].limit / sqrtf(3));
	return 0;
}

enum { TURNS = 2 * WIDEST };

/* How wide a layer's lines must grow, by a pixel on each side in turn, before they reach this one.
 */
static int width_to(size_t layer, int period, int x, int y)
{
	int past = past_line(layer, period, x, y);
	return past > period / 2 ? 2 * (period - past) : MAX(2 * past - 1, 0);
}

/* Pixels are inked in turns. The crossing lines begin later and swell more slowly, so that the
 * darks keep a direction, and do not become a mesh of dots. */
static int turn_of(int period, int x, int y)
{
	return MIN(2 * width_to(0, period, x, y),
		   (period / 8 * 2 + 1) + 4 * width_to(1, period, x, y));
}

void tone_engrave(int period, uint8_t *thresholds)
{
	const float LIGHTEST = 0.94f, DARKEST = 0.02f + TONE_RAMP;
	const float OPENNESS = 1.35f;         /* above 1, shadows keep their lines for longer */
	int inked[TURNS + 1] = {0}, last = 0; /* how many pixels are, before each turn */
	for (int i = 0; i < period * period; i++) {
		int turn = turn_of(period, i % period, i / period);
		inked[turn + 1]++;
		last = MAX(last, turn);
	}
	for (int turn = 1; turn <= last; turn++)
		inked[turn] += inked[turn - 1];
	for (int i = 0; i < period * period; i++) {
		float share = (float)inked[turn_of(period, i % period, i / period)] /
			      (float)MAX(inked[last], 1);
		thresholds[i] =
			(uint8_t)lroundf(255 * mixf(DARKEST, LIGHTEST, powf(1 - share, OPENNESS)));
	}
}
