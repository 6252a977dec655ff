// For vertex shaders: from drawing coordinates to the target, rotated and flipped as it needs.
uniform vec3 u_place_x;
uniform vec3 u_place_y;
uniform vec2 u_lens_scale; // see lens.glsl
varying vec2 v_lens;

vec4 place(vec2 at)
{
	v_lens = at * u_lens_scale;
	vec3 point = vec3(at, 1.0);
	return vec4(dot(point, u_place_x), dot(point, u_place_y), 0.0, 1.0);
}
