// A material of a model in pen. Other ways than this are warmed as a model needs them.
// warm: none offscreen depth mesh u_texture=rgba+repeat
precision highp float;
uniform sampler2D u_texture;
uniform vec2 u_shade; // the light's share in the tone, and the tone where it only grazes
varying vec3 v_surface;
varying vec2 v_uv;
varying vec3 v_weights;

// As surface.frag, but darkened by its colours. Paper shows through what is transparent.
void main()
{
	vec4 texel = texture2D(u_texture, v_uv);
	float pale = min(dot(texel.rgb, v_weights) + 1.0 - texel.a, 1.0);
	float lit = min(v_surface.x * u_shade.x + u_shade.y, 1.0);
	gl_FragColor = vec4(lit * pale, v_surface.y + 0.5, v_surface.z, 1.0);
}
