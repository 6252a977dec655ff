// The depth of a trough in red and the height of a crest in green, ready for smooth sampling.
// warm: none offscreen
precision highp float;
#include "waves.glsl"

// Only the heights between these have a colour, so only they get any of the 8 bits.
const float FAINT = 0.19, STRONG = 0.89;

void main()
{
	// Strong waves level off in the last band, so that faint ones can reach the first.
	float height = decode(cell_at(0.0, 0.0)).x / 36.0;
	height *= inversesqrt(1.0 + height * height);
	gl_FragColor = vec4((vec2(-height, height) - FAINT) / (STRONG - FAINT), 0.0, 0.0);
}
