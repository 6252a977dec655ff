// The waves with no water: their height in grey, or the raw state, with this height in red and
// the last in green. Level water is clear.
// warm: none offscreen
precision highp float;
#include "waves.glsl"
uniform float u_height;
uniform float u_raw;

void main()
{
	vec2 wave = decode(cell_at(0.0, 0.0)) * (0.6 * u_height);
	vec2 heights = clamp(0.5 + 0.5 * vec2(wave.x, wave.x - wave.y), 0.0, 1.0);
	float grey = step(0.0, wave.x);
	float cover = min(mix(abs(wave.x), 4.0 * length(wave * vec2(1.0, 2.5)), u_raw), 1.0);
	gl_FragColor = vec4(mix(vec3(grey), vec3(heights, 0.0), u_raw), 1.0) * cover;
}
