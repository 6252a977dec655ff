// From what hatch-trace.frag has found.
precision highp float;
#include "pen.glsl"

void main()
{
	vec2 found = texture2D(u_texture, v_uv).rg;
	gl_FragColor = pen_color(found.r, clamp(4.0 * found.g - 0.5, 0.0, 1.0));
}
