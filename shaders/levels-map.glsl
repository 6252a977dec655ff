// The curve from brightness to tone, as a straight line for each neighbourhood: it takes the
// brightness in red to the tone in green, and blue is an eighth of its slope. That is steeper than the curve, to
// bring out detail that a few lines would lose.
#include "levels.glsl"
uniform sampler2D u_levels;
uniform float u_followed;
uniform float u_gain;
uniform float u_solid;

const float MIDDLE = 0.54;  // the tone that the picture's middle is drawn toward...
const float PULL = 0.7;     // ...and how far
const float CLARITY = 1.5;

// `near` has the mean round about, and the weight of its detail.
vec4 line_for(vec2 near)
{
	vec3 levels = u_followed > 0.5 ? texture2D(u_levels, vec2(0.5)).rgb : vec3(0.0, MIDDLE, 1.0);
	float black = max(levels.r, u_solid), range = max(levels.b - black, 0.15);
	float middle = clamp((levels.g - black) / range, 0.18, 0.62);
	float bias = pow(MIDDLE * (1.0 - middle) / (middle * (1.0 - MIDDLE)), PULL * u_followed);

	float level = clamp((near.x - black) / range, 0.0, 1.0);
	float clarity = mix(1.0, CLARITY, smoothstep(0.3, 0.7, near.y)); // none for mere grain
	// Schlick's bias. The line is never so shallow as to miss black or white.
	float divisor = 1.0 + (bias - 1.0) * level;
	float slope = max(clarity * bias / divisor, max(bias, 1.0)) / (divisor * range);
	float tone = bias * level / divisor, excess = max(tone - 1.0 / u_gain, 0.0);
	return vec4(black + level * range - excess / slope, u_gain * vec2(tone, slope / 8.0), 1.0);
}
