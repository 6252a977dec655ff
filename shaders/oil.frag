// warm: over
precision highp float;
#include "oil.glsl"
varying vec2 v_uv;

void main()
{
	gl_FragColor = oil_color(v_uv);
}
