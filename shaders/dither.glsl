// A lens for drawing into a draft: see lens.glsl and gfx/packed.h.
// warm: draft
#undef main
#include "packed.glsl"
uniform vec3 u_rest; // in steps

void main()
{
	paint();
	// Steps by these two fractions never line up, which makes a fine and even grain.
	vec2 pixel = gl_FragCoord.xy;
	float share = fract(dot(pixel, vec2(0.7548777, 0.5698403)));
	gl_FragColor.rgb = in_16_bits(gl_FragColor.rgb, share - u_rest * gl_FragColor.a);
}
