// A cell of the picture. Its lightest is held back, so that the grain of a scan's paper counts as
// paper; and it weighs by its detail, so that a blank sky or a backdrop does not set the middle.
precision highp float;
#include "levels.glsl"

void main()
{
	float darkest = 1.0, lightest = 0.0, mean = 0.0;
	for (int down = 0; down < TAPS; down++)
		for (int across = 0; across < TAPS; across++) {
			float brightness = dot(tap(across, down).rgb, vec3(0.2126, 0.7152, 0.0722));
			darkest = min(darkest, brightness);
			lightest = max(lightest, brightness);
			mean += brightness / 16.0;
		}
	gl_FragColor = vec4(darkest, mean, 0.5 * (mean + lightest), 0.1 + 8.0 * (lightest - darkest));
}
