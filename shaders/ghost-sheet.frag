// A ghost's body, in its sheet's own coordinates and in radii. See ghost.glsl for what it leaves.
// warm: none offscreen u_noise=luminance+repeat
precision highp float;
uniform sampler2D u_noise;
uniform float u_glow; // 0 for a flat ghost
varying vec2 v_uv;    // across the sheet, and down it from the middle of the head
varying vec4 v_data;  // its half width here; its length; 1 in flight; the noise's flow, 0 to 1

const float PI = 3.14159265, NOISE_CELLS = 6.0;
// ghost-sheet.c leaves room for these.
const float HALO = 0.16, RIPPLE = 0.03;
const float SCALLOPS = 4.0, CORNER = 0.2;

void main()
{
	float along = clamp(v_uv.y / v_data.y, 0.0, 1.0), hanging = 1.0 - v_data.z;
	vec2 in_noise = v_uv * vec2(0.7, 0.6) / NOISE_CELLS - vec2(0.0, v_data.w);
	float noise = texture2D(u_noise, in_noise).r * 2.0 - 1.0;
	float side = length(vec2(v_uv.x, min(v_uv.y, 0.0))) - v_data.x + RIPPLE * noise * along;

	// A wave runs along the hem, lifting each scallop in turn and carrying it a little way.
	float across = v_uv.x / v_data.x;
	float wave = sin(2.2 * across - 4.0 * PI * v_data.w);
	float turn = 0.5 * PI * SCALLOPS * across + 0.4 * wave * along;
	// The outer side of each outer scallop is the sheet's own corner.
	turn = clamp(turn, -0.5 * PI * (SCALLOPS - 1.0), 0.5 * PI * (SCALLOPS - 1.0));
	float lobe = sin(turn), bulge = lobe * lobe + 0.05, scallop = sqrt(sqrt(bulge));
	float depth = 0.42 * hanging * v_data.x;
	float hem = v_uv.y - v_data.y + depth * (1.0 - scallop + 0.16 * wave);
	// Close to it, allowing for its slope makes that a true distance.
	float slope = 1.25 * hanging * lobe * scallop / bulge;
	hem *= inversesqrt(1.0 + slope * slope * (1.0 - lobe * lobe) / (1.0 + 18.0 * hem * hem));

	float corner = min(CORNER, v_data.x);
	vec2 past = vec2(side, hem) + corner;
	float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - corner;

	// Folds rise from between the scallops. The cloth thins towards the hem, and more so in a tail.
	float low = along * along * (0.4 + 0.6 * along);
	float fold = (1.0 - lobe * lobe) * low;
	float inside = clamp(-outside / 0.19, 0.0, 1.0);
	float thin = low * (0.25 + 0.45 * v_data.z + 0.08 * noise);
	float light = (0.45 + 0.55 * inside * (2.0 - inside)) * (1.0 - 0.38 * fold - 0.75 * thin);
	float halo = clamp(1.0 - outside / HALO, 0.0, 1.0);
	light *= halo * halo;
	gl_FragColor = vec4(0.5 - 0.5 * outside / HALO, light, 1.0 - u_glow * thin,
			    0.62 * u_glow * halo * halo * (1.0 - thin));
}
