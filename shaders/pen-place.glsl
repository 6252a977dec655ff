// What the pen's vertex shaders share.
#include "place.glsl"
attribute vec2 a_position;
attribute vec2 a_uv;
uniform vec2 u_pattern; // how many of the pattern's periods the view holds, across and up
varying vec2 v_uv;
varying vec2 v_pattern;

vec4 place_pen()
{
	// The lines are anchored to the bottom left of the view.
	v_pattern = vec2(a_uv.x, 1.0 - a_uv.y) * u_pattern;
	return place(a_position);
}
