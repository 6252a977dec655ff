// The darkest, the mean, the lightest and the weight of all that lies under this pixel. The extremes
// are soft, so that a speck counts for little, and nothing jumps as a lamp comes into view.
precision highp float;
#include "levels.glsl"

const float HARDNESS = 23.0; // as much as keeps the sums within the range of fp16

void main()
{
	vec4 sum = vec4(0.0);
	for (int down = 0; down < TAPS; down++)
		for (int across = 0; across < TAPS; across++) {
			vec4 part = tap(across, down);
			vec2 extremes = exp2(HARDNESS * vec2(0.5 - part.r, part.b - 0.5));
			sum += vec4(extremes.x, part.g * part.a, extremes.y, part.a);
		}
	vec2 extremes = (log2(sum.rb) - 4.0) / HARDNESS;
	gl_FragColor = vec4(0.5 - extremes.x, sum.g / sum.a, 0.5 + extremes.y, sum.a / 16.0);
}
