precision highp float;
#include "fluid.glsl"
varying vec2 v_uv;

void main()
{
	gl_FragColor = fluid_color(v_uv);
}
