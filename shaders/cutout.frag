// warm: none offscreen
precision highp float;
#include "mask.glsl"
uniform sampler2D u_texture;
uniform int u_shape; // enum cutout_shape
uniform float u_side;
varying vec2 v_uv;
varying vec4 v_data;

float shape_at(vec2 at)
{
	if (u_shape == 1)
		return mask_rect(at, vec2(0.0), vec2(1.0), vec2(u_side));
	if (u_shape == 2)
		return mask_rounded(at - 0.5, vec2(0.5), 0.08, u_side);
	if (u_shape == 3)
		return mask_circle(at, vec2(0.5), 0.5, u_side);
	if (u_shape == 4)
		return mask_border(at, vec2(0.12), vec2(u_side));
	return mask_handles(at, u_side);
}

void main()
{
	// The middle of a square stands for all the rest of a longer side.
	gl_FragColor = texture2D(u_texture, v_uv) * shape_at(min(v_data.xy, 0.5));
}
