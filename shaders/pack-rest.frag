// What 16 bits leave out of the mean of four pixels.
// warm: none draft
precision highp float;
#include "packed.glsl"
uniform sampler2D u_texture;
varying vec2 v_uv;

void main()
{
	vec3 mean = texture2D(u_texture, v_uv).rgb;
	// Five or six bits are read back repeated, to fill a byte.
	vec3 read = floor(floor(mean * STEPS + 0.5) * vec3(8.25, 4.0625, 8.25)) / 255.0;
	gl_FragColor = vec4((mean - read) / REST_SPAN + 0.5, 1.0);
}
