/* What a fragment shader does for one pixel, read from its source with no compiler at hand. */
#pragma once

enum glsl_kind {
	GLSL_PLAIN,    /* add, multiply, compare */
	GLSL_ROOT,     /* a reciprocal or a square root */
	GLSL_ROUNDING, /* floor, fract */
	GLSL_WAVE,     /* sin, cos */
	GLSL_POWER,    /* exp2, log2 */
	GLSL_SAMPLE,
	GLSL_KINDS,
};

struct glsl_work {
	int count[GLSL_KINDS];
};

/* Both sides of a branch count. A loop counts for all its turns; for at most 32 if it can break
 * off, and for 8 if its end is not a constant. Source that does not compile gives any answer. */
struct glsl_work glsl_work_of(const char *source);
