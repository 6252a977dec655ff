precision highp float;
#include "pen.glsl"

void main()
{
	gl_FragColor = pen_color(pen_hatch(dot(texture2D(u_texture, v_uv).rgb, u_brightness)));
}
