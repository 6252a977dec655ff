// warm: over
// warm: over draft
precision highp float;
#include "mask.glsl"
uniform vec4 u_color;
uniform float u_square;
varying vec2 v_uv;

void main()
{
	gl_FragColor = u_color * mask_handles(v_uv, u_square);
}
