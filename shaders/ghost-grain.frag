// Roughens the stamped dots with flowing noise, and lets them melt below the head.
// warm: none offscreen u_noise=luminance+repeat
precision highp float;
#include "ghost.glsl"
uniform sampler2D u_mask;
uniform sampler2D u_noise;
varying vec2 v_uv;
varying vec4 v_data; // xy: in the noise; z: 1 at the chin and 0 where melted; w: its presence

void main()
{
	float noise = texture2D(u_noise, v_data.xy).r * 2.0 - 1.0;
	float grain = (2.1 * (noise + 1.2) + smoothstep(0.0, 1.0, v_data.z)) * v_data.w;
	float density = texture2D(u_mask, v_uv).r * grain;
	gl_FragColor = vec4(density / MOST_DENSITY, grain / MOST_GRAIN, 0.0, 0.0);
}
