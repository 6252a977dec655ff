// A disc with a rim. The vertices stretch it into plates and strokes: v_uv is the way from the
// nearest centre, in steps of u_step pixels.
// warm: over
// warm: over draft
precision highp float;
#include "mask.glsl"
uniform float u_step;
uniform float u_radius; // in steps
uniform float u_rim_width;
uniform vec4 u_rim;
varying vec2 v_uv;
varying vec4 v_data;

void main()
{
	float depth = (u_radius - length(v_uv)) * u_step;
	gl_FragColor = mix(u_rim, v_data, mask_edge(depth - u_rim_width)) * mask_edge(depth);
}
