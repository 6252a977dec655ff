// warm: none draft u_rest=rgb565
precision highp float;
#include "packed.glsl"
uniform sampler2D u_texture;
uniform sampler2D u_rest;
varying vec2 v_uv;

void main()
{
	vec3 color = texture2D(u_texture, v_uv).rgb - rest_of(texture2D(u_rest, v_uv));
	gl_FragColor = vec4(in_16_bits(color, vec3(0.5)), 1.0);
}
