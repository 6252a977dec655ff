// warm: none offscreen
precision highp float;
#include "waves.glsl"
uniform sampler2D u_brush;
uniform vec2 u_spread;  // what the neighbours' height and velocity count for
uniform vec2 u_restore; // and the cell's own
uniform float u_push;

void main()
{
	vec4 cell = cell_at(0.0, 0.0);
	vec4 left = cell_at(-1.0, 0.0), right = cell_at(1.0, 0.0);
	vec4 above = cell_at(0.0, -1.0), below = cell_at(0.0, 1.0);
	vec2 brush = texture2D(u_brush, v_uv).rg;

	// Differences first: neighbours are alike, so these are small and lose nothing in fp16.
	vec4 around = ((left - cell) + (right - cell)) + ((above - cell) + (below - cell));
	vec2 laplacian = whole(around.rb) + around.ga * (255.0 / 256.0);

	vec2 high = whole(cell.rb) - 128.0, low = whole(cell.ga);
	float change = dot(laplacian, u_spread) - dot(high + low / 256.0, u_restore) +
		       (brush.r - brush.g) * u_push;

	// Add byte to byte, and carry last.
	float coarse = floor(change + 0.5);
	high.y += coarse;
	low.y += floor((change - coarse) * 256.0 + 0.5);
	high.x += high.y;
	low.x += low.y;
	vec2 carry = floor(low / 256.0);
	gl_FragColor = vec4(high + carry + 128.0, low - carry * 256.0).xzyw / 255.0;
}
