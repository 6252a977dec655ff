// Carries waves over to a grid of another size. Hardware filtering would mix the bytes apart.
// warm: none offscreen
precision highp float;
#include "waves.glsl"
varying vec4 v_data; // xy: the position in the old grid's cells, whole at their centres

vec2 old_cell(vec2 index)
{
	return decode(texture2D(u_state, (index + 0.5) * u_cell));
}

void main()
{
	vec2 first = floor(v_data.xy), share = v_data.xy - first;
	vec2 upper = mix(old_cell(first), old_cell(first + vec2(1.0, 0.0)), share.x);
	vec2 lower = mix(old_cell(first + vec2(0.0, 1.0)), old_cell(first + 1.0), share.x);
	vec2 value = mix(upper, lower, share.y);
	vec2 high = floor(value);
	gl_FragColor = vec4(high + 128.0, floor((value - high) * 256.0)).xzyw / 255.0;
}
