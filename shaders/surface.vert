#include "place.glsl"
attribute vec3 a_position;
attribute vec3 a_data; // the normal
uniform mat3 u_turn;
uniform vec4 u_lens; // the middle, the focal length and the distance: see mesh_project()
varying vec3 v_surface;

#ifdef PAINTED
attribute vec2 a_uv;
attribute vec4 a_color;
uniform vec3 u_tint; // with the weights of red, green and blue
uniform float u_side; // -1 for back faces
varying vec2 v_uv;
varying vec3 v_weights;
#endif

void main()
{
	vec3 seen = u_turn * a_position, normal = u_turn * a_data;
#ifdef PAINTED
	normal *= u_side;
	v_uv = a_uv;
	v_weights = a_color.rgb * u_tint;
#endif
	// Light comes from the upper right, in front. The second lean is across it, to tell creases.
	v_surface = vec3(dot(normal, vec3(0.8 * 0.57735027)), dot(normal, vec3(-0.3, 0.3, 0.0)),
			 0.6 + 0.4 * seen.z);
	// The whole model is in front of the eye, so dividing here spares each fragment doing it.
	float nearness = 1.0 / (u_lens.w - seen.z);
	gl_Position = place(u_lens.xy + vec2(seen.x, -seen.y) * (u_lens.z * nearness));
	gl_Position.z = 2.8 - 7.5 * nearness;
}
