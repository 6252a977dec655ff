// What the passes of gfx/levels.h share.
// warm: none offscreen
uniform sampler2D u_texture;
uniform vec2 u_step; // a quarter of what lies under this pixel
varying vec2 v_uv;

const int TAPS = 4;

vec4 tap(int across, int down)
{
	return texture2D(u_texture, v_uv + (vec2(across, down) - 1.5) * u_step);
}
