// The part of a ghost that has its eyes and mouth cut out of it.
// warm: over
precision highp float;
#include "ghost.glsl"
uniform vec3 u_eyes;  // how far apart, how narrow, how arched
uniform vec4 u_mouth; // how narrow, how thin, how curved, how low
varying vec2 v_uv;
varying vec4 v_data; // xy: in the face's own units, from its centre

// Deep in the middle, and nothing at a distance of 1.
float hole(vec2 at, float power)
{
	return 1.0 - pow(clamp(dot(at, at), 0.001, 1.0), 0.5 * power);
}

void main()
{
	vec2 eye = vec2(abs(v_data.x) - u_eyes.x, (v_data.y + 0.5) * u_eyes.y);
	eye.y -= u_eyes.z * pow(abs(eye.x) + 0.001, 1.3);
	vec2 mouth = vec2(v_data.x, v_data.y - u_mouth.w) * u_mouth.xy;
	mouth.y += u_mouth.z * mouth.x * mouth.x;
	float holes = max(10.0 * hole(eye, 0.08), 20.0 * hole(mouth, 0.07));

	vec2 body = texture2D(u_body, v_uv).rg * vec2(MOST_DENSITY, MOST_GRAIN);
	gl_FragColor = paint(body.x - holes * body.y);
}
