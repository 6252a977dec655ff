// A ghost's body, as ghost-sheet.frag leaves it. Red is a distance, 0.5 on the outline, which is
// therefore sharp at any size. Green is its light; blue its opacity inside, and alpha outside.
uniform sampler2D u_body;
uniform vec4 u_rim; // the colour with no light, premultiplied
uniform vec4 u_lit; // what light adds to that; and in w, how steep the outline is

vec4 paint(vec2 at)
{
	vec4 body = texture2D(u_body, at);
	float inside = clamp((body.r - 0.5) * u_lit.w + 0.5, 0.0, 1.0);
	return vec4(u_rim.rgb + u_lit.rgb * body.g, u_rim.a) * mix(body.a, body.b, inside);
}
