#include "pen-place.glsl"
uniform vec2 u_reach;
varying vec2 v_left;
varying vec2 v_right;

void main()
{
	// Three points round the pixel: an edge in any direction passes between two of them.
	v_uv = a_uv + vec2(0.0, -1.0) * u_reach;
	v_left = a_uv + vec2(-0.866, 0.5) * u_reach;
	v_right = a_uv + vec2(0.866, 0.5) * u_reach;
	gl_Position = place_pen();
}
