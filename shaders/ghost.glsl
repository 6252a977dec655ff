// A ghost's body, as ghost-grain.frag leaves it: its density in red, and the grain in green.
#define MOST_DENSITY 3.0
#define MOST_GRAIN 6.0

uniform sampler2D u_body;
uniform vec3 u_color, u_rim;
uniform vec2 u_edge; // the gain and offset that make a density an opacity

// Past an opacity of 1, the rim gives way to the main colour.
vec4 paint(float density)
{
	float opacity = density * u_edge.x + u_edge.y;
	vec3 color = mix(u_rim, u_color, clamp(1.7 * opacity - 1.7, 0.0, 1.0));
	return vec4(color, 1.0) * clamp(opacity, 0.0, 1.0);
}
