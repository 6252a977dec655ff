// warm: none u_texture=rgb565 u_rest=rgb565
precision highp float;
#include "packed.glsl"
uniform sampler2D u_texture;
uniform sampler2D u_rest;
varying vec2 v_uv;

void main()
{
	gl_FragColor = vec4(texture2D(u_texture, v_uv).rgb + rest_of(texture2D(u_rest, v_uv)), 1.0);
}
