// The lights of a showcase, which stand still with the eye. All are white, to keep colours true.
#include "place.glsl"
attribute vec3 a_position;
attribute vec3 a_data; // the normal
attribute vec2 a_uv;
attribute vec4 a_color;
uniform mat3 u_turn;
uniform vec4 u_lens; // the middle, the focal length and the distance: see mesh_project()
uniform vec3 u_tint;
varying vec2 v_uv;
varying vec4 v_color;

#ifndef UNLIT
uniform float u_side; // -1 for back faces
uniform float u_polish;
varying vec3 v_miss;  // from the normal that would mirror the key light
varying vec4 v_light; // all that falls on it, the key light's, the room's in a mirror, and Fresnel's share

const vec3 KEY = vec3(-0.50, 0.62, 0.60), FILL = vec3(0.80, 0.05, 0.60), RIM = vec3(0.55, 0.55, -0.63);

void light(vec3 normal, vec3 to_eye)
{
	float key = 0.72 * max(dot(normal, KEY), 0.0), facing = dot(normal, to_eye);
	float all = 0.22 + 0.08 * normal.y + key + 0.22 * max(dot(normal, FILL), 0.0) +
		    0.55 * max(dot(normal, RIM), 0.0);
	vec3 mirrored = 2.0 * facing * normal - to_eye;
	float fill = max(dot(mirrored, FILL), 0.0);
	fill *= fill;
	float room = 0.3 + 0.2 * mirrored.y + 0.7 * fill * fill + 0.5 * max(dot(mirrored, RIM), 0.0);
	float grazing = clamp(1.0 - facing, 0.0, 1.0), squared = grazing * grazing;
	v_light = vec4(all, key, room, 0.04 + u_polish * squared * squared * grazing);
	v_miss = normal - normalize(KEY + to_eye);
}
#endif

void main()
{
	vec3 seen = u_turn * a_position;
	float depth = u_lens.w - seen.z;
	v_uv = a_uv;
	v_color = vec4(a_color.rgb * u_tint, a_color.a);
#ifndef UNLIT
	light(u_side * (u_turn * a_data), normalize(vec3(-seen.xy, depth)));
#endif
	gl_Position = place(u_lens.xy + vec2(seen.x, -seen.y) * (u_lens.z / depth)) * depth;
	gl_Position.z = 2.8 * depth - 7.5;
}
