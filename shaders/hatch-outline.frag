precision highp float;
#include "pen.glsl"
uniform vec3 u_contrast; // how much a change in each channel counts towards a line
varying vec2 v_left;
varying vec2 v_right;

void main()
{
	vec3 top = texture2D(u_texture, v_uv).rgb;
	vec3 change = max(abs(texture2D(u_texture, v_left).rgb - top),
			  abs(texture2D(u_texture, v_right).rgb - top));
	float line = clamp(dot(change, u_contrast) - 0.5, 0.0, 1.0);
	gl_FragColor = pen_color(dot(top, u_brightness), line);
#ifdef CUTOUT
	gl_FragColor *= max(min(16.0 * top.b, 1.0), line); // beside the model, the depth is 0
#endif
}
