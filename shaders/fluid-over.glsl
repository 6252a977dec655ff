// A lens: see lens.glsl.
#undef main
#include "fluid.glsl"

void main()
{
	vec4 fluid = fluid_color(v_lens);
	paint();
	gl_FragColor = vec4(fluid.rgb + gl_FragColor.rgb * (1.0 - fluid.a), 1.0);
}
