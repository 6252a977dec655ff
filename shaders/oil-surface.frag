// A film of oil on the waves: its thickness and its strength, as a place in the table of its
// colours. Strength is in blue. Thickness rises in red and falls in green, half a level apart:
// that halves its steps, and cancels the grid that a filter draws by rounding down.
// warm: none offscreen u_noise=luminance+repeat
precision highp float;
#include "waves.glsl"
uniform sampler2D u_noise;
uniform float u_slope;
varying vec4 v_data; // xy: in the noise

void main()
{
	// Height and velocity are a quarter of a wave apart, so together they give its strength, and
	// the film does not tear where the water passes through level.
	vec2 cell = decode(cell_at(0.0, 0.0)), wave = cell * vec2(1.0 / 30.0, 1.0 / 4.5);
	float energy = dot(wave, wave) + 0.0001;
	float limit = inversesqrt(1.0 + energy);
	float swell = sqrt(energy) * limit;
	wave *= limit;

	// The waves drag the marbling to and fro.
	float marbling = texture2D(u_noise, v_data.xy + 0.07 * wave).r - 0.5;
	float thickness = 0.02 + 0.82 * swell - 0.17 * wave.x + 0.26 * marbling;

	// The lamp is above the top left corner.
	float facing = (decode(cell_at(1.0, 1.0)).x - cell.x) * u_slope * limit;
	float gleam = clamp(facing, 0.0, 1.0);
	float strength = smoothstep(0.07, 0.42, swell) * (0.85 + 1.15 * gleam * gleam);
	// The table's three rows are clear, film and gleam; the first is centred on a sixth.
	gl_FragColor = vec4(thickness, 1.0 + 0.5 / 255.0 - thickness, 0.16 + strength / 3.0, 0.0);
}
