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

// For the passes that read the picture.
float brightness(int across, int down)
{
	return dot(tap(across, down).rgb, vec3(0.2126, 0.7152, 0.0722));
}

float weight(float darkest, float lightest)
{
	return min(0.1 + 8.0 * (lightest - darkest), 1.0);
}
