// A lens: see lens.glsl.
#undef main
#include "ripple.glsl"

void main()
{
	vec2 light = look_through_water();
	paint();
	gl_FragColor = vec4(gl_FragColor.rgb * light.x + light.y, 1.0);
}
