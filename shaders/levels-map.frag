// The map, from the survey.
precision highp float;
#include "levels-map.glsl"

// The mean, and the weight of detail.
vec2 around(vec2 way)
{
	return texture2D(u_texture, v_uv + 3.0 * way * u_step).ga;
}

void main()
{
	gl_FragColor = line_for(0.25 * (around(vec2(-1.0, -1.0)) + around(vec2(1.0, -1.0)) +
					around(vec2(-1.0, 1.0)) + around(vec2(1.0, 1.0))));
}
