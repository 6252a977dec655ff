// A cell of the picture. Its lightest is held back, so that the grain of a scan's paper counts as
// paper; and it weighs by its detail, so that a blank sky or a backdrop does not set the middle.
precision highp float;
#include "levels.glsl"

void main()
{
	float darkest = 1.0, lightest = 0.0, mean = 0.0;
	for (int down = 0; down < TAPS; down++)
		for (int across = 0; across < TAPS; across++) {
			float here = brightness(across, down);
			darkest = min(darkest, here);
			lightest = max(lightest, here);
			mean += here / 16.0;
		}
	gl_FragColor = vec4(darkest, mean, 0.5 * (mean + lightest), weight(darkest, lightest));
}
