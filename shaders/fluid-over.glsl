// A lens: see lens.glsl.
#undef main
#include "oil.glsl"

void main()
{
	vec4 oil = oil_color(v_lens);
	paint();
	gl_FragColor = vec4(oil.rgb + gl_FragColor.rgb * (1.0 - oil.a), 1.0);
}
