precision highp float;
#include "pen.glsl"

void main()
{
	float brightness = dot(texture2D(u_texture, v_uv).rgb, u_brightness);
	gl_FragColor = vec4(pen_inks(brightness) ? u_ink : u_paper, 1.0);
}
