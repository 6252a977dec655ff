precision highp float;
#include "pen.glsl"

void main()
{
	gl_FragColor = pen_color(dot(texture2D(u_texture, v_uv).rgb, u_brightness), 0.0);
}
