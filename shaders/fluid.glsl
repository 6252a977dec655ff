uniform sampler2D u_water;   // from fluid-surface.frag
uniform sampler2D u_palette; // 512 wide, with level water at 256

vec4 fluid_color(vec2 at)
{
	vec2 wave = texture2D(u_water, at).rg;
	float index = (wave.g - wave.r) * (255.0 / 512.0) + 256.5 / 512.0;
	return texture2D(u_palette, vec2(index, 0.5));
}
