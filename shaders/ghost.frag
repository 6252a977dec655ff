// warm: over
precision highp float;
#include "ghost.glsl"
varying vec2 v_uv;

void main()
{
	gl_FragColor = paint(v_uv);
}
