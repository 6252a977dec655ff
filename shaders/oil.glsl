uniform sampler2D u_water;   // from oil-surface.frag
uniform sampler2D u_palette; // premultiplied, and brighter than it is opaque

vec4 oil_color(vec2 at)
{
	vec3 film = texture2D(u_water, at).rgb;
	return texture2D(u_palette, vec2((film.r - film.g) * 0.5 + 0.5, film.b));
}
