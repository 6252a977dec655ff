uniform sampler2D u_water;   // from oil-surface.frag
uniform sampler2D u_palette; // premultiplied, and brighter than it is opaque

vec4 oil_color(vec2 at)
{
	return texture2D(u_palette, texture2D(u_water, at).rg);
}
