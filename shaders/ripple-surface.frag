// What the water does to the picture, worked out once a cell: the bend in red and green, the
// brightness in blue (all three unchanged at byte 128), and the glint in alpha.
// warm: none offscreen
precision highp float;
#include "waves.glsl"
uniform float u_height; // these two make a steep wave's height and slope 1
uniform float u_slope;
uniform float u_light;
uniform float u_shadow;
uniform float u_glint;

// A slope that rises this way faces the lamp, which is above the top left corner.
const vec2 LIT = vec2(0.53, 0.85);
const float FAINT = 0.27;

void main()
{
	vec2 across = cell_at(1.0, 0.0).rg - cell_at(-1.0, 0.0).rg;
	vec2 down = cell_at(0.0, 1.0).rg - cell_at(0.0, -1.0).rg;
	vec2 slope = (whole(vec2(across.x, down.x)) + vec2(across.y, down.y)) * u_slope;
	float height = decode(cell_at(0.0, 0.0)).x * u_height;

	// Height and slope are a quarter of a wave apart, so together they give its strength.
	// Dividing by that lets faint rings catch the light while strong ones do not burn out.
	float energy = dot(slope, slope) + height * height;
	float limit = inversesqrt(FAINT * FAINT + energy);
	vec2 bend = slope * inversesqrt(1.0 + energy);
	float facing = dot(slope, LIT) * limit, crest = height * limit;

	// A crest is a lens: it gathers light on the picture below, and a trough scatters it.
	float tone = 0.13 * facing + 0.15 * crest;
	tone *= tone > 0.0 ? u_light : u_shadow;
	float glint = (0.59 * facing + 0.79 * crest) * u_glint;
	gl_FragColor = vec4(vec3(bend, tone) * 0.5 + 128.0 / 255.0, glint);
}
